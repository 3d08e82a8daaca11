#include "readers/excerpt.h"

#include <glib.h>
#include <stdbool.h>

enum { LONGEST_QUOTED = 80 };

wy_excerpt wy_excerpt_of(const char *text)
{
    wy_excerpt excerpt = {""};
    size_t length = 0;
    while (*text && length < LONGEST_QUOTED) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool is_valid = g_unichar_validate(character);
        length += g_unichar_to_utf8(is_valid && !g_unichar_iscntrl(character) ? character : '?', excerpt.text + length);
        text = is_valid ? g_utf8_next_char(text) : text + 1;
    }
    g_strlcpy(excerpt.text + length, *text ? "..." : "", sizeof excerpt.text - length);
    return excerpt;
}
