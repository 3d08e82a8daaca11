#include "workloads/profiles/pretraining.h"

#include <math.h>
#include <string.h>

#include "core/random.h"

/* Fewer steps would repeat their jitter so soon that the spectrum had lines again. */
enum { FEWEST_JITTERED_STEPS = 100 };

/* Adds to each tick the share of it that lies in [from, to). */
static void cover(float *shares, wy_tick count, double from, double to)
{
    for (wy_tick tick = (wy_tick)from; tick < count && (double)tick < to; tick++)
        shares[tick] += (float)(fmin(to, (double)tick + 1) - fmax(from, (double)tick));
}

/* Sets each tick of the loop, which starts zeroed, to the share of it that computes. */
static void lay_steps(const wy_pretraining *shape, const char *name, int64_t steps, float *loop)
{
    g_autofree char *purpose = g_strconcat("jitter ", name, NULL);
    g_autoptr(gsl_rng) random = wy_random_new(shape->seed, purpose);
    g_autofree double *factors = g_new(double, steps);
    double sum = 0, start = 0;
    for (int64_t i = 0; i < steps; i++)
        sum += factors[i] = 1 + shape->jitter * (2 * gsl_rng_uniform(random) - 1);
    for (int64_t i = 0; i < steps; i++) {
        double length = (double)shape->step * (factors[i] * (double)steps / sum);
        cover(loop, steps * shape->step, start, start + shape->compute_share * length);
        start += length;
    }
}

wy_trace *wy_pretraining_trace(const wy_pretraining *shape, const char *name, int64_t gpus, const wy_hardware *hardware,
                               GError **error)
{
    int64_t steps = MAX(wy_steps(WY_HOUR, shape->step), shape->jitter > 0 ? FEWEST_JITTERED_STEPS : 1);
    wy_trace *trace = wy_trace_new(name, "pretraining", shape->startup + steps * shape->step, false, error);
    if (!trace)
        return NULL;
    trace->origin = WY_MODELED;
    trace->boundary = WY_GPU;
    trace->gpus = (int)gpus;
    trace->gpu_tdp_w = hardware->gpu_tdp_w;
    trace->loop_from = shape->startup;
    lay_steps(shape, name, steps, trace->power_w + shape->startup);
    double tdp_w = (double)gpus * hardware->gpu_tdp_w;
    for (wy_tick tick = 0; tick < trace->length; tick++) {
        double computes = fminf(trace->power_w[tick], 1);
        trace->power_w[tick] =
            (float)(tick < shape->startup ? (double)gpus * hardware->gpu_idle_w
                                          : tdp_w * (computes * shape->compute + (1 - computes) * shape->exchange));
    }
    return trace;
}

wy_trace *wy_pretraining_on(const wy_pretraining *shape, const wy_trace *recorded, const wy_hardware *hardware,
                            wy_pool_trace *pool_trace, GError **error)
{
    if (hardware->counts_cores)
        return wy_fail(
            error, "trace %s is of GPUs in pretraining, and a pool that may run it has none; tie its jobs to another",
            recorded->name);
    g_autoptr(wy_trace) trace = wy_pretraining_trace(shape, recorded->name, hardware->gpus, hardware, error);
    if (!trace)
        return NULL;
    *pool_trace = wy_pool_trace_of(trace, hardware);
    pool_trace->recorded = recorded;

    /* Idle GPUs that are lifted as busy ones are would not add up to an idle node, so the two get a series each. */
    if (!(trace->gpu_w = g_try_new(float, trace->length)))
        return wy_fail_system(error, "not enough memory for trace %s", trace->name);
    memcpy(trace->gpu_w, trace->power_w, (size_t)trace->length * sizeof *trace->gpu_w);
    trace->boundary = WY_GPU_CPU;
    for (wy_tick tick = 0; tick < shape->startup; tick++)
        trace->power_w[tick] = (float)((hardware->idle_w - pool_trace->base_w) / pool_trace->gain);
    wy_pool_trace_measure(pool_trace, hardware);
    return g_steal_pointer(&trace);
}
