#include "sim/scenario/jobs/tenant_keys.h"

#include <math.h>

#include "sim/scenario/budget/signal_keys.h"
#include "sim/scenario/jobs/log_keys.h"

typedef struct wy_checkpoint_keys {
    const wy_yaml *node;
    wy_tick every, takes, restart;
    double node_w;
} checkpoint_keys;

typedef struct wy_defer_keys {
    const wy_yaml *node;
    const wy_readings_keys *signal;
    wy_tick up_to;
} defer_keys;

const wy_section wy_checkpoint_section = {
    sizeof(checkpoint_keys),
    (const wy_key[]){
        {WY_KEY(checkpoint_keys, every, DURATION),
         "A job saves after each such time of running, unless it ends there. `optimal` is Young and Daly's interval "
         "for "
         "its size. Without it, a stop loses all its work.",
         .min = 1, .max = WY_LONGEST, .choices = (const char *const[]){"optimal", NULL}},
        {WY_KEY(checkpoint_keys, takes, DURATION), "How long a save takes.", .fallback = "0s"},
        {WY_KEY(checkpoint_keys, restart, DURATION), "How long each attempt after the first takes to begin.",
         .fallback = "0s"},
        {WY_KEY(checkpoint_keys, node_w, NUMBER),
         "The power of a node while its job saves or restarts, in W; by default, idle.", .unit = "W", .max = 1e7},
        {0},
    }};

const wy_section wy_defer_section = {
    sizeof(defer_keys), (const wy_key[]){
                            {WY_KEY(defer_keys, signal, SECTION), "What to keep low: `prices`, `emissions`, or a file.",
                             .section = &wy_signal_section, .required = true},
                            {WY_KEY(defer_keys, up_to, DURATION), "The longest that a job is held back.",
                             .max = 31 * WY_DAY, .required = true},
                            {0},
                        }};

static bool read_limit_factor(const wy_job_keys *jobs, wy_tenant *tenant, GError **error)
{
    wy_items range = jobs->limit_factor;
    if (range.count != 1 && (range.count != 2 || wy_item(range, double, 0) > wy_item(range, double, 1)))
        return wy_fail_at(error, range.node, "%s.limit_factor is one factor or [least, most], such as [1, 3]",
                          jobs->path);
    tenant->least_limit_factor = wy_item(range, double, 0);
    tenant->most_limit_factor = wy_item(range, double, range.count - 1);
    return true;
}

static bool read_checkpoint(wy_site *site, const wy_job_keys *jobs, wy_checkpoint *checkpoint, GError **error)
{
    const checkpoint_keys *stated = jobs->checkpoint;
    *checkpoint = (wy_checkpoint){.node_w = NAN};
    if (!stated)
        return true;
    if (stated->every == WY_UNSET && (stated->takes || !stated->restart))
        return wy_fail_at(error, stated->node,
                          "%s.checkpoint does not say how often jobs save; set every, to a duration or optimal",
                          jobs->path);
    *checkpoint = (wy_checkpoint){stated->every == WY_DURATION_WORD ? WY_OPTIMAL_INTERVAL : MAX(stated->every, 0),
                                  stated->takes, stated->restart, stated->node_w};
    bool has_failures = false;
    for (wy_pool *pool = site->fleet.pools; pool < site->fleet.pools + site->fleet.pool_count; pool++) {
        has_failures |= pool->failures != NULL;
        if (!(stated->node_w > 0) || pool->is_closed || (jobs->pool && !g_str_equal(jobs->pool, pool->name)))
            continue;
        pool->ceiling_w = MAX(pool->ceiling_w, wy_checkpoint_node_w(checkpoint, &pool->hardware));
        if (stated->node_w > pool->hardware.rated_w)
            wy_result_warn(site->notes,
                           "%s.checkpoint.node_w is %g W, above the rating of a node of pool %s; it is for one node",
                           jobs->path, stated->node_w, pool->name);
    }
    if (checkpoint->every == WY_OPTIMAL_INTERVAL && (!has_failures || !stated->takes))
        return wy_fail_at(
            error, wy_keys_place(stated->node, "every"),
            "the optimal interval comes from the time of a save and the rate of failures; %s, or state the interval",
            has_failures ? "set checkpoint.takes" : "give a pool `failures`");
    return true;
}

