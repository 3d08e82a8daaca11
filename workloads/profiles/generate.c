/* From a description to a trace: lay out the stretches, fit their times to the run's figures, and write the samples. */
#include "workloads/profiles/family.h"

#include <math.h>

#include "core/random.h"

/* An H100 reports the mean of the last second, so every edge is a ramp of that length. */
#define READING WY_SECOND

typedef struct {
    double ticks, node_w, cpu_w;
    bool waits;
    wy_tick from, to; /* once placed */
} stretch;

typedef struct {
    const wy_family *family;
    const wy_measured_run *run;
    gsl_rng *random;
    GArray *stretches;
} layout;

/* A factor within `share` of 1. */
static double random_factor(const layout *plan, double share)
{
    return 1 + share * (2 * gsl_rng_uniform(plan->random) - 1);
}

static void add_stretch(layout *plan, const wy_profile_part *part)
{
    const wy_family *family = plan->family;
    double cpu_w = isnan(family->cpu_w) ? 0 : family->cpu_w;
    double node_w = part->at_peak ? plan->run->peak_w / (1 + family->power_wander) : part->node_w;
    stretch next = {.cpu_w = isnan(part->cpu_w) ? cpu_w : part->cpu_w, .waits = part->waits};
    next.ticks = (double)part->time * random_factor(plan, family->time_wander);
    next.node_w = node_w * random_factor(plan, family->power_wander);
    g_array_append_val(plan->stretches, next);
}

// NOLINTNEXTLINE(misc-no-recursion): a phase plays only earlier ones
static void lay_out(layout *plan, wy_items parts, int64_t repeat)
{
    for (int64_t turn = 0; turn < repeat; turn++)
        for (size_t i = 0; i < parts.count; i++) {
            const wy_profile_part *part = wy_item(parts, wy_profile_part *, i);
            int64_t times = MAX(part->repeat, 1);
            if (part->phase)
                lay_out(plan, wy_family_phase(plan->family, part->phase)->parts, times);
            else
                while (times--)
                    add_stretch(plan, part);
        }
}

/* One factor on all working times and one on all waits meet the run's length and energy: two linear equations. */
static bool fit_times(layout *plan, GError **error)
{
    stretch *all = &g_array_index(plan->stretches, stretch, 0);
    struct {
        double ticks, energy;
    } sums[2] = {0};
    for (size_t i = 0; i < plan->stretches->len; i++) {
        sums[all[i].waits].ticks += all[i].ticks;
        sums[all[i].waits].energy += all[i].ticks * all[i].node_w;
    }
    const wy_measured_run *run = plan->run;
    if (sums[false].ticks == 0 || sums[true].ticks == 0)
        return wy_fail_at(error, run->node, "run %s cannot be fitted; give it stretches with and without waits",
                          run->job);
    double work_w = sums[false].energy / sums[false].ticks, wait_w = sums[true].energy / sums[true].ticks;
    /* Readings trail the power, so they miss half a ramp of its net rise, which counts in a run of seconds. */
    double rise_w = all[plan->stretches->len - 1].node_w - all[0].node_w;
    double mean_w = run->mean_w + rise_w * (READING - 1) / 2 / (double)run->time;
    if (mean_w <= wait_w || mean_w >= work_w)
        return wy_fail_at(error, run->node,
                          "run %s has a mean of %g W, but its phases wait at %.0f W and work at %.0f W; "
                          "correct their node_w",
                          run->job, run->mean_w, wait_w, work_w);

    double work_ticks = (double)run->time * (mean_w - wait_w) / (work_w - wait_w);
    double factors[2] = {work_ticks / sums[false].ticks, ((double)run->time - work_ticks) / sums[true].ticks};
    for (size_t i = 0; i < plan->stretches->len; i++)
        all[i].ticks *= factors[all[i].waits];
    return true;
}

/* The factor on the CPUs' power that leaves the GPUs their published mean. */
static double fit_cpus(const layout *plan)
{
    double energy = 0;
    for (size_t i = 0; i < plan->stretches->len; i++) {
        const stretch *each = &g_array_index(plan->stretches, stretch, i);
        energy += each->ticks * each->cpu_w;
    }
    const wy_measured_run *run = plan->run;
    return (run->mean_w - (double)plan->family->gpus * run->gpu_mean_w) * (double)run->time / energy;
}

/* Places the stretches on whole ticks. Rounding their running sum keeps the length. */
static void round_to_ticks(layout *plan)
{
    double elapsed = 0;
    wy_tick end = 0;
    for (size_t i = 0; i < plan->stretches->len; i++) {
        stretch *each = &g_array_index(plan->stretches, stretch, i);
        each->from = end;
        elapsed += each->ticks;
        each->to = end = llround(elapsed);
    }
}

/* Writes the power of `nodes` nodes, less `cpu_factor` times that of their CPUs. */
static void write_samples(const layout *plan, int nodes, double cpu_factor, float *samples)
{
    /* How far the coming readings trail the true power. Ramps that overlap add up. */
    float lag[READING] = {0}, before = 0;
    for (size_t i = 0; i < plan->stretches->len; i++) {
        const stretch *each = &g_array_index(plan->stretches, stretch, i);
        float level = (float)(nodes * (each->node_w - cpu_factor * each->cpu_w));
        float slope = i ? (level - before) / READING : 0;
        float *first = samples + each->from;
        wy_tick length = each->to - each->from;
        for (wy_tick tick = 0; tick < length; tick++)
            first[tick] = level;
        for (int tick = 0; tick < READING; tick++) {
            float behind = lag[tick] + slope * (float)(READING - 1 - tick);
            lag[tick] = 0;
            if (tick < length)
                first[tick] -= behind;
            else
                lag[tick - length] = behind;
        }
        before = level;
    }
}

wy_trace *wy_family_trace(const wy_family *family, const wy_run_group *group, const wy_measured_run *run,
                          const char *name, GError **error)
{
    g_autoptr(gsl_rng) random = wy_random_new(0, name);
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(stretch));
    layout plan = {family, run, random, stretches};
    lay_out(&plan, group->opening, 1);
    /* The first round ramps out of the opening, so the loop leaves it out if there is another. */
    int64_t looped = MAX(run->rounds - 1, 1);
    lay_out(&plan, group->round, run->rounds - looped);
    size_t loop_from = stretches->len;
    lay_out(&plan, group->round, looped);
    size_t loop_to = stretches->len;
    lay_out(&plan, group->closing, 1);
    if (!fit_times(&plan, error))
        return NULL;
    round_to_ticks(&plan);

    wy_trace *trace = wy_trace_new(name, family->source, run->time, !isnan(run->gpu_mean_w), error);
    if (!trace)
        return NULL;
    trace->origin = WY_MODELED;
    trace->nodes = (int)group->nodes;
    trace->gpus = (int)(group->nodes * family->gpus);
    trace->gpu_tdp_w = family->gpu_tdp_w;
    trace->rest_w = trace->nodes * family->cpu_w;
    trace->loop_from = g_array_index(stretches, stretch, loop_from).from;
    trace->loop_to = g_array_index(stretches, stretch, loop_to).from;
    write_samples(&plan, trace->nodes, 0, trace->power_w);
    if (trace->gpu_w)
        write_samples(&plan, trace->nodes, fit_cpus(&plan), trace->gpu_w);
    return trace;
}
