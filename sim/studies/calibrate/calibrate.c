#include "sim/studies/calibrate/calibrate.h"

#include "sim/scenario/facility/outdoors.h"
#include "sim/scenario/period.h"
#include "sim/studies/calibrate/figures.h"
#include "sim/studies/provenance.h"

struct wy_calibrate_keys {
    const wy_yaml *node;
    wy_file_keys source;
    const char *fit_until;
    wy_tick step;
    enum { AT_IT, AT_UTILITY } meter_at;
    const char *weather;
    const wy_zone *timezone;
};

#define METER_KEY(name, field, kind) name, offsetof(wy_calibrate_keys, source.field), WY_KEY_##kind

const wy_section wy_calibrate_section = {
    sizeof(wy_calibrate_keys),
    (const wy_key[]){
        {METER_KEY("meter", file, PATH), "The meter's readings: a table of times and kW or kWh."},
        {WY_KEY(wy_calibrate_keys, fit_until, TEXT),
         "Fit the steps before this time, in the period's zone, and judge on the rest. By default, the first half."},
        {WY_KEY(wy_calibrate_keys, step, DURATION),
         "Average meter and model to this. By default 15min, or the meter's interval if that is longer.",
         .min = WY_MINUTE, .max = WY_WEEK},
        {WY_KEY(wy_calibrate_keys, meter_at, CHOICE),
         "What the meter reads. By default the utility's supply if the scenario has a facility, and else IT.",
         .choices = (const char *const[]){"it", "utility", NULL}},
        {WY_KEY(wy_calibrate_keys, weather, PATH), "For the residuals by temperature. By default, facility.weather."},
        {WY_KEY(wy_calibrate_keys, timezone, ZONE), "The same as --load-timezone."},
        {METER_KEY("load_timezone", timezone, ZONE), "The zone of the file's times, if not the period's."},
        {METER_KEY("meter_step", step, DURATION),
         "The length of the file's intervals. With --start, it is --step by default.", .min = 1, .max = WY_LONGEST},
        {WY_INCLUDE_FILE_KEYS(wy_calibrate_keys, source, "column", "unit", "time", "date_order", "stamps", "start",
                              "register", "rollover", "multiplier")},
        {0},
    }};

/* The site with some watts for every job, as a scenario that is still to be fitted may have none. */
static wy_site *open_site(const wy_scenario *scenario, int threads, GError **error)
{
    g_autoptr(wy_scenario) copy = wy_scenario_copy(scenario);
    return wy_scenario_default_busy_w(copy, NULL, error) ? wy_site_new(copy, threads, error) : NULL;
}

static wy_readings *read_meter(const wy_calibrate_keys *asked, const wy_site *site, wy_result *result, GError **error)
{
    wy_file_keys keys = wy_file_keys_within(asked->source, "--", site->zone);
    keys.timezone = keys.timezone ? keys.timezone : asked->timezone;
    keys.step = keys.start && keys.step == WY_UNSET ? asked->step : keys.step;
    wy_readings *readings = wy_readings_read(&keys, &wy_power, result, error);
    if (!readings)
        return NULL;
    wy_result_add_source(result, (wy_source){"meter", keys.file, readings->sha256, "measured"});
    if (readings->is_unit_assumed)
        wy_result_warn(result, "%s states no unit, so its values are read as kW; --unit gives another", keys.file);
    return readings;
}

/* A log begins and ends at odd seconds. Its span is widened to whole steps, on which the run's minutes then fall. */
static bool widen_log_span(wy_scenario *scenario, const wy_site *site, wy_tick step, GError **error)
{
    const wy_yaml *period = wy_yaml_get(site->settings->node, "period");
    if (!wy_yaml_get(period, "span"))
        return true;
    wy_tick start = site->period.start_utc, end = start + site->period.length;
    return (wy_yaml_get(period, "start") ||
            wy_scenario_set(scenario, "period.start", wy_time_text(wy_floor_div(start, step) * step).text, error)) &&
           (wy_yaml_get(period, "end") ||
            wy_scenario_set(scenario, "period.end", wy_time_text(-wy_floor_div(-end, step) * step).text, error));
}

static wy_meter *split_meter(const wy_calibrate_keys *asked, const wy_readings *readings, const wy_site *site,
                             wy_result *result, GError **error)
{
    wy_tick split = WY_NEVER;
    if (asked->fit_until && !wy_site_read_time(site, asked->node, "fit_until", &split, error))
        return NULL;
    g_autoptr(wy_meter) meter =
        wy_meter_new(readings, &site->period, asked->step, asked->fit_until ? site->period.start_utc + split : WY_NEVER,
                     result, error);
    for (size_t row = meter ? meter->fitted : 0; meter && row < meter->rows; row++)
        if (meter->kw[row] > 0)
            return g_steal_pointer(&meter);
    return meter ? wy_fail(error, "%s reads 0 kW in every held-out step; check --column, or empty those cells",
                           readings->path)
                 : NULL;
}

/* Real weather only: a made-up climate says nothing of a real meter. Leaves `*weather` NULL if there is none. */
static bool read_weather(const wy_calibrate_keys *asked, wy_site *site, wy_weather **weather, GError **error)
{
    const wy_yaml *stated = asked->weather ? wy_yaml_get(asked->node, "weather")
                                           : wy_yaml_get(wy_yaml_get(site->settings->node, "facility"), "weather");
    if (!stated)
        return true;
    g_autoptr(wy_yaml) node = wy_yaml_copy(stated);
    const struct wy_weather_keys *keys = wy_keys_bind(&wy_weather_section, node, site->owned, error);
    g_autoptr(wy_weather) read = keys ? wy_site_read_weather(site, keys, false, error) : NULL;
    if (read && read->sha256)
        *weather = g_steal_pointer(&read);
    return read || *weather;
}

