/* The commands of `wattyear meters`. */
#pragma once

#include "cli/cli.h"

extern const wy_command wy_meters_plan_command, wy_meters_check_command;

/* What wy_audit_meters() found, as terminal.h describes. */
char *wy_terminal_meters_check(const wy_result *result, bool styled);
