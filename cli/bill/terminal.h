/* The result of `wattyear bill` for a terminal, in the manner of output/terminal/terminal.h. */
#pragma once

#include "core/result.h"

/* The totals and the months of one tariff, or several side by side. */
char *wy_terminal_bill(const wy_result *result, bool styled);

/* The same, after every line of the statement. */
char *wy_terminal_statement(const wy_result *result, bool styled);
