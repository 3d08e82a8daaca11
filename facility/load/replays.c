#include "facility/load/replays.h"

#include "core/memory.h"

bool wy_replays_init(wy_replays *replays, const wy_fleet *fleet, const wy_capped_traces *capped, bool by_tick)
{
    size_t plain = wy_pool_trace_count(fleet), count = plain * (capped ? capped->levels->count : 1);
    *replays = (wy_replays){count,
                            g_new0(wy_sums, count),
                            by_tick ? g_new0(wy_samples, count + 1) : NULL,
                            fleet,
                            capped,
                            .offsets = g_new0(size_t, plain + 1),
                            .capped_minutes = g_new0(void *, count)};
    for (size_t i = 0; i < plain; i++)
        replays->offsets[i + 1] =
            replays->offsets[i] + (fleet->pool_traces[i].trace ? wy_sums_size(fleet->pool_traces[i].trace) : 0);
    replays->minutes = wy_large_new(replays->offsets[plain] + 1, sizeof *replays->minutes);
    return replays->minutes;
}

static bool prepare(wy_replays *replays, size_t index, const wy_pool_trace *played, float *minutes)
{
    double idle_w = replays->fleet->pools[index % replays->fleet->pool_count].hardware.idle_w;
    return wy_sums_init(&replays->sums[index], played, minutes) &&
           (!replays->samples || wy_samples_init(&replays->samples[index], played, idle_w));
}

bool wy_replays_prepare(wy_replays *replays, size_t index)
{
    const wy_pool_trace *played = &replays->fleet->pool_traces[index];
    return !played->trace || prepare(replays, index, played, replays->minutes + replays->offsets[index]);
}

/* Returns its minutes, or `replays` itself to mark a failure. */
static void *prepare_capped(wy_replays *replays, size_t index)
{
    const wy_pool_trace *played = replays->capped->derived[index];
    g_autofree float *minutes = g_try_new0(float, wy_sums_size(played->trace));
    return minutes && prepare(replays, index, played, minutes) ? (void *)g_steal_pointer(&minutes) : replays;
}

bool wy_replays_prepare_capped(wy_replays *replays, const wy_window *window)
{
    for (size_t i = 0; replays->count > wy_pool_trace_count(replays->fleet) && i < window->placements.count; i++) {
        const wy_placement *placement = &window->placements.items[i];
        if (!placement->level)
            continue;
        size_t index = wy_replay_of(replays->fleet, placement);
        if (g_once_init_enter(&replays->capped_minutes[index]))
            g_once_init_leave(&replays->capped_minutes[index], prepare_capped(replays, index));
        if (replays->capped_minutes[index] == replays)
            return false;
    }
    return true;
}

void wy_replays_clear(wy_replays *replays)
{
    for (size_t i = 0; i < replays->count; i++) {
        wy_sums_clear(&replays->sums[i]);
        if (replays->samples)
            wy_samples_clear(&replays->samples[i]);
        if (replays->capped_minutes[i] != replays)
            g_free(replays->capped_minutes[i]);
    }
    g_free(replays->sums);
    g_free(replays->samples);
    g_free(replays->minutes);
    g_free(replays->offsets);
    g_free(replays->capped_minutes);
}
