/* Results as text for a terminal, with a file in views/ for each kind. The text is at most 80 columns wide, uses bold
 * and dim if `styled`, and has no control characters from users' text. The caller frees it, and prints the warnings. */
#pragma once

#include "core/result.h"
#include "output/terminal/screen.h"

/* A run at a glance, each figure beside its nameplate value. What the result lacks is left out. */
char *wy_terminal_run(const wy_result *result, bool styled);
/* Every figure but the provenance, then every table that is not a curve. It suits any result. */
char *wy_terminal_figures(const wy_result *result, bool styled);

/* The view below or above that suits the result, as far as its figures tell which command made it. */
char *wy_terminal_any(const wy_result *result, bool styled);

/* Each of these takes only the result of the command that it is named for. */
char *wy_terminal_comparison(const wy_result *result, bool styled);
char *wy_terminal_whole_comparison(const wy_result *result, bool styled); /* compare --all */
char *wy_terminal_sweep(const wy_result *result, bool styled);
char *wy_terminal_uncertainty(const wy_result *result, bool styled);
char *wy_terminal_size(const wy_result *result, bool styled);
char *wy_terminal_calibration(const wy_result *result, bool styled);
char *wy_terminal_bill(const wy_result *result, bool styled);
char *wy_terminal_statement(const wy_result *result, bool styled); /* bill --lines */
char *wy_terminal_trace(const wy_result *result, bool styled);
char *wy_terminal_catalogue(const wy_result *result, bool styled); /* hardware */
char *wy_terminal_hardware(const wy_result *result, bool styled);  /* hardware NAME */
char *wy_terminal_meters_plan(const wy_result *result, bool styled);
char *wy_terminal_meters_check(const wy_result *result, bool styled);
char *wy_terminal_utility(const wy_result *result, bool styled); /* export --utility */
char *wy_terminal_workbook(const wy_result *result, bool styled);

/* A sweep of at most this many points shows them side by side, with many figures under each. */
enum { WY_FEW_POINTS = 8 };

/* Adds a table under its label, unless it is empty. `columns` ends with NULL, or is NULL for all. */
void wy_terminal_table(wy_screen *screen, const wy_frame *frame, const char *const *columns, size_t most_rows);
/* Adds a row each for the IT boundary, and the origin of the traces, facility and weather, if the result has them. */
void wy_terminal_assumptions(wy_screen *screen, const wy_result *result);
/* Adds the load before and after storage, the stores and the grid's rules, if the result has them. */
void wy_terminal_grid(wy_screen *screen, const wy_result *result);
