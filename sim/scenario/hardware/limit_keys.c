#include "sim/scenario/hardware/limit_keys.h"

#include <math.h>

#include "core/memory.h"
#include "workloads/limited_samples.h"

typedef struct wy_limit_keys {
    const wy_yaml *node;
    double cap_w, floor_w, exponent;
} limit_keys;

#define USUAL_EXPONENT 1.7

const wy_section wy_limit_section = {
    sizeof(limit_keys),
    (const wy_key[]){
        {WY_KEY(limit_keys, cap_w, NUMBER), "No GPU draws more. Where it would, its work slows down.", .unit = "W",
         .min = 1, .max = 1e7},
        {WY_KEY(limit_keys, floor_w, NUMBER), "No busy GPU draws less, also while its job starts or saves.",
         .unit = "W", .max = 1e7},
        {WY_KEY(limit_keys, exponent, NUMBER),
         "Of the speed under a cap, the power budget's too: higher loses less. Published sweeps give 1.1 to 2.2.",
         .min = 1, .max = 10, .fallback = G_STRINGIFY(USUAL_EXPONENT)},
        {0},
    }};

const wy_term wy_limit_terms[] = {
    {"gpu_limits.by_pool.*.cap_w", "W", "GPU cap in *", "The pool's own cap."},
    {"gpu_limits.by_pool.*.floor_w", "W", "GPU floor in *", "The pool's floor."},
    {"gpu_limits.by_pool.*.exponent", "1", "Exponent in *", "Of the speed under a cap, on which the result rests."},
    {"gpu_limits.rests_on", "", "Speed under a cap", "What the result assumes of it."},
    {0},
};

static bool check_cap(const wy_hardware *hardware, const char *pool, double cap_w, const wy_yaml *place, GError **error)
{
    return !(cap_w < wy_lowest_cap_w(hardware)) ||
           wy_fail_at(error, place,
                      "a cap of %g W leaves the GPUs of pool %s, which idle at %g W, next to no speed; it is for one "
                      "GPU, in W, so give at least %.0f",
                      cap_w, pool, hardware->gpu_idle_w, ceil(wy_lowest_cap_w(hardware)));
}

bool wy_read_limits(const limit_keys *stated, const wy_yaml *pool, wy_hardware *hardware, GError **error)
{
    hardware->limits = stated ? (wy_gpu_limits){stated->cap_w, stated->floor_w, stated->exponent}
                              : (wy_gpu_limits){NAN, NAN, USUAL_EXPONENT};
    if (hardware->gpu_idle_w >= hardware->gpu_tdp_w)
        return wy_fail_at(error, wy_keys_place(pool, "gpu_idle_w"),
                          "a GPU of pool %s idles at %g W, and has a TDP of %g W; both are for one GPU, in W",
                          pool->key, hardware->gpu_idle_w, hardware->gpu_tdp_w);
    if (!stated)
        return true;
    if (hardware->counts_cores)
        return wy_fail_at(error, stated->node, "pool %s has no GPUs to limit; remove its gpu_limits", pool->key);
    double most_w = fmin(stated->cap_w, hardware->gpu_tdp_w);
    if (stated->floor_w > most_w)
        return wy_fail_at(error, wy_keys_place(stated->node, "floor_w"),
                          "the floor of %g W is above the %s of %g W; it is for one GPU, so lower it", stated->floor_w,
                          most_w == stated->cap_w ? "cap" : "TDP", most_w);
    return check_cap(hardware, pool->key, stated->cap_w, wy_keys_place(stated->node, "cap_w"), error);
}

bool wy_check_gpu_part(const wy_pool_trace *pool_trace, const char *pool, const wy_yaml *place, GError **error)
{
    const wy_trace *trace = pool_trace->recorded;
    if (wy_can_limit(pool_trace))
        return true;
    if (trace->is_level)
        return wy_fail_at(
            error, place,
            "a cap or floor in pool %s needs the GPUs' power in each tick, which jobs that draw busy_w or a "
            "measured mean lack; give them a trace, with jobs.log.trace",
            pool);
    if (trace->keeps_pace)
        return wy_fail_at(error, place,
                          "a cap or floor in pool %s needs the GPUs' part of %s; give its curve a cpu_w, or traces "
                          "with gpu_power",
                          pool, trace->workload);
    return wy_fail_at(error, place,
                      "a cap or floor in pool %s needs the GPUs' part of trace %s; name its column with "
                      "traces.%s.gpu_power, or set `boundary: gpu` there if it covers only GPUs",
                      pool, trace->name, trace->name);
}

static bool check_traces(const wy_site *site, size_t pool, const wy_yaml *place, GError **error)
{
    const wy_fleet *fleet = &site->fleet;
    if (fleet->pools[pool].scales_traces)
        wy_result_warn(site->notes,
                       "in pool %s a cap or floor acts on each trace before a rule's power_scale or a job's measured "
                       "mean scales it, so such jobs may pass the limit or be slowed below it",
                       fleet->pools[pool].name);
    for (size_t i = 0; i < fleet->trace_count; i++) {
        const wy_pool_trace *pool_trace = &fleet->pool_traces[wy_pool_trace_index(fleet, i, pool)];
        const wy_trace *trace = pool_trace->recorded;
        if (trace && !wy_check_gpu_part(pool_trace, fleet->pools[pool].name, place, error))
            return false;
        if (trace && !wy_trace_gpu_w(trace))
            wy_result_warn(site->notes,
                           "the GPUs' part of %s was not measured, so a cap or floor takes it to be all but a steady "
                           "%g W",
                           trace->workload, trace->rest_w);
    }
    return true;
}

