/* What a job takes in a pool, in time and in power, by the site's settings alone. */
#pragma once

#include "scheduler/control/levels.h"
#include "scheduler/job_power.h"
#include "scheduler/tenant.h"

/* A job that could not start even this long after the period's end can never fit. A week holds every hour that a
 * recurring budget has. */
#define WY_REJECT_HORIZON WY_WEEK
/* The most that one job counts against the budget (100 GW), so that sums cannot overflow. */
#define WY_MOST_MILLIWATTS 1e14

/* Whether a job counts against the power budget at its trace's peak or at its mean. */
typedef enum { WY_BY_PEAK, WY_BY_MEAN } wy_power_rule;

/* The ways to keep a budget: delaying starts, capping all jobs, and pausing the preemptible ones. */
typedef enum { WY_HOLD, WY_CAP, WY_PAUSE, WY_POWER_STEPS } wy_power_step;

/* In the order in which they are tried. Holding is tried last if it is not among them. */
typedef struct {
    wy_power_step items[WY_POWER_STEPS];
    size_t count;
} wy_power_steps;

/* Where the step stands among them, or their count. */
size_t wy_power_steps_find(const wy_power_steps *steps, wy_power_step step);

/* What the last job of one pool trace counted against the budget. */
typedef struct {
    int64_t gpus;
    float scale;
    int tenant;
    int64_t milliwatts[];
} wy_counted_job;

typedef struct {
    const wy_fleet *fleet;
    wy_tenants tenants;
    const wy_cap_levels *levels;
    wy_power_rule power_rule;

    size_t start_level; /* of the cap that a start may count on */
    size_t pause_level; /* of the cap under which jobs are paused, if they still do not fit */
    /* Each has a bit for each tenant. */
    uint64_t pausable;                 /* its jobs are paused to keep the budget */
    uint64_t pauses_for_starts;        /* and a start may count on that */
    uint64_t victims[WY_MOST_TENANTS]; /* whose jobs this one's pre-empt */
    uint64_t preempted;                /* it is some tenant's victim */
    bool is_plain;                     /* a job takes its run time everywhere: there is no speed, cap or checkpoint */

    wy_counted_job **counted; /* private */
} wy_rules;

/* It borrows all but `steps`. */
wy_rules wy_rules_of(const wy_fleet *fleet, wy_tenants tenants, const wy_cap_levels *levels, wy_power_rule power_rule,
                     const wy_power_steps *steps);
void wy_rules_clear(wy_rules *rules);

/* The index of the job's pool trace. */
static inline size_t wy_job_pool_trace(const wy_rules *rules, const wy_job *job, int pool)
{
    return wy_pool_trace_index(rules->fleet, (size_t)job->trace, (size_t)pool);
}

/* The work that the job does in a tick, uncapped. */
static inline double wy_job_speed(const wy_rules *rules, const wy_job *job, int pool)
{
    return job->ignores_speed ? 1 : rules->fleet->pools[pool].hardware.speed;
}

/* The work at speed 1 in a tick of its run time, which is more than a tick if that time is already the pool's. */
static inline double wy_job_work_factor(const wy_job *job, const wy_hardware *hardware)
{
    return job->ignores_speed ? hardware->speed : 1;
}

/* Rounds a duration to whole ticks: at least one, and few enough to add to any time. */
static inline wy_tick wy_whole_ticks(double ticks)
{
    return (wy_tick)(CLAMP(ticks, 1, 1000.0 * WY_LONGEST) + 0.5);
}

/* The slow path of wy_save_interval(). */
wy_tick wy_optimal_interval(const wy_checkpoint *checkpoint, const wy_pool *pool, double nodes);

/* How long a job of so many nodes runs between saves in the pool; WY_NEVER if it never saves. */
static inline wy_tick wy_save_interval(const wy_checkpoint *checkpoint, const wy_pool *pool, double nodes)
{
    if (checkpoint->every == WY_OPTIMAL_INTERVAL)
        return wy_optimal_interval(checkpoint, pool, nodes);
    return checkpoint->every ? checkpoint->every : WY_NEVER;
}

/* What a node draws while a job of the tenant saves or restarts on it. */
double wy_checkpoint_node_w(const wy_checkpoint *checkpoint, const wy_hardware *hardware);

/* How long the job holds its GPUs if it runs to its limit, saves and any restart included, and is slowed by the lowest
 * cap that its start counts on. `saved_work` is what it has behind it. */
wy_tick wy_job_span(const wy_rules *rules, const wy_job *job, int pool, int64_t gpus, double saved_work);

/* The slow path of wy_job_milliwatts(). */
const int64_t *wy_count_job(const wy_rules *rules, const wy_job *job, int pool, int64_t gpus, float scale);

/* What the job counts against the budget, above idle, at each level of the cap. It is valid until the next call. The
 * jobs of one trace are mostly alike, so the last one's amounts are kept. */
static inline const int64_t *wy_job_milliwatts(const wy_rules *rules, const wy_job *job, int pool, int64_t gpus)
{
    const wy_counted_job *last = rules->counted[wy_job_pool_trace(rules, job, pool)];
    float scale = (float)wy_job_scale(rules->fleet, job, pool);
    return last && last->gpus == gpus && last->scale == scale && last->tenant == job->tenant
               ? last->milliwatts
               : wy_count_job(rules, job, pool, gpus, scale);
}
