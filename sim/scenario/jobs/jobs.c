#include "sim/scenario/jobs/jobs.h"

#include <math.h>

#include "sim/scenario/jobs/log_keys.h"
#include "sim/scenario/jobs/logged.h"

static const wy_key keys[] = {
    {WY_KEY(wy_job_keys, utilization, FRACTION),
     "Generates jobs that ask for this share of the GPU-time in service over the period. Above 1, the queue grows.",
     .max = 4, .alternative = 1},
    {WY_KEY(wy_job_keys, per_day, NUMBER), "Generates so many jobs a day, on average over the period.", .unit = "jobs",
     .max = 1e9, .alternative = 1},
    {WY_KEY(wy_job_keys, log, SECTION), "Replays a log of jobs.", .section = &wy_log_section, .alternative = 1},
    {WY_KEY(wy_job_keys, list, SECTION), "Runs a few jobs that are written out here.", WY_LIST_OF,
     .section = &wy_listed_job_section, .alternative = 1},
    {WY_KEY(wy_job_keys, mix, NUMBER),
     "Weights by number of jobs, for the user's traces and built-in profiles. A family's or a size's weight is split "
     "evenly over its runs. By default, the mix of `colocation`.",
     WY_MAP_OF, .max = 1e12, .replaces = true},
    {WY_KEY(wy_job_keys, week, SECTION), "How arrivals follow the local hour of the week; flat if unset.",
     .section = &wy_week_section},
    {WY_KEY(wy_job_keys, season, SECTION), "How arrivals follow the day of the year; flat if unset.",
     .section = &wy_season_section},
    {WY_KEY(wy_job_keys, pool, TEXT),
     "Ties the jobs to this pool. Otherwise each takes the first that fits, in the order of `fleet`."},
    {WY_KEY(wy_job_keys, pools, TEXT), "Ties the jobs of a trace, named as in `mix`, to a pool.", WY_MAP_OF},
    {WY_KEY(wy_job_keys, limit_factor, NUMBER),
     "[least, most]: a job without a limit gets its run time times a seeded, uniform draw from this range.", WY_LIST_OF,
     .min = 1, .max = 1000, .fallback = "[1, 3]"},
    {0},
};

const wy_section wy_job_section = {sizeof(wy_job_keys), keys};

const wy_term wy_demand_terms[] = {
    {"jobs.skipped", "records", "Records skipped", "Records of a log that could not be used."},
    {"jobs.skipped_by_reason.*", "records", "Skipped: *", "The same, for each reason."},
    {0},
};

static bool read_limit_factor(wy_items range, wy_scheduler_spec *scheduler, GError **error)
{
    if (range.count != 1 && (range.count != 2 || wy_item(range, double, 0) > wy_item(range, double, 1)))
        return wy_fail_at(error, range.node, "jobs.limit_factor is one factor or [least, most], such as [1, 3]");
    scheduler->least_limit_factor = wy_item(range, double, 0);
    scheduler->most_limit_factor = wy_item(range, double, range.count - 1);
    return true;
}

bool wy_site_read_jobs(wy_site *site, GError **error)
{
    const wy_job_keys *jobs = site->settings->jobs;
    if (!jobs && site->serving)
        return true;
    wy_result_declare(site->notes, wy_demand_terms);
    wy_result_set_count(site->notes, 0, "jobs.skipped");
    if (!jobs) {
        wy_result_mention(site->notes, "the scenario has no jobs, so the fleet idles");
        return true;
    }
    if (!wy_fleet_open_pools(&site->fleet))
        return wy_fail_at(
            error, jobs->node,
            "every pool serves requests, so none is left for jobs; add a pool to the fleet, or remove jobs");
    if (!read_limit_factor(jobs->limit_factor, &site->scheduler, error))
        return false;
    if (jobs->log && jobs->log->replay == WY_AS_RUN)
        site->scheduler.policy = &wy_as_run;
    if (jobs->log)
        site->demand = wy_logged_demand(site, jobs, error);
    else if (jobs->list.node)
        site->demand = wy_listed_demand(site, jobs, error);
    else if (!isnan(jobs->utilization) || !isnan(jobs->per_day))
        site->demand = wy_generated_demand(site, jobs, error);
    else
        return wy_fail_at(error, jobs->node,
                          "jobs does not say how many there are; set utilization, per_day, log or list");
    return site->demand;
}
