#include "output/stored/utility.h"

#include <math.h>
#include <string.h>

#include "core/result_parts.h"
#include "core/series.h"
#include "output/format.h"
#include "output/stored/utility_months.h"

/* Where a run keeps the load at one boundary. */
typedef struct {
    const char *words, *stem, *months, *peak_time;
    const char *lead; /* of its peaks_kw and swings_kw */
} boundary;

static const boundary boundaries[] = {
    {"the utility's meter", "grid", "grid_monthly", "grid.peak_time", "grid."},
    {"the facility", "facility", "facility_monthly", "facility.peak_time", "facility."},
    {"the IT equipment", "it", "monthly", "peak_times.1min", ""},
};
static const boundary *const it_boundary = &boundaries[2];

typedef struct {
    const wy_result *run;
    const boundary *at;
    const double *kw;
    wy_result *data;
    wy_frame *lacks;
} source;

static const wy_series *series_at(const wy_result *run, const boundary *at, const char *ending)
{
    g_autofree char *name = g_strconcat(at->stem, ending, NULL);
    return wy_result_series(run, name);
}

static void lack(const source *from, const char *missing, const char *remedy)
{
    wy_frame_put_text(from->lacks, "missing", missing);
    wy_frame_put_text(from->lacks, "remedy", remedy);
}

static void copy_figures(const source *from, const char *pattern)
{
    for (guint i = 0; i < from->run->figures->len; i++) {
        const wy_figure *figure = from->run->figures->pdata[i];
        if (g_pattern_match_simple(pattern, figure->term.name))
            wy_result_copy_figure(from->data, figure);
    }
}

static void copy_text(const source *from, const char *own, const char *name)
{
    if (wy_result_text(from->run, own))
        wy_result_set_text(from->data, wy_result_text(from->run, own), "%s", name);
}

static bool copy_series(const source *from, const wy_series *series, const char *name, GError **error)
{
    size_t steps = wy_result_steps(from->run);
    double *values = series ? wy_series_new(steps, error) : NULL;
    if (values)
        wy_result_add_series(from->data, name, memcpy(values, series->values, steps * sizeof *values));
    return values || !series;
}

/* The mean over the `window` from `start`, or over what the period holds of it. */
static double mean_kw(const source *from, wy_tick start, wy_tick window)
{
    wy_tick end = MIN(start + window, from->run->axis.length);
    return wy_series_integral(from->kw, from->run->axis.step, start, end) / (double)(end - start);
}

static void add_ramps_and_drop(const source *from)
{
    const wy_axis *axis = &from->run->axis;
    if (wy_result_text(from->run, "largest_drop.cause"))
        wy_result_set(from->data, wy_result_number(from->run, "largest_drop.kw"), "utility.it_drop.kw");
    copy_text(from, "largest_drop.time", "utility.it_drop.time");
    copy_text(from, "largest_drop.cause", "utility.it_drop.cause");
    if (WY_MINUTE % axis->step) {
        lack(from, "Ramps and the largest loss of load by the minute", "run again with --set step=1min");
        return;
    }
    double rise = 0, fall = 0, drop = 0, last = NAN, before = NAN;
    wy_tick drop_at = 0;
    for (wy_tick at = 0; at < axis->length; at += WY_MINUTE) {
        double kw = mean_kw(from, at, WY_MINUTE);
        rise = fmax(rise, kw - last);
        fall = fmax(fall, last - kw);
        if (before - kw > drop + 1e-6 * before) { /* the first of equals, but for rounding */
            drop = before - kw;
            drop_at = axis->start_utc + at - WY_MINUTE;
        }
        before = last;
        last = kw;
    }
    wy_result_set(from->data, rise, "utility.rise_kw_per_min");
    wy_result_set(from->data, fall, "utility.fall_kw_per_min");
    wy_result_set(from->data, drop, "utility.drop.kw");
    if (drop == 0)
        return;
    wy_result_set_text(from->data, wy_time_text(drop_at).text, "utility.drop.time");
    wy_tick it_at = wy_figure_time(wy_result_figure(from->run, "largest_drop.time"));
    if (it_at > drop_at - WY_MINUTE && it_at < drop_at + 2 * WY_MINUTE)
        copy_text(from, "largest_drop.cause", "utility.drop.cause");
}

static void add_swings(const source *from)
{
    static const char *const windows[] = {"100ms", "1s", "10s", "1min", "15min", "1h"};
    wy_frame *table = wy_result_add_frame(from->data, "utility_swings", false);
    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++) {
        g_autofree char *peak = g_strconcat(from->at->lead, "peaks_kw.", windows[i], NULL),
                        *swing = g_strconcat(from->at->lead, "swings_kw.", windows[i], NULL);
        if (isnan(wy_result_number(from->run, peak)))
            continue;
        wy_frame_put_text(table, "window", windows[i]);
        wy_frame_put(table, "peak_kw", wy_result_number(from->run, peak));
        wy_frame_put(table, "swing_kw", wy_result_number(from->run, swing));
    }
    if (!wy_frame_rows(table))
        lack(from, "Peaks and swings by the length of the window",
             "run again with this version, and with facility.plant");
}

