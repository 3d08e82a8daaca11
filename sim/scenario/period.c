#include "sim/scenario/period.h"

#include <inttypes.h>

#include "sim/scenario/jobs/logged.h"

/* A year at 1 s, or 46 days at 0.1 s. */
enum { MOST_STORED_STEPS = 40000000 };

typedef struct wy_period_keys {
    const wy_yaml *node;
    int span;
    const char *start, *end;
    const wy_zone *timezone;
    wy_tick warmup;
} period_keys;

static const wy_key keys[] = {
    {WY_KEY(period_keys, span, CHOICE),
     "Runs from the first submit in jobs.log to its last recorded end. It drops an inherited start and end; one that "
     "stands beside it moves that edge.",
     .choices = (const char *const[]){"log", NULL}, .drops = (const char *const[]){"start", "end", NULL}},
    {WY_KEY(period_keys, start, TEXT),
     "A local date, or a date and time. By default 2018-01-01, or the start of it_load."},
    {WY_KEY(period_keys, end, TEXT),
     "Exclusive, and at most 100 years after the start. By default one year after it, or the end of it_load."},
    {WY_KEY(period_keys, timezone, ZONE),
     "Of the scenario's dates, weekly shapes and months: UTC, a name such as America/Denver, or an offset such as "
     "+02:00. By default UTC, or under `span` the log's."},
    {WY_KEY(period_keys, warmup, DURATION),
     "Simulated before the start, so that the fleet does not begin empty. Its jobs are not counted.",
     .max = 366 * WY_DAY, .fallback = "0s"},
    {0},
};

const wy_section wy_period_section = {sizeof(period_keys), keys, "span"};

const wy_term wy_period_terms[] = {
    {"period.start", "", "Start", "The start of the period, in UTC."},
    {"period.end", "", "End", "Its end, which is exclusive."},
    {"period.timezone", "", "Time zone", "The zone of its calendar."},
    {"period.hours", "h", "Hours", "Its length."},
    {0},
};

void wy_report_period(const wy_period *period, wy_result *result)
{
    wy_result_declare(result, wy_period_terms);
    wy_result_set_text(result, wy_time_text(period->start_utc).text, "period.start");
    wy_result_set_text(result, wy_time_text(period->start_utc + period->length).text, "period.end");
    wy_result_set_text(result, wy_zone_name(period->zone), "period.timezone");
    wy_result_set(result, wy_hours(period->length), "period.hours");
}

static wy_tick a_year_after(const wy_zone *zone, wy_tick utc)
{
    wy_civil civil = wy_civil_at(zone, utc);
    return wy_zone_to_utc(zone,
                          wy_days_since_epoch(civil.year + 1, civil.month, civil.day) * WY_DAY + civil.time_of_day);
}

static bool check_step(const wy_site *site, GError **error)
{
    const wy_settings *settings = site->settings;
    const wy_yaml *place = wy_keys_place(settings->node, "step");
    wy_label step = wy_duration_text(settings->step);
    if (settings->resolution != 1 && settings->resolution != WY_MINUTE)
        return wy_fail_at(error, wy_keys_place(settings->node, "resolution"),
                          "resolution is 1min or 0.1s, got %s; to store another interval, set step",
                          wy_duration_text(settings->resolution).text);
    if (settings->step % WY_MINUTE && WY_MINUTE % settings->step)
        return wy_fail_at(error, place,
                          "a step of %s neither is whole minutes nor divides a minute; choose one that does",
                          step.text);
    if (settings->step < settings->resolution)
        return wy_fail_at(error, place, "a step of %s is below a minute; add resolution: 0.1s", step.text);

    int64_t steps = wy_steps(site->period.length, settings->step);
    int arrays = settings->resolution == 1 ? 6 : 4; /* the times, and the series */
    if (steps > MOST_STORED_STEPS)
        return wy_fail_at(
            error, place,
            "at a step of %s the series have %" PRId64
            " rows and take %.1f GB, and the limit is %d rows; lengthen the step, or shorten the period to %.0f days",
            step.text, steps, (double)steps * arrays * sizeof(double) / 1e9, MOST_STORED_STEPS,
            (double)wy_floor_div(MOST_STORED_STEPS * settings->step, WY_DAY));
    return true;
}

void wy_period_default(wy_yaml *period, const char *key, const char *text)
{
    if (wy_yaml_get(period, key))
        return;
    wy_yaml *value = wy_yaml_put(period, key, wy_yaml_new(WY_SCALAR, period));
    value->text = g_strdup(text);
    value->is_text = true;
}

static bool read_dates(wy_site *site, wy_tick *start_utc, wy_tick *end_utc, GError **error)
{
    wy_yaml *period = wy_yaml_get(site->notes->scenario, "period");
    wy_period_default(period, "start", "2018-01-01");
    wy_period_default(period, "timezone", "UTC");
    site->zone = site->settings->period ? site->settings->period->timezone : NULL;
    site->zone = site->zone ? site->zone : wy_site_keep(site, wy_zone_new("UTC", NULL), g_free);
    if (!wy_site_read_span(site, period, start_utc, end_utc, error))
        return false;
    if (*end_utc == WY_NEVER)
        *end_utc = a_year_after(site->zone, *start_utc);
    return true;
}

static bool read_log_dates(wy_site *site, wy_tick *start_utc, wy_tick *end_utc, GError **error)
{
    const period_keys *period = site->settings->period;
    site->zone = period->timezone;
    if (!wy_site_read_log_span(site, period->node, start_utc, end_utc, error) ||
        (period->start && !wy_site_read_time(site, period->node, "start", start_utc, error)) ||
        (period->end && !wy_site_read_time(site, period->node, "end", end_utc, error)))
        return false;
    return *end_utc > *start_utc || wy_fail_at(error, wy_keys_place(period->node, period->end ? "end" : "start"),
                                               "the period would run from %s to %s; set a date within the log",
                                               wy_time_text(*start_utc).text, wy_time_text(*end_utc).text);
}

bool wy_site_read_period(wy_site *site, GError **error)
{
    const period_keys *period = site->settings->period;
    wy_tick start_utc = 0, end_utc = WY_NEVER;
    site->period.warmup = period->warmup;
    if (!(period->span < 0 ? read_dates : read_log_dates)(site, &start_utc, &end_utc, error))
        return false;
    if (end_utc - start_utc > WY_LONGEST)
        return wy_fail_at(error, wy_keys_place(period->node, "end"),
                          "the period is longer than 100 years; set an earlier end");
    site->period = (wy_period){start_utc, end_utc - start_utc, period->warmup, site->zone};
    wy_report_period(&site->period, site->notes);
    return check_step(site, error);
}
