#include "sim/scenario/jobs/logged.h"

#include "sim/scenario/jobs/log_figures.h"
#include "sim/scenario/jobs/log_idle_keys.h"
#include "sim/scenario/jobs/log_warnings.h"
#include "workloads/jobs/generator.h"

typedef struct {
    wy_demand demand;
    const wy_log_kinds *kinds;
    const wy_job_log *log;
    wy_log_choices *choices;
    /* Its `zero_utc` is WY_NEVER while the log's times count from a period that is not yet known. */
    wy_log_playback playback;
} logged;

static wy_job_source *open_jobs(const wy_demand *demand, G_GNUC_UNUSED GError **error)
{
    const logged *self = (const logged *)demand;
    return wy_log_playback_source(&self->playback, wy_log_choices_mapping(self->choices));
}

static bool read_time_zero(logged *self, const wy_log_keys *stated, const wy_zone *zone, GError **error)
{
    const wy_yaml *place = wy_yaml_get(stated->node, "time_zero");
    wy_tick utc = 0;
    self->playback.zero_utc = self->log->zero_utc;
    if (!place)
        return true;
    if (self->log->has_timestamps)
        return wy_fail_at(error, place,
                          "time_zero is for times that are numbers, but the log has dates; remove it, or "
                          "move the jobs to other dates with jobs.log.repeat");
    bool is_period = g_str_equal(place->text, "period");
    if (!is_period && !g_str_equal(place->text, "epoch") &&
        !wy_timestamp_parse(place->text, zone, WY_DATES_UNSTATED, &utc, NULL))
        return wy_fail_at(error, place, "time_zero is \"%s\"; write period, epoch, or a date such as 2018-01-31T14:00",
                          place->text);
    self->playback.zero_utc = is_period ? WY_NEVER : utc;
    return true;
}

typedef struct {
    const wy_log_keys *stated;
    const wy_zone *zone;
    wy_tick warmup;
    bool needs_cores;
} log_request;

typedef struct {
    wy_log_kinds *kinds;
    wy_job_log *log;
} sorted_log;

static void free_log(void *data)
{
    sorted_log *loaded = data;
    wy_job_log_free(loaded->log);
    wy_log_kinds_free(loaded->kinds);
    g_free(loaded);
}

static void *load_log(const void *data, size_t *bytes, GError **error)
{
    const log_request *asked = data;
    const wy_log_keys *stated = asked->stated;
    g_auto(GStrv) header = NULL;
    wy_job_log_file spec = wy_log_file_spec(stated, &header);
    spec.source = wy_file_keys_within(spec.source, "jobs.log.", asked->zone);
    spec.warmup = asked->warmup;
    spec.needs_cores = asked->needs_cores;
    spec.classify = wy_log_kinds_classify;
    spec.data = wy_log_kinds_new(stated, error);
    sorted_log loaded = {spec.data, spec.data ? wy_job_log_read(&spec, error) : NULL};
    if (!loaded.log) {
        wy_log_kinds_free(loaded.kinds);
        return NULL;
    }
    *bytes = loaded.log->count * (sizeof *loaded.log->records + sizeof *loaded.log->order);
    return g_memdup2(&loaded, sizeof loaded);
}

/* Under `period: log` the pools are not yet read. */
static bool has_cores(const wy_yaml *fleet)
{
    for (size_t i = 0; i < wy_yaml_count(fleet); i++)
        if (wy_yaml_get(wy_yaml_at(fleet, i), "cores"))
            return true;
    return false;
}

/* The keys that reading depends on, as text. Sites that differ only in others share the log. */
static char *reading_keys(const wy_log_keys *stated)
{
    g_autoptr(wy_yaml) keys = wy_yaml_copy(stated->node);
    const wy_yaml *rules = wy_yaml_get(keys, "rules");
    for (size_t i = 0; i < wy_yaml_count(rules); i++)
        for (const char *const *key = (const char *const[]){"busy_w", "allocated_w", "power_scale", NULL}; *key; key++)
            wy_yaml_remove(wy_yaml_at(rules, i), *key);
    return wy_section_text(
        keys, (const char *[]){"trace", "start_steady", "replay", "repeat", "arrival_scale", "gpus_per_node", NULL});
}

