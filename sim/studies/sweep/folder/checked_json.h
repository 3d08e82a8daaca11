/* JSON files that end with a checksum of all their other bytes, so that a changed digit is never read as a figure. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum { WY_MOST_SEALED_BYTES = 64 << 20 };

/* Takes `object`, as wy_json_dump() does. The caller frees the text. */
char *wy_sealed_text(json_t *object, size_t indent);

/* The JSON in a file, sealed or not, or NULL if there is none within the limit. `is_intact` may be NULL. */
json_t *wy_sealed_load(const char *path, bool *is_intact);
