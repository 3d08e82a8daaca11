/* What a check of meters found. */
#include "output/format.h"
#include "output/terminal/phrases.h"
#include "output/terminal/terminal.h"

enum { MOST_ROWS = 10 };

/* A heading, and a phrase in which `*` is the row's name. */
static const char *const balance_columns[][2] = {
    {"Unseen", "{balance.*.unseen_share}"},
    {"Allowed", "{balance.*.least_share} to {balance.*.most_share}"},
    {"Matched", "{#balance.*.matched_hours} h"},
    {"Failed", "{+balance.*.failed_hours} h"},
    {"Result", "{balance.*.result}"},
};
static const char *const against_columns[][2] = {
    {"Metered", "{against.*.metered_mwh}"},
    {"Run", "{against.*.run_mwh}"},
    {"Bias", "{/against.*.bias_share}"},
    {"CV(RMSE)", "{against.*.cv_rmse_share}"},
    {"Peak error", "{/against.*.peak_error_share}"},
};

static const wy_topic topics[] = {
    {"PUE",
     {"{#facility.pue} ({facility.pue_is})", "uncertain by {#facility.pue_uncertainty}",
      "category {facility.pue_category}", "DCiE {%facility.dcie}", "none: {?facility.pue}"}},
    {"Matched",
     {"{#facility.matched_hours} h", "facility {facility.energy_mwh}", "IT {it.energy_mwh}",
      "overhead {facility.overhead_mwh}"}},
    {"Cooling",
     {"{facility.cooling.kw_per_ton}", "mean load {facility.cooling.mean_tons}", "peak {facility.cooling.peak_tons}",
      "no kW a ton: {?facility.cooling.kw_per_ton}"}},
    {"WUE", {"{facility.wue_l_per_kwh}"}},
};

/* The meters that have the figure `first`, even if it is absent. */
static void show_meters(wy_screen *screen, const wy_result *result, const char *corner, const char *heading,
                        const char *first, const char *peak)
{
    g_autofree char *first_phrase = g_strconcat("{meters.*", first, "}", NULL);
    const char *const columns[][2] = {
        {heading, first_phrase},
        {"Peak", peak},
        {"Intervals", "{#meters.*.intervals.expected}"},
        {"Missing", "{#meters.*.intervals.missing}"},
        {"Estimated", "{#meters.*.intervals.estimated}"},
    };
    g_auto(GStrv) names = wy_names_between(result, "meters.", first);
    wy_screen_phrase_table(screen, result, corner, (const char *const *)names, columns, G_N_ELEMENTS(columns));
}

static void show_cell(wy_screen *screen, const wy_column *column, size_t row, const wy_zone *zone)
{
    if (column->numbers) {
        wy_screen_right(screen, WY_PLAIN,
                        wy_format_value(g_array_index(column->numbers, double, row), &column->term).text);
        return;
    }
    g_autofree char *text =
        wy_format_field(&(wy_figure){column->term, WY_TEXT, .text = column->texts->pdata[row]}, '@', zone);
    wy_screen_left(screen, WY_PLAIN, text);
}

static void show_heading(wy_screen *screen, const wy_frame *frame, const char *title, const char *const *columns)
{
    wy_screen_gap(screen);
    wy_screen_print(screen, WY_BOLD, "%s", title);
    wy_screen_row(screen);
    for (; *columns; columns++) {
        const wy_column *column = wy_frame_column(frame, *columns);
        (column->texts ? wy_screen_left : wy_screen_right)(screen, WY_DIM, column->term.label);
    }
}

/* The first rows of a table, on the local clock. Zeros are left to the warnings, since most are a machine at rest. */
static void show_spans(wy_screen *screen, const wy_result *result, const char *name, const char *title,
                       const char *const *columns)
{
    const wy_frame *frame = wy_result_frame(result, name);
    const wy_column *events = wy_frame_column(frame, "event");
    g_autoptr(wy_zone) zone = wy_result_zone(result);
    for (size_t row = 0, shown = 0; row < wy_frame_rows(frame); row++) {
        if (events && g_str_equal(events->texts->pdata[row], "zero"))
            continue;
        if (shown == MOST_ROWS) {
            wy_screen_print(screen, WY_DIM, "There are more, which --json and the report list.");
            return;
        }
        if (!shown++)
            show_heading(screen, frame, title, columns);
        wy_screen_row(screen);
        for (size_t i = 0; columns[i]; i++)
            show_cell(screen, wy_frame_column(frame, columns[i]), row, zone);
    }
}

static void show_verdict(wy_screen *screen, const wy_result *result, bool has_parents)
{
    const wy_column *faults = wy_frame_column(wy_result_frame(result, "faults"), "fault");
    wy_screen_gap(screen);
    wy_screen_phrases(screen, WY_BOLD, result,
                      (wy_phrases){has_parents ? "The check {check.result}, at a tolerance of {check.tolerance_share} "
                                                 "in each {check.window}."
                                               : "The check {check.result}. No meter has a parent to be set against."});
    for (guint i = 0; faults && i < faults->texts->len; i++)
        wy_screen_pair(screen, "-", WY_PLAIN, faults->texts->pdata[i]);
}

char *wy_terminal_meters_check(const wy_result *result, bool styled)
{
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_phrases(screen, WY_BOLD, result,
                      (wy_phrases){"{provenance.name}", "{@period.start} to {@period.end} ({period.timezone})"});
    show_meters(screen, result, "Meter", "Energy", ".energy_mwh", "{meters.*.peak_kw}");
    show_meters(screen, result, "Water", "Volume", ".volume_m3", "{meters.*.peak_l_per_s}");
    show_meters(screen, result, "Thermometer", "Mean", ".mean_c", "{meters.*.peak_c}");
    show_spans(screen, result, "meter_events", "Gaps and other events",
               (const char *[]){"meter", "event", "start", "end", "intervals", NULL});

    g_auto(GStrv) parents = wy_names_between(result, "balance.", ".result");
    wy_screen_phrase_table(screen, result, "Parent", (const char *const *)parents, balance_columns,
                           G_N_ELEMENTS(balance_columns));
    show_spans(screen, result, "failed_periods", "Periods that fail",
               (const char *[]){"parent", "start", "end", "unseen_share", NULL});
    wy_screen_gap(screen);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        wy_screen_topic(screen, topics[i].label, result, topics[i].parts);
    wy_screen_phrase_table(screen, result, "Against the run", (const char *[]){"it", "facility", NULL}, against_columns,
                           G_N_ELEMENTS(against_columns));
    show_verdict(screen, result, *parents);
    return wy_screen_finish(screen);
}