static logged *read_log(const wy_site *site, const wy_log_keys *stated, GError **error)
{
    const wy_zone *zone = stated->source.timezone ? stated->source.timezone : site->zone;
    g_autofree char *keys = reading_keys(stated);
    log_request request = {stated, zone, site->period.warmup, has_cores(site->settings->fleet.node)};
    const sorted_log *loaded =
        wy_cache_get(site->inputs, &(wy_loader){load_log, free_log}, &request, error, "job log %d %s %s %s",
                     request.needs_cores, wy_zone_name(zone), wy_duration_text(site->period.warmup).text, keys);
    if (!loaded)
        return NULL;
    logged *self = wy_site_keep(site, g_new(logged, 1), g_free);
    *self = (logged){{open_jobs}, loaded->kinds, loaded->log};
    return read_time_zero(self, stated, zone, error) ? self : NULL;
}

static bool fail_without_jobs(const char *file, const logged *self, const wy_yaml *place, GError **error)
{
    g_autoptr(wy_result) notes = wy_result_new();
    wy_log_kinds_warn(self->kinds, notes);
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (size_t i = 0; i < WY_SKIP_REASONS; i++)
        if (self->log->skipped[i])
            g_string_append_printf(reasons, "%s%s", reasons->len ? ", " : "", wy_skip_reason_names[i]);
    return wy_fail_at(
        error, place, "the period is that of %s, but every record of it was skipped (%s); %s", file, reasons->str,
        notes->warnings->len ? (const char *)notes->warnings->pdata[0] : "check the log, and the keys under jobs.log");
}

/* Of `jobs`, or else of the first tenant that has one. */
static const wy_log_keys *first_log(const wy_site *site)
{
    const wy_log_keys *log = site->settings->jobs ? site->settings->jobs->log : NULL;
    for (size_t i = 0; !log && i < site->settings->tenants.count; i++)
        log = wy_item(site->settings->tenants, const wy_job_keys *, i)->log;
    return log;
}

bool wy_site_read_log_span(wy_site *site, const wy_yaml *place, wy_tick *start_utc, wy_tick *end_utc, GError **error)
{
    const wy_log_keys *stated = first_log(site);
    if (!stated)
        return wy_fail_at(error, place,
                          "the period is the log's, but there is no log; set jobs.log, or give the period dates");
    logged *self = read_log(site, stated, error);
    if (!self)
        return false;
    site->demand = &self->demand;
    if (!self->log->count)
        return fail_without_jobs(stated->source.file, self, place, error);

    const char *zone_name = stated->source.timezone ? wy_zone_name(stated->source.timezone) : self->log->zone_name;
    if (!site->zone)
        site->zone = wy_site_keep(site, wy_zone_new(zone_name ? zone_name : "UTC", NULL), g_free);
    if (self->playback.zero_utc == WY_NEVER) {
        self->playback.zero_utc = wy_zone_to_utc(site->zone, wy_days_since_epoch(2018, 1, 1) * WY_DAY);
        wy_result_mention(site->notes, "the log has no dates, so its times count from 2018-01-01; where weekdays and "
                                       "seasons matter, set jobs.log.time_zero to its true date");
    }
    *start_utc = self->playback.zero_utc + self->log->first_submit;
    *end_utc = self->playback.zero_utc + self->log->last_end;
    if (*end_utc > wy_days_since_epoch(WY_LAST_YEAR + 1, 1, 1) * WY_DAY)
        return wy_fail_at(error, place, "the log ends after %d; check its times, jobs.log.units and jobs.log.time_zero",
                          WY_LAST_YEAR);
    return true;
}

static wy_tick midnight_before(const wy_zone *zone, wy_tick utc)
{
    return wy_floor_div(utc + wy_zone_offset(zone, utc), WY_DAY) * WY_DAY;
}

/* Sets a local time from `key` of the section, if that is there. */
static bool read_local_time(const wy_site *site, const wy_yaml *section, const char *key, wy_tick *local,
                            GError **error)
{
    wy_tick tick;
    if (!wy_yaml_get(section, key))
        return true;
    if (!wy_site_read_time(site, section, key, &tick, error))
        return false;
    *local = site->period.start_utc + tick + wy_zone_offset(site->zone, site->period.start_utc + tick);
    return true;
}

