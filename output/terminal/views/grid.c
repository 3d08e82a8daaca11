/* The part of a run's view that tells what the utility sees. */
#include "output/terminal/phrases.h"
#include "output/terminal/terminal.h"

static const char *const windows[] = {"100ms", "1s", "10s", "1min", "15min", "1h", NULL};
/* A heading, and a phrase in which `*` is the window. */
static const char *const window_columns[][2] = {
    {"Facility peak", "{facility.peaks_kw.*}"},
    {"Its swing", "{facility.swings_kw.*}"},
    {"Meter's peak", "{grid.peaks_kw.*}"},
    {"Its swing", "{grid.swings_kw.*}"},
};
/* The same for a rule. */
static const char *const rule_columns[][2] = {
    {"Worst", "{grid.rules.*.worst}"},
    {"Limit", "{grid.rules.*.limit}"},
    {"Events", "{#grid.rules.*.events}"},
    {"Above", "{grid.rules.*.seconds_above}"},
};

/* Lines under the name of a rule, and of a store. */
static wy_phrases rule_lines[] = {
    {"{grid.rules.*.measure}", "worst on {@grid.rules.*.worst_time}", "from {grid.rules.*.cause}"},
    {"{grid.rules.*.operator}", "{grid.rules.*.status}", "as of {grid.rules.*.as_of}",
     "second-hand from {grid.rules.*.source}"},
    {"not checked: {grid.rules.*.not_checked}"},
};
static wy_phrases store_lines[] = {
    {"{storage.*.task}", "used {storage.*.peak_kw} of {storage.*.power_kw}",
     "{storage.*.deepest_kwh} of {storage.*.energy_kwh}", "{#storage.*.cycles} cycles", "lost {storage.*.loss_mwh}",
     "short for {+storage.*.short_hours} h"},
    {"saves {storage.*.saving}", "with foresight {#storage.*.foresight_saving}", "by rule {#storage.*.rule_saving}"},
    {"costs {storage.*.capital_cost}", "pays back in {storage.*.payback_years}",
     "no payback, as {?storage.*.payback_years}"},
};

static void show_lines(wy_screen *screen, const wy_result *result, char **names, wy_phrases *lines, size_t count)
{
    wy_screen_gap(screen);
    for (; *names; names++) {
        const char *label = *names;
        for (size_t i = 0; i < count; i++) {
            g_autofree char *text = wy_phrases_fill(result, lines[i], *names);
            wy_screen_pair(screen, label, WY_PLAIN, text);
            label = *text ? "" : label;
        }
    }
}

void wy_terminal_grid(wy_screen *screen, const wy_result *result)
{
    g_auto(GStrv) stores = wy_names_between(result, "storage.", ".task");
    g_auto(GStrv) rules = wy_names_between(result, "grid.rules.", ".events");
    wy_screen_phrase_table(screen, result, "Over", windows, window_columns, *stores ? G_N_ELEMENTS(window_columns) : 2);
    show_lines(screen, result, stores, store_lines, G_N_ELEMENTS(store_lines));
    if (*stores)
        wy_screen_topic(screen, "Meter", result, (wy_phrases){"{grid.energy_mwh}", "peak {grid.peak_kw}"});
    wy_screen_phrase_table(screen, result, "Rule", (const char *const *)rules, rule_columns,
                           G_N_ELEMENTS(rule_columns));
    show_lines(screen, result, rules, rule_lines, G_N_ELEMENTS(rule_lines));
    if (*rules)
        wy_screen_print(screen, WY_DIM, "Nothing above 5 Hz is seen. Only the operator's own study can accept a site.");
}
