/* Jobs that are generated to meet `jobs.utilization` or `jobs.per_day`. */
#include <math.h>

#include "sim/scenario/jobs/demand.h"
#include "workloads/jobs/generator.h"

typedef struct {
    wy_demand demand;
    wy_mix mix;
    wy_shape shape;
    wy_stairs gpus; /* in service, in the pools that the jobs may use */
    double expected_jobs;
} generated;

static wy_job_source *open_jobs(const wy_demand *demand, const wy_site *site, GError **error)
{
    const generated *self = (const generated *)demand;
    const wy_job_keys *jobs = site->settings->jobs;
    wy_generator_spec spec = {&site->period,       &self->shape,        isnan(jobs->utilization) ? NULL : &self->gpus,
                              self->expected_jobs, self->mix.kinds,     self->mix.weights,
                              self->mix.count,     site->settings->seed};
    wy_job_source *source = wy_generator_new(&spec, error);
    return source ? source
                  : wy_fail_under(error, wy_keys_place(jobs->node, spec.fleet_size ? "utilization" : "per_day"));
}

static void free_demand(wy_demand *demand)
{
    wy_stairs_clear(&((generated *)demand)->gpus);
    g_free(demand);
}

static wy_stairs usable_gpus(const wy_fleet *fleet, const wy_mix *mix)
{
    g_autoptr(GArray) changes = wy_changes_new();
    for (size_t pool = 0; pool < fleet->pool_count; pool++) {
        bool is_usable = false;
        for (size_t i = 0; i < mix->count; i++)
            is_usable = is_usable || mix->kinds[i].pool == WY_ANY_POOL || mix->kinds[i].pool == (int)pool;
        if (is_usable && !fleet->pools[pool].is_closed)
            wy_changes_add_stairs(changes, &fleet->pools[pool].nodes, fleet->pools[pool].hardware.gpus);
    }
    return wy_stairs_new(0, changes);
}

/* Of the pools that take jobs. */
static double gpus_a_node(const wy_site *site)
{
    double nodes = 0, gpus = 0;
    for (const wy_pool *pool = site->fleet.pools; pool < site->fleet.pools + site->fleet.pool_count; pool++) {
        double own = pool->is_closed ? 0 : wy_stairs_mean(&pool->nodes, 0, site->period.length);
        nodes += own;
        gpus += own * pool->hardware.gpus;
    }
    return nodes > 0 ? gpus / nodes : 1;
}

/* What the mean job asks of the kinds that are tied to `pool`, or of all for WY_ANY_POOL. */
static double gpu_ticks_a_job(const wy_site *site, const wy_mix *mix, int pool)
{
    double mean_node_gpus = gpus_a_node(site);
    double sum = 0;
    for (size_t i = 0; i < mix->count; i++) {
        const wy_job *kind = &mix->kinds[i];
        double node_gpus = kind->pool == WY_ANY_POOL ? mean_node_gpus : site->fleet.pools[kind->pool].hardware.gpus;
        if (pool == WY_ANY_POOL || pool == kind->pool)
            sum += mix->weights[i] * kind->size * (kind->size_in_gpus ? 1 : node_gpus) * (double)kind->runtime;
    }
    return sum;
}

/* The mix alone decides how the demand falls on the pools, so a fleet with room can still have a pool without. */
static void warn_of_overloaded_pools(const generated *self, const wy_site *site)
{
    wy_tick length = site->period.length;
    for (int i = 0; site->settings->jobs->pools.count && i < (int)site->fleet.pool_count; i++) {
        const wy_pool *pool = &site->fleet.pools[i];
        double asked = self->expected_jobs * gpu_ticks_a_job(site, &self->mix, i);
        double offered = wy_stairs_mean(&pool->nodes, 0, length) * pool->hardware.gpus * (double)length;
        if (offered > 0 && asked > offered)
            wy_result_warn(site->notes,
                           "the jobs that are tied to pool %s ask for %.0f %% of it, so its queue grows and holds up "
                           "the others; lower their weights in jobs.mix",
                           pool->name, 100 * asked / offered);
    }
}

wy_demand *wy_generated_demand(wy_site *site, GError **error)
{
    const wy_job_keys *jobs = site->settings->jobs;
    generated *self = g_new0(generated, 1);
    self->demand = (wy_demand){open_jobs, free_demand};
    g_autoptr(wy_demand) demand = &self->demand;
    if (!wy_site_read_mix(site, &self->mix, error) ||
        !wy_site_read_shape(site, "jobs", jobs->week, jobs->season, &self->shape, error))
        return NULL;
    for (size_t i = 0; jobs->mix.node && i < jobs->pools.count; i++)
        if (!wy_yaml_get(jobs->mix.node, wy_item_name(jobs->pools, i)))
            return wy_fail_at(error, wy_yaml_at(jobs->pools.node, i),
                              "jobs.pools ties %s, which is not in jobs.mix; spell it as there",
                              wy_item_name(jobs->pools, i));

    wy_tick length = site->period.length;
    self->gpus = usable_gpus(&site->fleet, &self->mix);
    if (isnan(jobs->utilization))
        self->expected_jobs = jobs->per_day * (double)length / WY_DAY;
    else
        self->expected_jobs = jobs->utilization * wy_stairs_mean(&self->gpus, 0, length) * (double)length /
                              gpu_ticks_a_job(site, &self->mix, WY_ANY_POOL);
    warn_of_overloaded_pools(self, site);
    return g_steal_pointer(&demand);
}
