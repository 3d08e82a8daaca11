#include "sim/studies/bill/load.h"

#include "core/result_parts.h"
#include "core/series.h"
#include "facility/accounts/tariff/figures.h"
#include "output/store.h"
#include "sim/scenario/accounts/contract_keys.h"
#include "sim/scenario/period.h"

enum { MOST_LISTED_GAPS = 1000 };

const wy_section wy_meter_flag_section = {
    sizeof(wy_load_options),
    (const wy_key[]){
        {WY_KEY(wy_load_options, timezone, ZONE), "The tariff's zone; by default, the run's, or UTC."},
        {WY_KEY(wy_load_options, contract, SECTION), "The contract in kW, or its phases as in grid.contract.",
         WY_LIST_OF, .section = &wy_phase_section},
        {"load_timezone", offsetof(wy_load_options, source.timezone), WY_KEY_ZONE,
         "The zone of the file's times, if not the tariff's."},
        {WY_INCLUDE_FILE_KEYS(wy_load_options, source, "column", "unit", "time", "date_order", "stamps", "start",
                              "step", "register", "rollover", "multiplier", "fill")},
        {0},
    }};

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
    wy_file_keys keys = wy_file_keys_within(options->source, "--", load->zone);
    keys.file = path;
    wy_readings *readings = load->readings = wy_readings_read(&keys, &wy_power, result, error);
    if (!readings || !check_values(readings, result, error))
        return false;
    wy_axis axis = readings->axis;
    if (readings->is_unit_assumed && (axis.step != WY_HOUR || *readings->spread_from.text || readings->column))
        wy_result_warn(result, "%s states no unit, so its values are read as kW; --unit kWh reads them as energy",
                       path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    wy_result_add_source(result, (wy_source){"load", absolute, readings->sha256, "user"});
    wy_result_set_text(result, readings->unit->name, "load.unit");
    report_gaps(readings, keys.fill, result);
    wy_readings_fill(readings, keys.fill == WY_FILL_NONE ? WY_FILL_ZERO : keys.fill);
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
    if (wy_yaml_count(options->node) > (size_t)(options->timezone != NULL) + (options->contract.node != NULL))
        return wy_fail(error, "%s is a stored run, and the options for a meter file do not apply; leave them out",
                       path);
    const wy_result *run = load->run = wy_result_load(path, error);
    if (!run)
        return false;
    const wy_series *it = wy_result_series(run, "it_kw"), *facility = wy_result_series(run, "facility_kw");
    const wy_series *grid = wy_result_series(run, "grid_kw");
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
    if (grid && wy_yaml_count(wy_yaml_get(run->scenario, "storage")))
        site.grid_kw = grid->values;
    if (facility)
        site.model = g_strcmp0(origin, "plant") ? WY_HYPOTHETICAL_PLANT : WY_PLANT;
    load->billed = wy_billed_load_of(&site, result);
    wy_result_rest_on(result, run);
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
    for (size_t i = 0; kw && i < count; i++) {
        wy_tick from = (wy_tick)i * billed->step, ticks = wy_step_ticks(i, billed->step, period->length);
        kw[i] = billed->it_kw ? wy_billed_load_kwh(billed, from, from + ticks) / wy_hours(ticks)
                              : billed->kw[i] * billed->energy_gain;
    }
    if (kw)
        wy_result_add_series(result, "load_kw", kw);
    return kw;
}

bool wy_bill_input_read(wy_bill_input *load, const char *path, const wy_load_options *options, wy_result *result,
                        GError **error)
{
    load->has_zone = options->timezone;
    load->zone = options->timezone ? wy_zone_new(wy_zone_name(options->timezone), NULL) : NULL;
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
