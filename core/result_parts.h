/* Reads single cells of a result's tables, and copies parts of one result into another. */
#pragma once

#include "core/result.h"

/* The cell in `row` of the named column: "" or NAN if the table has no such column of text, or of numbers. */
const char *wy_frame_text(const wy_frame *frame, const char *column, size_t row);
double wy_frame_number(const wy_frame *frame, const char *column, size_t row);

/* Declares a copy of the figure's term, and sets the figure under that name. */
void wy_result_copy_figure(wy_result *result, const wy_figure *figure);
/* Copies a table or curve of another result, with its terms, under the name `name`. */
void wy_result_copy_frame(wy_result *result, const wy_frame *original, const char *name);
/* The names of the figures that give the IT boundary, and say what is modeled or hypothetical. NULL ends the list. */
extern const char *const wy_assumption_figures[];
/* Copies those of them that `run` has. */
void wy_result_copy_assumptions(wy_result *result, const wy_result *run);
/* The names of the figures that say which time a result covers, all texts. NULL ends the list. */
extern const char *const wy_period_figures[];
/* Adds each warning of `other` that `known` does not give, with `prefix` in front. `known` may be `result`. */
void wy_result_copy_new_warnings(wy_result *result, const wy_result *other, const wy_result *known, const char *prefix);
/* For a result that is worked out from a stored run: copies the run's title and assumptions, and those of its warnings
 * that `result` does not give itself, each with "in the run: " in front. */
void wy_result_rest_on(wy_result *result, const wy_result *run);
/* Moves the first `count` of its given warnings behind the others of their rank. */
void wy_result_put_warnings_last(wy_result *result, guint count);
/* Its `provenance.title`, or else its `provenance.name`; NULL if it has neither. */
const char *wy_result_title(const wy_result *result);
/* Adds each source of `other`. */
void wy_result_copy_sources(wy_result *result, const wy_result *other);
/* Moves the values of each series of `other`, which has the same axis, into `result`. */
void wy_result_take_series(wy_result *result, const wy_result *other);
/* Frees the series, which are nearly all of a result's memory. `result` may be NULL, and is returned. */
wy_result *wy_result_drop_series(wy_result *result);