static void copy_table(const source *from, const char *own, const char *name)
{
    if (wy_result_frame(from->run, own))
        wy_result_copy_frame(from->data, wy_result_frame(from->run, own), name);
}

/* A run of 0.1.0, or one with neither a plant nor a grid, followed the ticks no further than the IT load. */
static void add_ticks(const source *from)
{
    bool at_meter = from->at != it_boundary && wy_result_frame(from->run, "grid_worst_minutes");
    if (!at_meter && !wy_result_frame(from->run, "peak_excerpt")) {
        lack(from, "The loss of load within 10 s, the spectrum and the worst ten minutes",
             "run again with --set resolution=0.1s");
        return;
    }
    wy_result_set_text(from->data, (at_meter ? from->at : it_boundary)->words, "utility.ticks_of");
    wy_result_set_text(from->data, at_meter ? "the largest swing within 10 s" : "the peak", "utility.ticks_around");
    copy_text(from, at_meter ? "grid.worst_minutes.time" : "peak_times.100ms", "utility.ticks_time");
    copy_table(from, at_meter ? "grid_worst_minutes" : "peak_excerpt", "utility_ticks");
    copy_table(from, at_meter ? "grid.spectral_density" : "spectral_density", "utility_spectrum");
    copy_figures(from, at_meter ? "grid.spectrum.*" : "spectrum.*");
    if (at_meter) {
        copy_figures(from, "grid.drop.*");
        copy_figures(from, "grid.worst_minutes.cause");
    } else {
        lack(from, "The loss of load within 10 s (the ten minutes and the spectrum are the IT load's)",
             "run again with this version, and with facility.plant");
    }
}

static void add_rules(const source *from)
{
    copy_figures(from, "grid.contract.*");
    copy_figures(from, "grid.rules.*");
    copy_figures(from, "grid.worst_rule");
    copy_table(from, "grid_rules", "grid_rules");
    copy_table(from, "grid_excerpt", "grid_excerpt");
    if (!wy_result_frame(from->run, "grid_rules"))
        lack(from, "Ramps against the operator's rules", "state them under grid.rules, and run again");
}

static void warn_of_boundary(const source *from)
{
    const char *origin = wy_result_text(from->run, "facility.origin");
    if (origin && !g_str_equal(origin, "stated PUE"))
        return;
    if (origin && from->at != it_boundary)
        wy_result_warn(from->data, "a stated PUE gives no power over time: the energy is by that PUE, but the hours "
                                   "and peaks are the IT load plus a fixed overhead, so the two do not add up");
    else
        wy_result_warn(from->data, "this load leaves out cooling and the losses of the power chain, so the utility "
                                   "will see more");
    lack(from, "The power of cooling and losses over time", "describe facility.plant, and run again");
}

wy_result *wy_utility_data(const wy_result *run, GError **error)
{
    const boundary *at = boundaries;
    while (at < it_boundary && !(series_at(run, at, "_kw") && wy_result_text(run, at->peak_time)))
        at++;
    const wy_series *series = series_at(run, at, "_kw");
    if (!series || !wy_frame_rows(wy_result_frame(run, at->months)))
        return wy_fail(error, "this result is not that of a run; name a folder that `wattyear run` wrote");
    g_autoptr(wy_result) data = wy_result_new();
    wy_result_declare(data, wy_utility_terms);
    data->axis = run->axis;
    source from = {run, at, series->values, data, wy_result_add_frame(data, "utility_lacks", false)};
    static const char *const kept[] = {"period.*",    "provenance.name",  "provenance.command", "provenance.seed",
                                       "grid.covers", "it.measured_step", "held_out.*"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        copy_figures(&from, kept[i]);
    wy_result_set_text(data, at->words, "utility.boundary");
    wy_result_set_text(data, series->term.name, "utility.series");
    warn_of_boundary(&from);
    wy_utility_add_months(run, wy_result_frame(run, at->months), from.kw, data);
    copy_text(&from, at->peak_time, "utility.peak_time");
    add_ramps_and_drop(&from);
    add_swings(&from);
    add_ticks(&from);
    add_rules(&from);
    const wy_series *contract = at == boundaries ? wy_result_series(run, "contract_kw") : NULL;
    if (contract)
        wy_result_declare_copy(data, &contract->term);
    if (!copy_series(&from, series, "utility_kw", error) || !copy_series(&from, contract, "contract_kw", error) ||
        !copy_series(&from, series_at(run, at, "_min_kw"), "utility_min_kw", error) ||
        !copy_series(&from, series_at(run, at, "_max_kw"), "utility_max_kw", error))
        return NULL;
    wy_result_rest_on(data, run);
    wy_result_copy_sources(data, run);
    return g_steal_pointer(&data);
}
