#include "core/names.h"

#include <glib.h>
#include <string.h>

enum { SHORTEST_COMPLETED = 3, LONGEST_COMPARED = 64, MOST_LISTED = 24 };

bool wy_name_is_valid(const char *name)
{
    return *name && !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-")];
}

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]));
            size_t shifted = MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, shifted);
        }
    }
    return row[length];
}

/* The known name that `name` is short for, if there is just one. */
static const char *completion(const char *name, const char *const *known)
{
    const char *found = NULL;
    for (; strlen(name) >= SHORTEST_COMPLETED && *known; known++) {
        if (!g_str_has_prefix(*known, name))
            continue;
        if (found)
            return NULL;
        found = *known;
    }
    return found;
}

char *wy_name_hint(const char *name, const char *const *known)
{
    const char *nearest = completion(name, known);
    size_t least = nearest ? 0 : strnlen(name, LONGEST_COMPARED) / 4 + 2;
    for (const char *const *each = known; *each; each++) {
        size_t distance = edit_distance(name, *each);
        if (distance < least) {
            least = distance;
            nearest = *each;
        }
    }
    if (nearest)
        return g_strdup_printf("did you mean \"%s\"?", nearest);

    GString *hint = g_string_new(*known ? "choose from " : "there are none");
    for (size_t i = 0; known[i] && i <= MOST_LISTED; i++)
        g_string_append_printf(hint, "%s%s", i ? ", " : "", i < MOST_LISTED ? known[i] : "...");
    return g_string_free(hint, FALSE);
}

int wy_name_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}

wy_setting_name wy_setting(const char *prefix, const char *setting)
{
    wy_setting_name name;
    g_snprintf(name.text, sizeof name.text, "%.136s%s", prefix ? prefix : "", setting);
    if (*name.text == '-')
        g_strdelimit(name.text, "_", '-');
    return name;
}
