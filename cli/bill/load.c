#include "cli/bill/load.h"

#include <math.h>
#include <string.h>

#include "core/names.h"
#include "core/series.h"
#include "core/statistics.h"
#include "facility/accounts/tariff/figures.h"
#include "output/store.h"
#include "sim/scenario/period.h"

enum { MOST_LISTED_GAPS = 1000 };

static bool read_choice(const char *option, const char *text, const char *const *choices, int *choice, GError **error)
{
    if (text)
        *choice = wy_name_index(choices, text);
    if (!text || *choice >= 0)
        return true;
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return wy_fail(error, "%s cannot be \"%s\"; choose from %s", option, text, list);
}

static bool read_clock(const wy_load_options *options, wy_readings_spec *spec, GError **error)
{
    if (options->step && !wy_duration_parse(options->step, &spec->step, error))
        return wy_fail_within(error, "--step: ");
    if ((options->step || options->start) && !spec->step)
        return wy_fail(error, "--step must give the length of an interval, such as 15min or 1h");
    int64_t utc_us = 0;
    if (options->start && !wy_timestamp_parse(options->start, spec->zone, spec->date_order, &utc_us, error))
        return wy_fail_within(error, "--start: ");
    spec->is_bare = options->start;
    spec->start_utc = wy_floor_div(utc_us, WY_MICROSECONDS_PER_TICK);
    return true;
}

static void report_gaps(const wy_readings *readings, wy_fill fill, wy_result *result)
{
    const wy_axis *axis = &readings->axis;
    wy_frame *table = readings->missing ? wy_result_add_frame(result, "load_gaps", false) : NULL;
    int64_t gaps = 0;
    for (size_t from, to = 0; wy_readings_next_gap(readings, &from, &to);)
        if (gaps++ < MOST_LISTED_GAPS) {
            wy_frame_put_text(table, "start", wy_time_text(axis->start_utc + (wy_tick)from * axis->step).text);
            wy_frame_put_text(table, "end", wy_time_text(axis->start_utc + (wy_tick)to * axis->step).text);
            wy_frame_put(table, "intervals", (double)wy_readings_intervals(readings, to - from));
        }
    wy_result_set_count(result, (int64_t)readings->intervals, "load.intervals");
    wy_result_set_count(result, (int64_t)readings->missing, "load.missing");
    wy_result_set_count(result, gaps, "load.gaps");
    if (gaps && fill != WY_FILL_NONE)
        wy_result_set_text(result, wy_fill_names[fill], "load.fill");
    if (gaps)
        wy_result_warn(result, "the load has %" G_GINT64_FORMAT " gap%s, with %zu of its %zu intervals missing; %s",
                       gaps, gaps == 1 ? "" : "s", readings->missing, readings->intervals,
                       fill != WY_FILL_NONE ? "they were filled, so the bill is an estimate"
                                            : "nothing is billed for them, unless --fill linear estimates them");
}

static bool check_values(const wy_readings *readings, wy_result *result, GError **error)
{
    const wy_axis *axis = &readings->axis;
    size_t zeros = 0;
    for (size_t i = 0; i < readings->count; i++) {
        if (readings->values[i] < 0)
            return wy_fail(error,
                           "%s: the load is %g kW at %s, and exports are not billed; give the imported power, or empty "
                           "the cell if it marks a gap",
                           readings->path, readings->values[i],
                           wy_time_text(axis->start_utc + (wy_tick)i * axis->step).text);
        zeros += readings->values[i] == 0;
    }
    int64_t intervals = wy_readings_intervals(readings, zeros);
    wy_result_set_count(result, intervals, "load.zeros");
    if (zeros)
        wy_result_warn(result,
                       "the load is 0 kW in %" G_GINT64_FORMAT " of its intervals, and is billed so; empty those cells "
                       "if the meter was out",
                       intervals);
    return true;
}

