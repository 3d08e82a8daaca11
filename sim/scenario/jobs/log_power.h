/* Gives a job of a log its power: what the log measured, else its trace, else busy_w. All but a plain trace become a
 * scale on the job's placement, so that no job needs a trace of its own. */
#pragma once

#include "scheduler/job_power.h"
#include "sim/scenario/jobs/log_keys.h"

/* The names of the two levels, as jobs.csv has them in place of a trace's. */
#define WY_BUSY_LEVEL "busy_w"
#define WY_MEASURED_LEVEL "measured"

/* What the plays of one log share. */
typedef struct wy_log_power wy_log_power;

/* It lives as long as the site. */
wy_log_power *wy_log_power_new(wy_site *site);

/* One trace or level, as the jobs of one rule play it. Jobs point into it, so it must not move once a run has begun. */
typedef struct {
    int32_t trace;
    bool is_level;
    wy_job_power by[WY_POWER_SOURCES];
} wy_log_play;

/* These fill in `play`: the first for jobs that play a trace, the second for jobs that draw a constant level. `rule`
 * may be NULL, `pool` is as in a job, and `is_measured` says whether the log measured those jobs' power. The second
 * fails if unmeasured jobs have no busy_w to draw. */
bool wy_log_play_trace(wy_log_power *power, const wy_log_rule *rule, int32_t trace, int pool, bool is_measured,
                       wy_log_play *play, GError **error);
bool wy_log_play_level(wy_log_power *power, const wy_log_rule *rule, int pool, bool is_measured, wy_log_play *play,
                       GError **error);

/* Whether the rule, or any pool that a job with this `pool` may take, has a busy_w. */
bool wy_log_has_busy_w(const wy_fleet *fleet, const wy_log_rule *rule, int pool);

static inline bool wy_log_is_measured(wy_log_reading reading)
{
    return reading.node_w > 0 || reading.job_w > 0;
}

/* Sets the trace, power and reading of a job that has all its other fields. A measured job plays `level` instead if
 * scaling its trace would give it a power that no node has. */
void wy_log_play_apply(const wy_fleet *fleet, const wy_log_play *play, const wy_log_play *level, wy_log_reading reading,
                       wy_job *job);

/* Makes a job that comes from no log draw its pool's busy_w. Its pool must be set. Fails if that has no busy_w. */
bool wy_log_power_give_busy_w(wy_log_power *power, wy_job *job, GError **error);

/* Goes through the jobs, raises the ceiling of each pool to what they can draw there, drops the levels that none plays,
 * and warns of readings above a pool's rating. */
void wy_log_power_survey(wy_log_power *power, wy_job_source *jobs);
