/* Results for people at a terminal: at most 80 columns wide, in bold and dim if `styled`, and free of control
 * characters from users' text. Warnings are left to the caller, who also frees the text. */
#pragma once

#include "core/result.h"
#include "output/terminal/screen.h"

/* A run at a glance, each figure beside its nameplate value. What the result lacks is left out. */
char *wy_terminal_run(const wy_result *result, bool styled);

/* What wy_compare() found: the keys, inputs and figures that differ. */
char *wy_terminal_comparison(const wy_result *result, bool styled);

/* Adds a table under its label, unless it is empty. `columns` ends with NULL, or is NULL for all. */
void wy_terminal_table(wy_screen *screen, const wy_frame *frame, const char *const *columns, size_t most_rows);

/* Every figure but the provenance, then every table that is not a curve. */
char *wy_terminal_figures(const wy_result *result, bool styled);
