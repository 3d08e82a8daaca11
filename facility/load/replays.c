#include "facility/load/replays.h"

typedef struct wy_replay_state {
    GMutex preparing; /* guards the rest, but `is_ready` may be read atomically without it */
    bool is_done;
    int is_ready;
} state;

void wy_replays_init(wy_replays *replays, const wy_fleet *fleet, const wy_derived_traces *derived, bool by_tick)
{
    size_t count = derived ? derived->count : wy_pool_trace_count(fleet);
    *replays = (wy_replays){count,   g_new0(wy_sums, count), by_tick ? g_new0(wy_samples, count + 1) : NULL, fleet,
                            derived, g_new0(state, count)};
    for (size_t i = 0; i < count; i++)
        g_mutex_init(&replays->states[i].preparing);
    wy_arena_init(&replays->tables);
}

void wy_replays_clear(wy_replays *replays)
{
    for (size_t i = 0; i < replays->count; i++) {
        wy_sums_clear(&replays->sums[i]);
        g_mutex_clear(&replays->states[i].preparing);
    }
    g_free(replays->sums);
    g_free(replays->samples);
    g_free(replays->states);
    wy_arena_clear(&replays->tables);
}

static bool is_derived(const wy_replays *replays, size_t index)
{
    return index >= wy_pool_trace_count(replays->fleet);
}

static bool prepare(wy_replays *replays, size_t index, const wy_trace *trace)
{
    size_t sums = wy_sums_size(trace),
           derived = is_derived(replays, index) ? wy_derived_size(replays->derived, index) : 0;
    size_t samples = replays->samples ? wy_samples_size(trace) : 0;
    float *minutes = wy_arena_take(&replays->tables, (sums + derived) * sizeof(float) + samples * sizeof(int16_t));
    if (!minutes)
        return false;
    wy_pool_trace played = is_derived(replays, index) ? wy_derived_write(replays->derived, index, minutes + sums)
                                                      : replays->fleet->pool_traces[index];
    double idle_w = replays->fleet->pools[index % replays->fleet->pool_count].hardware.idle_w;
    if (samples)
        wy_samples_init(&replays->samples[index], &played, idle_w, (int16_t *)(minutes + sums + derived));
    return wy_sums_init(&replays->sums[index], &played, minutes);
}

/* NULL for a form that nothing has asked for. */
static const wy_trace *trace_at(const wy_replays *replays, size_t index)
{
    return is_derived(replays, index) ? wy_derived_trace(replays->derived, index)
                                      : replays->fleet->pool_traces[index].trace;
}

static bool is_wanted(const wy_replays *replays, size_t index)
{
    return trace_at(replays, index) && !g_atomic_int_get(&replays->states[index].is_ready);
}

/* The caller holds `preparing`, which this gives back. */
static bool prepare_once(wy_replays *replays, size_t index)
{
    state *own = &replays->states[index];
    if (!own->is_done)
        g_atomic_int_set(&own->is_ready, prepare(replays, index, trace_at(replays, index)));
    own->is_done = true;
    bool is_ready = own->is_ready;
    g_mutex_unlock(&own->preparing);
    return is_ready;
}

/* Leaves out those that another thread is at. */
static void prepare_free_ones(wy_replays *replays, size_t first)
{
    for (size_t i = first; i < replays->count; i++)
        if (is_wanted(replays, i) && g_mutex_trylock(&replays->states[i].preparing) && !prepare_once(replays, i))
            return;
}

bool wy_replays_prepare(wy_replays *replays)
{
    for (size_t i = 0; i < replays->count; i++) {
        if (!is_wanted(replays, i))
            continue;
        if (!g_mutex_trylock(&replays->states[i].preparing)) {
            prepare_free_ones(replays, i + 1);
            g_mutex_lock(&replays->states[i].preparing);
        }
        if (!prepare_once(replays, i))
            return false;
    }
    return true;
}