bool wy_site_allow_cap(const wy_site *site, size_t pool, double cap_w, const wy_yaml *place, GError **error)
{
    const wy_hardware *hardware = &site->fleet.pools[pool].hardware;
    const char *name = site->fleet.pools[pool].name;
    if (hardware->counts_cores)
        return true;
    if (!check_cap(hardware, name, cap_w, place, error) || !check_traces(site, pool, place, error))
        return false;
    wy_result_declare(site->notes, wy_limit_terms);
    wy_result_set(site->notes, hardware->limits.exponent, "gpu_limits.by_pool.%s.exponent", name);
    wy_result_set_text(site->notes, "an exponent that runs from 1.1 to 2.2 between published sweeps",
                       "gpu_limits.rests_on");
    wy_result_warn(site->notes,
                   "the speed under a cap in pool %s rests on an exponent of %g, and published sweeps give 1.1 to 2.2; "
                   "try both ends with fleet.%s.gpu_limits.exponent",
                   name, hardware->limits.exponent, name);
    if (!wy_yaml_get(wy_yaml_at(site->settings->fleet.node, pool), "gpu_idle_w"))
        wy_result_warn(
            site->notes,
            "under a cap, the GPUs of pool %s are taken to idle at a hypothetical %g W; state its gpu_idle_w", name,
            hardware->gpu_idle_w);
    return true;
}

/* Of limits that were likely meant for a whole node or as a share, and of a cap that the jobs' starts cannot follow. */
static void warn_of_limits(const wy_site *site, const wy_pool *pool)
{
    const wy_hardware *hardware = &pool->hardware;
    double cap_w = hardware->limits.cap_w, floor_w = hardware->limits.floor_w;
    if (cap_w >= 2 * hardware->gpu_tdp_w)
        wy_result_warn(site->notes, "the cap of %g W in pool %s is far above the TDP of %g W; it is for one GPU, in W",
                       cap_w, pool->name, hardware->gpu_tdp_w);
    if (floor_w > 0 && floor_w < hardware->gpu_idle_w)
        wy_result_warn(site->notes, "the floor of %g W in pool %s is below an idle GPU's %g W; it is for one GPU, in W",
                       floor_w, pool->name, hardware->gpu_idle_w);
    if (cap_w > 0 && site->scheduler.policy == &wy_as_run)
        wy_result_warn(site->notes,
                       "the cap in pool %s lengthens jobs that keep their recorded starts, so they may overlap on more "
                       "nodes than it has; set the log's replay to reschedule",
                       pool->name);
}

/* Returns the memory of its samples, if it needs any. */
static float *limit_trace(wy_pool_trace *pool_trace, const wy_hardware *hardware, GError **error)
{
    if (!pool_trace->trace || !wy_pool_trace_limit(pool_trace, hardware, INFINITY, pool_trace, error) ||
        !pool_trace->limited)
        return NULL;
    float *samples = wy_large_new(wy_limited_size(pool_trace), sizeof *samples);
    if (!samples)
        return wy_fail_system(error, "not enough memory for trace %s under its limits", pool_trace->trace->name);
    wy_limited_write(pool_trace, hardware, samples);
    return samples;
}

static bool limit_pool(wy_site *site, size_t pool, const wy_yaml *place, GError **error)
{
    wy_fleet *fleet = &site->fleet;
    const wy_hardware *hardware = &fleet->pools[pool].hardware;
    double cap_w = hardware->limits.cap_w, floor_w = hardware->limits.floor_w;
    if (!(cap_w > 0 ? wy_site_allow_cap(site, pool, cap_w, place, error) : check_traces(site, pool, place, error)))
        return false;
    warn_of_limits(site, &fleet->pools[pool]);
    wy_result_declare(site->notes, wy_limit_terms);
    if (cap_w > 0)
        wy_result_set(site->notes, cap_w, "gpu_limits.by_pool.%s.cap_w", fleet->pools[pool].name);
    if (floor_w > 0)
        wy_result_set(site->notes, floor_w, "gpu_limits.by_pool.%s.floor_w", fleet->pools[pool].name);

    g_autofree GError **errors = g_new0(GError *, fleet->trace_count);
    g_autofree float **samples = g_new0(float *, fleet->trace_count);
#pragma omp parallel for num_threads(site->threads) schedule(dynamic)
    for (size_t i = 0; i < fleet->trace_count; i++)
        samples[i] = limit_trace(&fleet->pool_traces[wy_pool_trace_index(fleet, i, pool)], hardware, &errors[i]);
    bool has_failed = false;
    for (size_t i = 0; i < fleet->trace_count; i++) {
        wy_site_keep(site, samples[i], g_free);
        if (errors[i])
            g_propagate_error(has_failed ? NULL : error, errors[i]);
        has_failed |= errors[i] != NULL;
    }
    return !has_failed || wy_fail_under(error, place);
}

bool wy_site_limit_pool_traces(wy_site *site, GError **error)
{
    for (size_t pool = 0; pool < site->fleet.pool_count; pool++) {
        const wy_gpu_limits *limits = &site->fleet.pools[pool].hardware.limits;
        if ((limits->cap_w > 0 || limits->floor_w > 0) &&
            !limit_pool(site, pool, wy_yaml_get(wy_yaml_at(site->settings->fleet.node, pool), "gpu_limits"), error))
            return false;
    }
    return true;
}
