/* Jobs that are generated to meet `jobs.utilization` or `jobs.per_day`. */
#include <math.h>

#include "sim/scenario/jobs/jobs.h"
#include "workloads/jobs/generator.h"

typedef struct {
    wy_demand demand;
    wy_generator_spec spec;
    const wy_yaml *place; /* of the key that says how many jobs there are */
    wy_shape shape;
    wy_stairs gpus; /* in service, in the pools that the jobs may use */
} generated;

static wy_job_source *open_jobs(const wy_demand *demand, GError **error)
{
    const generated *self = (const generated *)demand;
    wy_job_source *source = wy_generator_new(&self->spec, error);
    return source ? source : wy_fail_under(error, self->place);
}

/* The mix alone decides how the demand falls on the pools, so a fleet with room can still have a pool without. */
static void warn_of_overloaded_pools(const wy_site *site, const wy_mix *mix, double expected_jobs)
{
    wy_tick length = site->period.length;
    for (int i = 0; i < (int)site->fleet.pool_count; i++) {
        const wy_pool *pool = &site->fleet.pools[i];
        double asked = expected_jobs * wy_mix_gpu_ticks(mix, &site->fleet, length, i);
        double offered = wy_stairs_mean(&pool->nodes, 0, length) * pool->hardware.gpus * (double)length;
        if (offered > 0 && asked > offered)
            wy_result_warn(site->notes,
                           "the jobs that are tied to pool %s ask for %.0f %% of it, so its queue grows and holds up "
                           "the others; lower their weights in jobs.mix",
                           pool->name, 100 * asked / offered);
    }
}

wy_demand *wy_generated_demand(wy_site *site, const wy_job_keys *jobs, GError **error)
{
    generated *self = wy_site_keep(site, g_new0(generated, 1), g_free);
    wy_mix mix;
    if (!wy_site_read_mix(site, jobs, &mix, error) ||
        !wy_site_read_shape(site, jobs->path, jobs->week, jobs->season, &self->shape, error))
        return NULL;
    for (size_t i = 0; jobs->mix.node && i < jobs->pools.count; i++)
        if (!wy_yaml_get(jobs->mix.node, wy_item_name(jobs->pools, i)))
            return wy_fail_at(error, wy_yaml_at(jobs->pools.node, i),
                              "jobs.pools ties %s, which is not in jobs.mix; spell it as there",
                              wy_item_name(jobs->pools, i));

    wy_tick length = site->period.length;
    bool by_day = isnan(jobs->utilization);
    self->gpus = wy_mix_usable_gpus(&mix, &site->fleet);
    wy_site_keep(site, &self->gpus, (GDestroyNotify)wy_stairs_clear);
    double expected_jobs = by_day ? jobs->per_day * (double)length / WY_DAY
                                  : jobs->utilization * wy_stairs_mean(&self->gpus, 0, length) * (double)length /
                                        wy_mix_gpu_ticks(&mix, &site->fleet, length, WY_ANY_POOL);
    if (jobs->pools.count)
        warn_of_overloaded_pools(site, &mix, expected_jobs);
    self->demand.open = open_jobs;
    self->place = wy_keys_place(jobs->node, by_day ? "per_day" : "utilization");
    self->spec = (wy_generator_spec){&site->period, &self->shape, by_day ? NULL : &self->gpus,
                                     expected_jobs, mix.kinds,    mix.weights,
                                     mix.count,     jobs->seed};
    return &self->demand;
}
