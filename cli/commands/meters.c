#include "cli/meters/meters.h"

WY_COMMAND(command);

static bool meters(char **argv, GError **error)
{
    const wy_command *subcommands[] = {&wy_meters_plan_command, &wy_meters_check_command};
    return wy_cli_dispatch(&command, subcommands, G_N_ELEMENTS(subcommands), argv, error);
}

static const wy_command command = {70,   "meters", "COMMAND ...", "Plan a site's meters, and check their readings",
                                   NULL, meters};
