#include "sim/scenario/scheduling.h"

#include <math.h>

#include "sim/scenario/budget/windows.h"
#include "sim/scenario/hardware/limit_keys.h"

typedef struct wy_scheduler_keys {
    const wy_yaml *node;
    int policy, queues;
    int64_t backfill_depth;
    wy_budget_keys budget;
    wy_power_rule power_rule;
    wy_items power_steps;
    double lowest_cap_w;
} scheduler_keys;

static const char *const policy_names[] = {"fifo", "easy", "sjf", "conservative", NULL};
static const wy_policy *const policies[] = {&wy_fifo, &wy_easy, &wy_sjf, &wy_conservative};

static const wy_key keys[] = {
    {WY_KEY(scheduler_keys, policy, CHOICE),
     "fifo lets nothing pass the head of the queue; easy backfills around the head's reservation; sjf starts the "
     "shortest limit first; conservative backfills around a reservation for every job.",
     .choices = policy_names, .fallback = "fifo"},
    {WY_KEY(scheduler_keys, queues, CHOICE),
     "Whether a job that waits at the head holds up all later jobs, or only those for the pools that it waits for.",
     .choices = (const char *const[]){"one", "per-pool", NULL}, .fallback = "one"},
    {WY_KEY(scheduler_keys, backfill_depth, INTEGER),
     "How many jobs behind each tenant's first one a pass of easy or conservative looks at.", .unit = "jobs",
     .max = 100000, .fallback = "500"},
    {WY_INCLUDE(scheduler_keys, budget, wy_budget_key_table, "power_budget_kw", "power_windows", "power_at")},
    {WY_KEY(scheduler_keys, power_rule, CHOICE),
     "Whether a job counts against the budget with its trace's peak or its mean.",
     .choices = (const char *const[]){"peak", "mean", NULL}, .fallback = "peak"},
    {WY_KEY(scheduler_keys, power_steps, CHOICE),
     "How the budget is kept, tried in this order: hold delays starts, cap sets one cap for all jobs, and pause holds "
     "preemptible jobs at idle. Starts wait for what the others cannot shed.",
     WY_LIST_OF, .choices = (const char *const[]){"hold", "cap", "pause", NULL}, .fallback = "[hold]"},
    {WY_KEY(scheduler_keys, lowest_cap_w, NUMBER),
     "The lowest cap of a GPU that the step `cap` sets, in W; by default, half of the highest TDP.", .unit = "W",
     .min = 1, .max = 1e7},
    {0},
};

const wy_section wy_scheduler_section = {sizeof(scheduler_keys), keys};

bool wy_site_read_scheduler(wy_site *site, GError **error)
{
    const scheduler_keys *scheduler = site->settings->scheduler;
    site->scheduler = (wy_scheduler_spec){.period = &site->period,
                                          .fleet = &site->fleet,
                                          .policy = policies[scheduler->policy],
                                          .backfill_depth = (size_t)scheduler->backfill_depth,
                                          .queues_by_pool = scheduler->queues == 1,
                                          .power_rule = scheduler->power_rule,
                                          .seed = site->settings->seed,
                                          .step = MIN(site->settings->step, WY_MINUTE)};
    return wy_site_read_budget(site, &scheduler->budget, scheduler->node, error);
}

static bool read_steps(const wy_site *site, wy_items stated, wy_power_steps *steps, GError **error)
{
    for (size_t i = 0; i < stated.count; i++) {
        wy_power_step step = wy_item(stated, wy_power_step, i);
        if (wy_power_steps_find(steps, step) < steps->count)
            return wy_fail_at(error, stated.node, "scheduler.power_steps names a step twice; list each once");
        if (step != WY_HOLD && site->scheduler.policy == &wy_as_run)
            return wy_fail_at(error, stated.node,
                              "an as-run log keeps its own times, so its jobs are neither capped nor paused; remove "
                              "scheduler.power_steps, or set the log's replay to reschedule");
        steps->items[steps->count++] = step;
    }
    return true;
}

