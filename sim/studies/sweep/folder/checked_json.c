#include "sim/studies/sweep/folder/checked_json.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "core/fingerprint.h"
#include "output/json.h"

enum { SEAL_BYTES = sizeof ", \"checksum\": \"0123456789abcdef\"}\n" - 1 };

static char *seal_of(const char *body, size_t size)
{
    return g_strdup_printf(", \"checksum\": \"%016" PRIx64 "\"}\n", wy_fingerprint(body, size));
}

char *wy_sealed_text(json_t *object, size_t indent)
{
    g_autofree char *body = wy_json_dump(object, indent);
    *strrchr(body, '}') = '\0';
    g_autofree char *seal = seal_of(body, strlen(g_strchomp(body)));
    return g_strconcat(body, seal, NULL);
}

json_t *wy_sealed_load(const char *path, bool *is_intact)
{
    struct stat info;
    g_autofree char *text = NULL;
    size_t size = 0;
    bool is_read = stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size <= WY_MOST_SEALED_BYTES &&
                   g_file_get_contents(path, &text, &size, NULL);
    if (is_intact) {
        g_autofree char *seal = size > SEAL_BYTES ? seal_of(text, size - SEAL_BYTES) : NULL;
        *is_intact = seal && memcmp(seal, text + size - SEAL_BYTES, SEAL_BYTES) == 0;
    }
    return is_read ? json_loadb(text, size, 0, NULL) : NULL;
}