static bool read_deferral(const wy_site *site, const wy_job_keys *jobs, wy_tenant *tenant, GError **error)
{
    if (!jobs->defer)
        return true;
    g_autofree char *name = g_strconcat(jobs->path, ".defer.signal", NULL);
    wy_deferral deferral = {wy_site_read_signal(site, jobs->defer->signal, name, error), jobs->defer->up_to,
                            &site->fleet};
    tenant->deferral = wy_site_keep(site, g_memdup2(&deferral, sizeof deferral), g_free);
    wy_result_warn(site->notes, "%s.defer assumes a perfect forecast of its signal, so what it saves is an upper bound",
                   jobs->path);
    return deferral.signal;
}

static bool check_as_run(const wy_job_keys *jobs, GError **error)
{
    const char *key = jobs->priority                 ? "priority"
                      : jobs->preemptible            ? "preemptible"
                      : jobs->quota_gpus != WY_UNSET ? "quota_gpus"
                      : jobs->checkpoint             ? "checkpoint"
                      : jobs->defer                  ? "defer"
                                                     : NULL;
    return !key || wy_fail_at(error, wy_keys_place(jobs->node, key),
                              "an as-run log already holds its starts and stops; remove %s.%s, or let its jobs be "
                              "scheduled again by leaving out %s.log.replay",
                              jobs->path, key, jobs->path);
}

bool wy_site_read_tenant(wy_site *site, const wy_job_keys *jobs, wy_tenant *tenant, GError **error)
{
    tenant->priority = jobs->priority;
    tenant->quota_gpus = jobs->quota_gpus;
    tenant->is_preemptible = jobs->preemptible;
    return (!jobs->log || jobs->log->replay != WY_AS_RUN || check_as_run(jobs, error)) &&
           read_limit_factor(jobs, tenant, error) && read_checkpoint(site, jobs, &tenant->checkpoint, error) &&
           read_deferral(site, jobs, tenant, error);
}

/* The saves that a job of so many nodes makes in the pool within `ticks`. */
static double saves_within(const wy_checkpoint *checkpoint, const wy_pool *pool, double nodes, double ticks)
{
    return ticks / (double)(wy_save_interval(checkpoint, pool, nodes) + checkpoint->takes);
}

bool wy_site_check_saves(const wy_site *site, const wy_job_keys *jobs, const wy_tenant *tenant, const wy_demand *demand,
                         GError **error)
{
    const wy_fleet *fleet = &site->fleet;
    double span = (double)(site->period.warmup + site->period.length), saves = 0, most = 0;
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++) {
        double gpus = (double)wy_stairs_most(&pool->nodes, -WY_NEVER, site->period.length) * pool->hardware.gpus;
        saves += gpus * saves_within(&tenant->checkpoint, pool, 1.0 / pool->hardware.gpus, span);
        most = MAX(most, saves_within(&tenant->checkpoint, pool, MAX(gpus, 1) / pool->hardware.gpus, span));
    }
    if (saves <= WY_MOST_SAVES && most <= WY_MOST_SAVES_OF_A_JOB) /* even with a job on each GPU, or one on all */
        return true;

    g_autoptr(wy_job_source) source = demand->open(demand, error);
    wy_job batch[128];
    saves = most = 0;
    for (size_t count; source && saves <= WY_MOST_SAVES && (count = source->read(source, batch, G_N_ELEMENTS(batch)));)
        for (const wy_job *job = batch; job < batch + count; job++) {
            const wy_pool *pool = &fleet->pools[__builtin_ctzll(wy_fleet_pools_for(fleet, job->pool))];
            double nodes = (double)wy_job_gpus_on(job, &pool->hardware) / pool->hardware.gpus;
            double own =
                saves_within(&tenant->checkpoint, pool, nodes, MIN((double)job->runtime / pool->hardware.speed, span));
            saves += own;
            most = MAX(most, own);
        }
    if (saves > WY_MOST_SAVES || most > WY_MOST_SAVES_OF_A_JOB)
        return wy_fail_at(error, wy_keys_place(jobs->checkpoint->node, "every"),
                          "the jobs would save more than %.0e times, or one of them %.0e times, which is the limit; "
                          "lengthen %s.checkpoint.every",
                          WY_MOST_SAVES, WY_MOST_SAVES_OF_A_JOB, jobs->path);
    return source;
}