static bool read_lowest_cap(const wy_site *site, const scheduler_keys *stated, double *cap_w, GError **error)
{
    const wy_fleet *fleet = &site->fleet;
    const wy_yaml *place = wy_yaml_get(stated->node, isnan(stated->lowest_cap_w) ? "power_steps" : "lowest_cap_w");
    double tdp_w = 0;
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++)
        tdp_w = pool->is_closed || pool->hardware.counts_cores ? tdp_w : MAX(tdp_w, pool->hardware.gpu_tdp_w);
    if (tdp_w == 0)
        return wy_fail_at(error, place,
                          "no pool that takes jobs has GPUs to cap; remove cap from scheduler.power_steps");
    *cap_w = isnan(stated->lowest_cap_w) ? tdp_w / 2 : stated->lowest_cap_w;
    if (isnan(stated->lowest_cap_w))
        wy_result_warn(
            site->notes,
            "the cap may go down to half of the TDP, %g W, which is hypothetical; set scheduler.lowest_cap_w", *cap_w);
    for (size_t pool = 0; pool < fleet->pool_count; pool++)
        if (!fleet->pools[pool].is_closed && !wy_site_allow_cap(site, pool, *cap_w, place, error))
            return false;
    return true;
}

static void warn_of_idle_keys(const wy_site *site, const scheduler_keys *stated, const wy_power_steps *steps)
{
    bool caps = wy_power_steps_find(steps, WY_CAP) < steps->count,
         pauses = wy_power_steps_find(steps, WY_PAUSE) < steps->count;
    bool can_pause = false;
    for (size_t i = 0; i < site->scheduler.tenants.count; i++)
        can_pause |= site->scheduler.tenants.items[i].is_preemptible;
    if ((caps || pauses) && !(site->scheduler.budget && site->demand))
        wy_result_warn(site->notes, "scheduler.power_steps does nothing without %s",
                       site->demand ? "a budget; set power_budget_kw or power_windows" : "jobs");
    else if (pauses && !can_pause)
        wy_result_warn(site->notes, "the step pause does nothing, as no job is preemptible; set that key for a tenant");
    if (!caps && !isnan(stated->lowest_cap_w))
        wy_result_warn(site->notes, "scheduler.lowest_cap_w does nothing, as cap is not among scheduler.power_steps");
}

static void warn_of_as_run(const wy_site *site, const scheduler_keys *stated)
{
    bool has_policy = policies[stated->policy] != &wy_fifo;
    if (has_policy || stated->queues)
        wy_result_mention(site->notes,
                          "scheduler.%s does nothing, as an as-run log keeps its own starts; to try it, set the log's "
                          "replay to reschedule",
                          has_policy ? "policy" : "queues");
    for (const wy_pool *pool = site->fleet.pools; pool < site->fleet.pools + site->fleet.pool_count; pool++)
        if (pool->hardware.speed != 1 && !pool->is_closed)
            wy_result_warn(
                site->notes,
                "the speed of pool %s changes the length of jobs that keep their recorded starts; set it to 1 "
                "to replay the log as it ran, or set the log's replay to reschedule",
                pool->name);
}

/* Where the budget cannot bind, leaving the steps out keeps the bits of a run without one. */
static bool can_bind(const wy_site *site)
{
    const wy_stairs *budget = &site->scheduler.budget->held;
    double ceiling_kw = wy_fleet_highest_kw(&site->fleet, WY_CEILING_POWER, -site->period.warmup, site->period.length);
    for (size_t i = 0; i < budget->count; i++)
        if ((double)budget->stairs[i].amount < 1e6 * ceiling_kw * 1.001)
            return true;
    return false;
}

bool wy_site_read_power_steps(wy_site *site, GError **error)
{
    const scheduler_keys *stated = site->settings->scheduler;
    wy_power_steps steps = {0};
    if (!read_steps(site, stated->power_steps, &steps, error))
        return false;
    warn_of_idle_keys(site, stated, &steps);
    if (site->scheduler.policy == &wy_as_run)
        warn_of_as_run(site, stated);
    bool has_budget = site->scheduler.budget && site->demand;
    double lowest_cap_w = NAN;
    if (has_budget && wy_power_steps_find(&steps, WY_CAP) < steps.count &&
        !read_lowest_cap(site, stated, &lowest_cap_w, error))
        return false;
    if (has_budget && can_bind(site))
        site->scheduler.power_steps = steps;
    else
        lowest_cap_w = NAN;
    if (site->scheduler.power_steps.count > (wy_power_steps_find(&steps, WY_HOLD) < steps.count))
        wy_fleet_allow_overbooking(&site->fleet, false); /* a cap or a pause can take a job past its limit */
    wy_cap_levels *levels = wy_site_keep(site, g_new0(wy_cap_levels, 1), g_free);
    site->scheduler.cap_levels = wy_site_keep(site, levels, (GDestroyNotify)wy_cap_levels_clear);
    return wy_cap_levels_init(levels, &site->fleet, lowest_cap_w, site->scheduler.power_rule == WY_BY_MEAN,
                              site->threads, error) ||
           wy_fail_under(error, wy_keys_place(stated->node, "lowest_cap_w"));
}
