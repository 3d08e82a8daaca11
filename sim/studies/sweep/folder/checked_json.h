/* JSON files that end with a checksum of all their other bytes, so that a changed digit is never read as a figure. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum { WY_MOST_CHECKED_JSON_BYTES = 64 << 20 };

/* Writes `object` as wy_json_dump() does, releasing it, with the checksum as its last key. The caller frees the text.
 */
char *wy_checked_json_text(json_t *object, size_t indent);

/* Parses a JSON file, with or without a checksum; NULL if it is unreadable, malformed or too large. `is_intact`, unless
 * NULL, receives whether it ends with the right checksum. */
json_t *wy_checked_json_load(const char *path, bool *is_intact);
