/* Reads single cells of a result's tables, and copies parts of one result into another. */
#pragma once

#include "core/result.h"

/* The cell in `row` of the named column: "" or NAN if the table has no such column of text, or of numbers. */
const char *wy_frame_text(const wy_frame *frame, const char *column, size_t row);
double wy_frame_number(const wy_frame *frame, const char *column, size_t row);

/* Declares a copy of the figure's term, and sets the figure under that name. */
void wy_result_copy_figure(wy_result *result, const wy_figure *figure);
/* Adds each source of `other`. */
void wy_result_copy_sources(wy_result *result, const wy_result *other);
/* Frees the series, which are nearly all of a result's memory. `result` may be NULL, and is returned. */
wy_result *wy_result_drop_series(wy_result *result);
