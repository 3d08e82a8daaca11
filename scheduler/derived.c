#include "scheduler/derived.h"

#include "workloads/limited_samples.h"

/* Writing TICKS_FOR_A_JOB ticks of a form with saves takes about as long as one job gains by playing it, so the form is
 * made once enough jobs have asked for it. All such forms together take at most about 200 MB. */
enum { TICKS_FOR_A_JOB = 64, MOST_SAVING_TICKS = 1 << 24 };

typedef struct wy_derived {
    wy_pool_trace played;
    const wy_checkpoint *checkpoint; /* NULL under a cap; otherwise the rest is set too */
    wy_tick interval;
    wy_trace with_saves;
} wy_derived;

wy_derived_traces wy_derived_traces_new(const wy_rules *rules)
{
    size_t forms = rules->levels->count;
    for (size_t i = 0; i < rules->tenants.count; i++)
        if (rules->tenants.items[i].checkpoint.every)
            forms = rules->levels->count + i + 1;
    size_t count = wy_derived_index(rules->fleet, 0, forms);
    return (wy_derived_traces){count, rules, g_new0(wy_derived *, count), g_new0(int64_t, count)};
}

void wy_derived_traces_clear(wy_derived_traces *traces)
{
    for (size_t i = 0; i < traces->count; i++) {
        if (traces->items[i])
            wy_pool_trace_clear(&traces->items[i]->played);
        g_free(traces->items[i]);
    }
    g_free(traces->items);
    g_free(traces->jobs);
}

static const wy_hardware *hardware_at(const wy_derived_traces *traces, size_t index)
{
    const wy_fleet *fleet = traces->rules->fleet;
    return &fleet->pools[index % fleet->pool_count].hardware;
}

const wy_pool_trace *wy_capped_trace(wy_derived_traces *traces, size_t pool_trace, size_t level, GError **error)
{
    const wy_rules *rules = traces->rules;
    wy_derived **item = &traces->items[wy_derived_index(rules->fleet, pool_trace, level)];
    if (*item)
        return &(*item)->played;
    g_autofree wy_derived *made = g_new0(wy_derived, 1);
    if (!wy_pool_trace_limit(&rules->fleet->pool_traces[pool_trace], hardware_at(traces, pool_trace),
                             rules->levels->cap_w[level], &made->played, error)) {
        wy_pool_trace_clear(&made->played);
        return NULL;
    }
    g_atomic_pointer_set(item, g_steal_pointer(&made));
    return &(*item)->played;
}

static void add_form_with_saves(wy_derived_traces *traces, size_t index, const wy_pool_trace *plain,
                                const wy_checkpoint *checkpoint, wy_tick interval)
{
    wy_tick saves = (plain->trace->length - 1) / interval;
    wy_tick length = wy_whole_ticks((double)plain->trace->length + (double)saves * (double)checkpoint->takes);
    if (++traces->jobs[index] < length / TICKS_FOR_A_JOB || traces->saving_ticks + length > MOST_SAVING_TICKS)
        return;
    traces->saving_ticks += length;
    wy_derived *made = g_new(wy_derived, 1);
    *made = (wy_derived){
        *plain, checkpoint, interval, {.boundary = WY_GPU_CPU, .length = length, .loop_to = length, .hold = 1}};
    made->played.trace = &made->with_saves;
    g_atomic_pointer_set(&traces->items[index], made);
}

uint16_t wy_form_with_saves(wy_derived_traces *traces, size_t pool_trace, int tenant, wy_tick interval)
{
    const wy_rules *rules = traces->rules;
    size_t form = rules->levels->count + (size_t)tenant, index = wy_derived_index(rules->fleet, pool_trace, form);
    if (!traces->items[index])
        add_form_with_saves(traces, index, &rules->fleet->pool_traces[pool_trace],
                            &rules->tenants.items[tenant].checkpoint, interval);
    return traces->items[index] && traces->items[index]->interval == interval ? (uint16_t)form : 0;
}

const wy_trace *wy_derived_trace(const wy_derived_traces *traces, size_t index)
{
    const wy_derived *item = g_atomic_pointer_get(&traces->items[index]);
    return item ? item->played.trace : NULL;
}

size_t wy_derived_size(const wy_derived_traces *traces, size_t index)
{
    const wy_derived *item = traces->items[index];
    return item->checkpoint ? 2 * (size_t)item->with_saves.length : wy_limited_size(&item->played);
}

/* Copies `samples` of the plain trace, with `saving` for the length of a save after each interval. */
static float *write_saves(const wy_derived *item, const wy_trace *plain, const float *samples, double saving,
                          float *memory)
{
    float *next = memory;
    for (wy_tick from = 0; from < plain->length; from += item->interval) {
        for (wy_tick tick = 0; from && tick < item->checkpoint->takes; tick++)
            *next++ = (float)saving;
        for (wy_tick tick = from; tick < MIN(from + item->interval, plain->length); tick++)
            *next++ = samples[wy_trace_sample_at(plain, tick)];
    }
    return memory;
}

wy_pool_trace wy_derived_write(const wy_derived_traces *traces, size_t index, float *memory)
{
    wy_derived *item = traces->items[index];
    wy_pool_trace played = item->played;
    const wy_hardware *hardware = hardware_at(traces, index);
    if (!item->checkpoint) {
        wy_limited_write(&played, hardware, memory);
        return played;
    }
    const wy_fleet *fleet = traces->rules->fleet;
    const wy_trace *plain = fleet->pool_traces[index % wy_pool_trace_count(fleet)].trace;
    double node_w = wy_checkpoint_node_w(item->checkpoint, hardware);
    played.samples = item->with_saves.power_w =
        write_saves(item, plain, played.samples, (node_w - played.base_w) / played.gain, memory);
    /* The GPUs keep the share of the node's power that they have in the trace. */
    double gpus_w = played.mean_w > 0 ? node_w * played.gpu_mean_w * hardware->gpus / played.mean_w : 0;
    if (wy_trace_gpu_w(plain))
        item->with_saves.gpu_w =
            write_saves(item, plain, wy_trace_gpu_w(plain), gpus_w / played.gpu_gain, memory + item->with_saves.length);
    wy_pool_trace_measure(&played, hardware);
    return played;
}
