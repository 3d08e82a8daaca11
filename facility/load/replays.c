#include "facility/load/replays.h"

#include "core/memory.h"

static size_t table_bytes(const wy_replays *replays, const wy_trace *trace)
{
    return trace
               ? wy_sums_size(trace) * sizeof(float) + (replays->samples ? wy_samples_size(trace) * sizeof(int16_t) : 0)
               : 0;
}

bool wy_replays_init(wy_replays *replays, const wy_fleet *fleet, const wy_capped_traces *capped, bool by_tick)
{
    size_t plain = wy_pool_trace_count(fleet), count = plain * (capped ? capped->levels->count : 1);
    *replays = (wy_replays){count,
                            g_new0(wy_sums, count),
                            by_tick ? g_new0(wy_samples, count + 1) : NULL,
                            fleet,
                            capped,
                            .offsets = g_new0(size_t, plain + 1),
                            .capped_tables = g_new0(void *, count)};
    for (size_t i = 0; i < plain; i++)
        replays->offsets[i + 1] = replays->offsets[i] + table_bytes(replays, fleet->pool_traces[i].trace);
    replays->tables = wy_large_new(replays->offsets[plain] + 1, 1);
    return replays->tables;
}

static bool prepare(wy_replays *replays, size_t index, const wy_pool_trace *played, void *tables)
{
    double idle_w = replays->fleet->pools[index % replays->fleet->pool_count].hardware.idle_w;
    float *minutes = tables;
    if (replays->samples)
        wy_samples_init(&replays->samples[index], played, idle_w, (int16_t *)(minutes + wy_sums_size(played->trace)));
    return wy_sums_init(&replays->sums[index], played, minutes);
}

bool wy_replays_prepare(wy_replays *replays, size_t index)
{
    const wy_pool_trace *played = &replays->fleet->pool_traces[index];
    return !played->trace || prepare(replays, index, played, replays->tables + replays->offsets[index]);
}

/* Returns its tables, or `replays` itself to mark a failure. */
static void *prepare_capped(wy_replays *replays, size_t index)
{
    const wy_pool_trace *played = replays->capped->derived[index];
    g_autofree void *tables = g_try_malloc0(table_bytes(replays, played->trace));
    return tables && prepare(replays, index, played, tables) ? g_steal_pointer(&tables) : replays;
}

bool wy_replays_prepare_capped(wy_replays *replays, const wy_window *window)
{
    for (size_t i = 0; replays->count > wy_pool_trace_count(replays->fleet) && i < window->placements.count; i++) {
        const wy_placement *placement = &window->placements.items[i];
        if (!placement->level)
            continue;
        size_t index = wy_replay_of(replays->fleet, placement);
        if (g_once_init_enter(&replays->capped_tables[index]))
            g_once_init_leave(&replays->capped_tables[index], prepare_capped(replays, index));
        if (replays->capped_tables[index] == replays)
            return false;
    }
    return true;
}

void wy_replays_clear(wy_replays *replays)
{
    for (size_t i = 0; i < replays->count; i++) {
        wy_sums_clear(&replays->sums[i]);
        if (replays->capped_tables[i] != replays)
            g_free(replays->capped_tables[i]);
    }
    g_free(replays->sums);
    g_free(replays->samples);
    g_free(replays->tables);
    g_free(replays->offsets);
    g_free(replays->capped_tables);
}