static void put_text(wy_yaml *map, const char *key, const char *text)
{
    wy_yaml *value = wy_yaml_new(WY_SCALAR, map);
    value->text = g_strdup(text);
    value->is_text = true;
    if (key)
        wy_yaml_put(map, key, value);
    else
        g_ptr_array_add(map->children, value);
}

/* Replaces the result's scenario by the fitted one, with its score and the warnings of `cautions`. */
static bool keep_scenario(const wy_fit *fit, const char *meter, wy_score score, const wy_result *cautions,
                          wy_result *result, GError **error)
{
    g_autoptr(wy_scenario) scenario = wy_model_scenario(fit->model, fit->values, error);
    const char *held_out = "calibration.held_out";
    if (!scenario || !wy_scenario_set_number(scenario, held_out, "energy_error", score.energy_error, error) ||
        !wy_scenario_set_number(scenario, held_out, "peak_error", score.peak_error, error) ||
        !wy_scenario_set_number(scenario, held_out, "cv_rmse", score.cv_rmse, error))
        return false;
    /* The period as it was before it was widened, so that it follows another log. */
    wy_yaml_put(scenario->tree, "period", wy_yaml_copy(wy_yaml_get(result->scenario, "period")));
    wy_yaml *section = wy_yaml_get(scenario->tree, "calibration");
    g_autofree char *name = g_filename_display_basename(meter);
    put_text(section, "meter", name);
    wy_yaml *list = wy_yaml_put(section, "cautions", wy_yaml_new(WY_LIST, section));
    for (guint i = 0; i < cautions->warnings->len; i++)
        put_text(list, NULL, cautions->warnings->pdata[i]);
    g_autoptr(wy_site) site = wy_site_new(scenario, fit->model->options.threads, error);
    wy_yaml_free(result->scenario);
    result->scenario = site ? wy_yaml_copy(site->notes->scenario) : NULL;
    return site;
}

static bool report(const wy_fit *fit, const char *meter, wy_result *result, GError **error)
{
    g_autoptr(wy_result) own = wy_result_new();
    wy_report_fit(fit, own);
    wy_score score = wy_report_judgement(fit, own);
    if (fit->at_utility && fit->model->site->facility.model == WY_HYPOTHETICAL_PLANT)
        wy_result_warn(own,
                       "the fit ran through a hypothetical plant, so the fitted watts take up that plant's errors");
    wy_result_absorb(result, own);
    wy_report_period(&fit->model->site->period, result);
    wy_result_copy_assumptions(result, fit->run);
    wy_result_copy_warnings(result, fit->run, "");
    wy_result_copy_sources(result, fit->run);
    return keep_scenario(fit, meter, score, own, result, error);
}

static bool fit_site(const wy_scenario *scenario, const wy_calibrate_keys *asked, const wy_readings *readings,
                     const wy_run_options *options, wy_result *result, GError **error)
{
    g_autoptr(wy_site) site = open_site(scenario, options->threads, error);
    g_autoptr(wy_meter) meter = site ? split_meter(asked, readings, site, result, error) : NULL;
    g_autoptr(wy_weather) weather = NULL;
    if (!meter || !read_weather(asked, site, &weather, error))
        return false;
    bool has_facility = site->facility.model != WY_NO_FACILITY;
    if (asked->meter_at == AT_UTILITY && !has_facility)
        return wy_fail(error,
                       "--meter-at utility needs what lies between it and IT; add facility.pue or facility.plant");

    g_autoptr(wy_model) model = wy_model_new(scenario, site, meter, options, result, error);
    g_autoptr(wy_fit) fit = model ? wy_fit_new(model, has_facility && asked->meter_at != AT_IT, error) : NULL;
    if (!fit || !report(fit, asked->source.file, result, error))
        return false;
    if (asked->weather && weather)
        wy_result_add_source(result, (wy_source){"weather", asked->weather, weather->sha256, "user"});
    wy_report_residuals(fit, weather, result);
    return true;
}

wy_result *wy_calibrate(const wy_scenario *scenario, const wy_calibrate_keys *asked, const char *command,
                        const wy_run_options *options, GError **error)
{
    if (!asked->source.file)
        return wy_fail(error, "a calibration needs the meter's readings; give them with --meter FILE");
    g_autoptr(wy_cache) cache = wy_cache_new(WY_CACHE_BYTES);
    g_autoptr(wy_scenario) as_run = wy_scenario_as_run(scenario, error);
    if (!as_run)
        return NULL;
    as_run->cache = cache;
    g_autoptr(wy_result) result = wy_result_new();
    result->scenario = wy_yaml_copy(as_run->tree);
    wy_set_provenance(result, scenario->name, command);
    g_autoptr(wy_site) site = open_site(as_run, options->threads, error);
    g_autoptr(wy_readings) readings = site ? read_meter(asked, site, result, error) : NULL;
    if (!readings ||
        !widen_log_span(as_run, site, asked->step == WY_UNSET ? wy_meter_usual_step(readings) : asked->step, error) ||
        !fit_site(as_run, asked, readings, options, result, error))
        return NULL;
    return g_steal_pointer(&result);
}

bool wy_calibrated_store(const wy_result *result, wy_folder *folder, GError **error)
{
    if (!wy_result_figure(result, "fit.constant_kw"))
        return true;
    g_autofree char *keys = wy_yaml_text(result->scenario);
    g_autofree char *text =
        g_strconcat("# Written by `wattyear calibrate`. Its paths are absolute. For a variant, write "
                    "a file that names this one as its `base`.\n",
                    keys, NULL);
    return wy_folder_put(folder, WY_CALIBRATED_FILE, text, error);
}