static bool read_meter(wy_bill_input *load, const char *path, const wy_load_options *options, wy_result *result,
                       GError **error)
{
    g_autoptr(wy_zone) own_zone = options->load_timezone ? wy_zone_new(options->load_timezone, error) : NULL;
    if (options->load_timezone && !own_zone)
        return wy_fail_within(error, "--load-timezone: ");
    wy_readings_spec spec =
        WY_READINGS_SPEC(.path = path, .quantity = &wy_power, .column = options->column, .unit = options->unit,
                         .time = options->time, .zone = own_zone ? own_zone : load->zone, .lead = "--");
    wy_fill fill = WY_FILL_NONE;
    if (!read_choice("--date-order", options->date_order, wy_date_order_names, (int *)&spec.date_order, error) ||
        !read_choice("--stamps", options->stamps, wy_stamps_names, (int *)&spec.stamps, error) ||
        !read_choice("--fill", options->fill, wy_fill_names, (int *)&fill, error) || !read_clock(options, &spec, error))
        return false;
    wy_readings *readings = load->readings = wy_readings_read(&spec, error);
    if (!readings || !check_values(readings, result, error))
        return false;
    wy_axis axis = readings->axis;
    if (readings->is_unit_assumed && (axis.step != WY_HOUR || *readings->spread_from.text || readings->column))
        wy_result_warn(result, "%s states no unit, so its values are read as kW; --unit kWh reads them as energy",
                       path);
    wy_readings_doubt_unit(readings, &spec, result);
    if (readings->unit->is_amount && wy_keeps_rising(readings->values, readings->count))
        wy_result_warn(result, "%s keeps rising; if it is a register's running total, give the differences instead",
                       path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    wy_result_add_source(result, (wy_source){"load", absolute, readings->sha256, "user"});
    wy_result_set_text(result, readings->unit->name, "load.unit");
    report_gaps(readings, fill, result);
    wy_readings_fill(readings, fill == WY_FILL_NONE ? WY_FILL_ZERO : fill);
    load->billed = (wy_billed_load){{axis.start_utc, axis.length, .zone = load->zone},
                                    axis.step,
                                    readings->values,
                                    .energy_gain = 1,
                                    .covers = "the meter",
                                    .spread_from = readings->spread_from};
    return true;
}

static bool read_run(wy_bill_input *load, const char *path, const wy_load_options *options, wy_result *result,
                     GError **error)
{
    if (options->start || options->step || options->column || options->unit || options->time ||
        options->load_timezone || options->date_order || options->stamps || options->fill)
        return wy_fail(error, "%s is a stored run, and the options for a meter file do not apply; leave them out",
                       path);
    const wy_result *run = load->run = wy_result_load(path, error);
    if (!run)
        return false;
    const wy_series *it = wy_result_series(run, "it_kw"), *facility = wy_result_series(run, "facility_kw");
    const char *zone = wy_result_text(run, "period.timezone");
    if (!it || !zone)
        return wy_fail(error, "%s holds no simulated load; name a folder that `wattyear run` wrote", path);
    if (!load->zone && !(load->zone = wy_zone_new(zone, error)))
        return wy_fail_within(error, "%s: ", path);
    load->has_zone = true;

    if (!wy_result_cite_stored(result, "load", path, error))
        return false;
    wy_period period = {run->axis.start_utc, run->axis.length, .zone = load->zone};
    const char *origin = wy_result_text(run, "facility.origin");
    wy_site_load site = {origin ? WY_STATED_PUE : WY_NO_FACILITY,
                         &period,
                         run->axis.step,
                         (facility ? facility : it)->values,
                         wy_result_number(run, "facility.pue"),
                         wy_result_number(run, "facility.peak_kw") - wy_result_number(run, "it.peak_kw"),
                         wy_result_number(run, "busy.gpu_hours")};
    if (facility)
        site.model = g_strcmp0(origin, "plant") ? WY_HYPOTHETICAL_PLANT : WY_PLANT;
    load->billed = wy_billed_load_of(&site, result);
    return true;
}

static bool describe(const wy_billed_load *billed, wy_result *result, GError **error)
{
    const wy_period *period = &billed->period;
    wy_report_period(period, result);
    wy_result_set_text(result, wy_billed_load_step(billed).text, "load.step");
    result->axis = (wy_axis){period->start_utc, period->length, billed->step};
    size_t count = wy_result_steps(result);
    double *kw = wy_series_new(count, error);
    for (size_t i = 0; kw && i < count; i++)
        kw[i] = billed->kw[i] * billed->energy_gain;
    if (kw)
        wy_result_add_series(result, "load_kw", kw);
    return kw;
}

bool wy_bill_input_read(wy_bill_input *load, const char *path, const wy_load_options *options, wy_result *result,
                        GError **error)
{
    load->has_zone = options->timezone;
    if (options->timezone && !(load->zone = wy_zone_new(options->timezone, error)))
        return wy_fail_within(error, "--timezone: ");
    wy_result_declare(result, wy_billed_load_terms);
    bool is_run = g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, ".h5");
    return (is_run ? read_run : read_meter)(load, path, options, result, error) &&
           describe(&load->billed, result, error);
}

void wy_bill_input_clear(wy_bill_input *load)
{
    wy_zone_free(load->zone);
    wy_result_free(load->run);
    wy_readings_free(load->readings);
}

void wy_load_options_clear(wy_load_options *options)
{
    char *texts[] = {options->timezone, options->start,         options->step,       options->column, options->unit,
                     options->time,     options->load_timezone, options->date_order, options->stamps, options->fill};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
