/* A result as summary.json holds it. docs/reference/results.md describes the layout. */
#pragma once

#include "core/result.h"

/* The text of summary.json, with a final line feed. The caller frees it. */
char *wy_json_text(const wy_result *result);

/* A new JSON list of the strings in `texts`. */
json_t *wy_json_texts(const GPtrArray *texts);
/* A new JSON value for the figure: null if it is absent. */
json_t *wy_json_value(const wy_figure *figure);
/* A new list of the result's sources. */
json_t *wy_json_sources(const wy_result *result);
/* Adds the sources in a list from wy_json_sources() to `result`. Returns false if the list is malformed. */
bool wy_json_read_sources(const json_t *list, wy_result *result);
/* Writes `json` as text, with each number in the fewest digits that read back exactly, and releases `json`. The caller
 * frees the text. */
char *wy_json_dump(json_t *json, size_t indent);

/* Sets `warnings` and `warning_ranks` in `object` to the warnings as they were given. `result` may be NULL, for none.
 */
void wy_json_put_warnings(json_t *object, const wy_result *result);
/* Adds them to `result`, or returns false if they make no sense. One without a rank changes the answer. */
bool wy_json_read_warnings(const json_t *object, wy_result *result);
