/* A result as summary.json holds it. docs/results.md describes the layout. */
#pragma once

#include "core/result.h"

/* Ends with a line feed. The caller frees it. */
char *wy_json_text(const wy_result *result);

/* A new list of the result's sources. */
json_t *wy_json_sources(const wy_result *result);
/* Adds the sources of such a list to `result`. Returns false if it makes no sense. */
bool wy_json_read_sources(const json_t *list, wy_result *result);
/* The text of `json`, which it takes, with each number in the fewest digits that keep its bits. The caller frees it. */
char *wy_json_dump(json_t *json, size_t indent);