static bool read_repeat(const wy_site *site, const wy_repeat_keys *stated, wy_log_playback *playback, GError **error)
{
    const wy_job_log *log = playback->log;
    wy_tick from = midnight_before(site->zone, playback->zero_utc + log->first_submit);
    wy_tick to = midnight_before(site->zone, playback->zero_utc + wy_job_log_at(log, log->count - 1)->submit) + WY_DAY;
    wy_label first = wy_time_text(from), last = wy_time_text(to - WY_DAY);
    wy_tick log_from = from, log_to = to;
    if (!read_local_time(site, stated->node, "start", &from, error) ||
        !read_local_time(site, stated->node, "end", &to, error))
        return false;
    wy_tick length = stated->length == WY_UNSET ? to - from : stated->length;
    if (length <= 0 || from >= log_to || from + length <= log_from)
        return wy_fail_at(error, stated->node,
                          "the span to repeat holds no day of the log; choose one from %.10s to %.10s", first.text,
                          last.text);
    if (length < WY_HOUR || (length < WY_WEEK && WY_DAY % length))
        return wy_fail_at(error, stated->node,
                          "a span of %s cannot keep weekdays; repeat whole weeks, or one day with jobs.log.repeat: 1d",
                          wy_duration_text(length).text);
    playback->repeat_from_utc = wy_zone_to_utc(site->zone, from);
    playback->repeat_length = length < WY_WEEK ? length : length / WY_WEEK * WY_WEEK;
    if (playback->repeat_length < length)
        wy_result_mention(site->notes, "to keep weekdays, jobs.log.repeat takes only the first %s of its span of %s",
                          wy_duration_text(playback->repeat_length).text, wy_duration_text(length).text);
    if (from < log_from || from + playback->repeat_length > log_to)
        wy_result_warn(
            site->notes,
            "jobs.log.repeat reaches beyond the log's submits, from %.10s to %.10s, so days without jobs recur too",
            first.text, last.text);
    return true;
}

static bool check_job_count(const wy_yaml *place, const wy_log_playback *playback, int64_t used, GError **error)
{
    double repeats = playback->repeat_length ? (double)(playback->period->warmup + playback->period->length) /
                                                   (double)playback->repeat_length
                                             : 1;
    double jobs = (double)used * MAX(repeats, 1) * MAX(playback->scale, 1);
    return jobs <= WY_MOST_JOBS ||
           wy_fail_at(
               error, place,
               "that makes %.3g jobs, and the limit is %.0e; lower jobs.log.arrival_scale, or shorten the period", jobs,
               WY_MOST_JOBS);
}

wy_demand *wy_logged_demand(wy_site *site, const wy_job_keys *jobs, GError **error)
{
    const wy_log_keys *stated = jobs->log;
    g_assert(stated);
    logged *self = site->demand && stated == first_log(site) ? (logged *)site->demand : read_log(site, stated, error);
    if (!self)
        return NULL;
    wy_tick zero_utc = self->playback.zero_utc == WY_NEVER ? site->period.start_utc : self->playback.zero_utc;
    self->playback = (wy_log_playback){self->log,          &site->period,
                                       zero_utc,           .scale = stated->arrival_scale,
                                       .seed = jobs->seed, .is_as_run = stated->replay == WY_AS_RUN};
    if (stated->repeat && self->log->count && !read_repeat(site, stated->repeat, &self->playback, error))
        return NULL;
    self->choices = wy_log_choices_new(site, jobs, self->log, self->kinds, error);
    wy_log_tally counts;
    if (!self->choices || !wy_log_tally_count(&counts, stated, &self->playback, self->choices, error) ||
        !check_job_count(stated->node, &self->playback, counts.jobs[WY_JOBS_USED], error) ||
        !wy_log_check_idle_keys(site, stated, self->log, &counts, error))
        return NULL;
    if (stated->replay == WY_AS_RUN || counts.jobs[WY_JOBS_OVER_LIMIT])
        wy_fleet_allow_overbooking(&site->fleet, stated->replay == WY_AS_RUN);
    wy_warn_of_log(site, stated, &self->playback, &counts);
    wy_report_log(stated, &self->playback, &counts, site->notes);
    wy_log_kinds_warn(self->kinds, site->notes);
    wy_log_choices_finish(self->choices, &self->playback);
    return &self->demand;
}
