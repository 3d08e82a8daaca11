/* The commands of `wattyear meters`. */
#pragma once

#include "cli/cli.h"

extern const wy_command wy_meters_plan_command, wy_meters_check_command;
