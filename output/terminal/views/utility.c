#include "core/result_parts.h"
#include "output/terminal/phrases.h"
#include "output/terminal/terminal.h"

static const wy_topic topics[] = {
    {"Load at", {"{utility.boundary}"}},
    {"Peak minute", {"{utility.peak_kw}", "on {@utility.peak_time}"}},
    {"Energy", {"{utility.energy_mwh}", "mean {utility.mean_kw}", "load factor {utility.load_factor}"}},
    {"Fastest minute", {"up {utility.rise_kw_per_min}", "down {utility.fall_kw_per_min}"}},
    {"Loss in 10 s", {"{grid.drop.kw}", "on {@grid.drop.time}", "from {grid.drop.cause}"}},
    {"Loss in 2 min", {"{utility.drop.kw}", "on {@utility.drop.time}", "from {utility.drop.cause}"}},
    {"Oscillation", {"strongest at {grid.spectrum.peak_hz}", "strongest at {spectrum.peak_hz} in the IT load"}},
    {"Hours", {"{utility.hours.rows}", "in {utility.hours.clock}"}},
};

char *wy_terminal_utility(const wy_result *result, bool styled)
{
    wy_screen *screen = wy_screen_new(styled);
    const char *title = wy_result_title(result);
    wy_screen_print(screen, WY_BOLD, "%s: load data for the utility", title ? title : "A run");
    wy_screen_gap(screen);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        wy_screen_topic(screen, topics[i].label, result, topics[i].parts);
    wy_terminal_table(screen, wy_result_frame(result, "utility_years"), NULL, SIZE_MAX);
    wy_terminal_table(screen, wy_result_frame(result, "grid_rules"),
                      (const char *[]){"rule", "measure", "worst", "limit", "unit", "events", NULL}, SIZE_MAX);
    wy_terminal_table(screen, wy_result_frame(result, "utility_lacks"), NULL, SIZE_MAX);
    wy_screen_gap(screen);
    wy_terminal_assumptions(screen, result);
    return wy_screen_finish(screen);
}
