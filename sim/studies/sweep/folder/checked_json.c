#include "sim/studies/sweep/folder/checked_json.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "core/fingerprint.h"
#include "output/json.h"

enum { TRAILER_BYTES = sizeof ", \"checksum\": \"0123456789abcdef\"}\n" - 1 };

static char *trailer_of(const char *body, size_t size)
{
    return g_strdup_printf(", \"checksum\": \"%016" PRIx64 "\"}\n", wy_fingerprint(body, size));
}

char *wy_checked_json_text(json_t *object, size_t indent)
{
    g_autofree char *body = wy_json_dump(object, indent);
    *strrchr(body, '}') = '\0';
    g_autofree char *trailer = trailer_of(body, strlen(g_strchomp(body)));
    return g_strconcat(body, trailer, NULL);
}

json_t *wy_checked_json_load(const char *path, bool *is_intact)
{
    struct stat info;
    g_autofree char *text = NULL;
    size_t size = 0;
    bool is_read = stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size <= WY_MOST_CHECKED_JSON_BYTES &&
                   g_file_get_contents(path, &text, &size, NULL);
    if (is_intact) {
        g_autofree char *trailer = size > TRAILER_BYTES ? trailer_of(text, size - TRAILER_BYTES) : NULL;
        *is_intact = trailer && memcmp(trailer, text + size - TRAILER_BYTES, TRAILER_BYTES) == 0;
    }
    return is_read ? json_loadb(text, size, 0, NULL) : NULL;
}
