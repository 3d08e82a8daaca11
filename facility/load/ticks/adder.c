#include "facility/load/ticks/adder.h"

#include <string.h>

#include "core/simd.h"

/* Jobs are gathered replay by replay, and added together for as long as they share a scale. Their samples then add up
 * as integers, and they read the same few traces, which with the block's sums stay in the second-level cache. */
enum { BLOCK_TILES = WY_BLOCK / WY_TILE };

/* Floats take this many additions before they are emptied into doubles, which holds their error below 1e-5. */
enum { MOST_ADDITIONS = 128 };

typedef struct {
    const wy_samples *samples;
    const wy_placement *placement;
    int32_t weight;
    int lane; /* or -1 */
} gathered_job;

struct wy_adder {
    wy_tile tiles[BLOCK_TILES];
    double spilled[WY_BLOCK]; /* in the order of `tiles` */
    size_t additions;
    bool has_spilled;

    gathered_job jobs[WY_MOST_LANES];
    size_t gathered;
    double kw_per_unit;            /* of their samples */
    uint64_t due[BLOCK_TILES + 1]; /* at each tile, a bit for each job whose samples start, end or jump there */
    int16_t spares[WY_MOST_LANES][WY_TILE];
    wy_tick from;
    size_t tile_count;

    const wy_fleet *fleet;
    const wy_replays *replays;
    wy_kernel *kernel;
    const wy_stairs *overbooked_milliwatts; /* the window's */
    wy_placement *sorted;                   /* the window's, by replay */
    size_t capacity;
    size_t *ends; /* of each replay in `sorted` */
    void *memory;
};

wy_adder *wy_adder_new(const wy_fleet *fleet, const wy_replays *replays, wy_kernel *kernel)
{
    char *memory = g_malloc0(sizeof(wy_adder) + WY_CACHE_LINE);
    wy_adder *adder = wy_on_cache_line(memory);
    adder->memory = memory;
    adder->fleet = fleet;
    adder->replays = replays;
    adder->kernel = kernel;
    adder->ends = g_new(size_t, replays->count + 1);
    return adder;
}

void wy_adder_free(wy_adder *adder)
{
    if (!adder)
        return;
    g_free(adder->sorted);
    g_free(adder->ends);
    g_free(adder->memory);
}

bool wy_adder_open(wy_adder *adder, const wy_window *window)
{
    const wy_placement *placements = window->placements.items;
    size_t count = window->placements.count, replays = adder->replays->count;
    if (!wy_reserve(&adder->sorted, &adder->capacity, count))
        return false;
    adder->overbooked_milliwatts = &window->overbooked_milliwatts;
    memset(adder->ends, 0, (replays + 1) * sizeof *adder->ends);
    for (size_t i = 0; i < count; i++)
        adder->ends[wy_replay_of(adder->fleet, &placements[i]) + 1]++;
    for (size_t i = 1; i < replays; i++)
        adder->ends[i] += adder->ends[i - 1];
    for (size_t i = 0; i < count; i++)
        adder->sorted[adder->ends[wy_replay_of(adder->fleet, &placements[i])]++] = placements[i];
    return true;
}

static void open_spill(wy_adder *adder)
{
    if (!adder->has_spilled)
        memset(adder->spilled, 0, adder->tile_count * WY_TILE * sizeof *adder->spilled);
    adder->has_spilled = true;
}

WY_VECTORIZED static void spill(wy_adder *adder)
{
    open_spill(adder);
    for (size_t t = 0; t < adder->tile_count; t++)
        for (size_t i = 0; i < WY_TILE / 2; i++) {
            adder->spilled[t * WY_TILE + 2 * i] += adder->tiles[t].even[i];
            adder->spilled[t * WY_TILE + 2 * i + 1] += adder->tiles[t].odd[i];
        }
    memset(adder->tiles, 0, adder->tile_count * sizeof *adder->tiles);
    adder->additions = 0;
}

/* The jobs that run in a tile, in any order, as their sum is exact. */
typedef struct {
    wy_lane items[WY_MOST_LANES];
    gathered_job *jobs[WY_MOST_LANES];
    int count;
} lane_set;

/* Gives a job its lane from `tile` on, or takes it away, and notes when it is next due. */
static void update_lane(wy_adder *adder, lane_set *lanes, int index, size_t tile)
{
    gathered_job *job = &adder->jobs[index];
    wy_tick from = adder->from + (wy_tick)tile * WY_TILE;
    if (job->lane < 0)
        lanes->jobs[job->lane = lanes->count++] = job;
    if (job->placement->end <= from) {
        g_assert(lanes->count > 0);
        lanes->items[job->lane] = lanes->items[--lanes->count];
        lanes->jobs[job->lane] = lanes->jobs[lanes->count];
        lanes->jobs[job->lane]->lane = job->lane;
        return;
    }
    wy_sample_run run = wy_samples_from(job->samples, job->placement, from, adder->spares[index]);
    lanes->items[job->lane] = (wy_lane){run.first, job->weight};
    adder->due[MIN(tile + (size_t)run.tiles, adder->tile_count)] |= UINT64_C(1) << index;
}

static void add_gathered(wy_adder *adder)
{
    if (!adder->gathered)
        return;
    lane_set lanes;
    lanes.count = 0;
    for (size_t t = 0; t < adder->tile_count; t++) {
        for (uint64_t due = adder->due[t]; due; due &= due - 1)
            update_lane(adder, &lanes, __builtin_ctzll(due), t);
        if (lanes.count)
            adder->kernel(&adder->tiles[t], WY_TILE, lanes.items, (size_t)lanes.count, (float)adder->kw_per_unit);
        for (int i = 0; i < lanes.count; i++)
            lanes.items[i].samples += WY_TILE;
    }
    memset(adder->due, 0, sizeof adder->due);
    adder->gathered = 0;
    if (++adder->additions == MOST_ADDITIONS)
        spill(adder);
}

static void gather(wy_adder *adder, const wy_samples *samples, const wy_placement *placement, int32_t weight)
{
    adder->due[MAX(placement->start - adder->from, 0) / WY_TILE] |= UINT64_C(1) << adder->gathered;
    adder->jobs[adder->gathered++] = (gathered_job){samples, placement, weight, -1};
}

WY_VECTORIZED static void add_flat(wy_adder *adder, const wy_placement *placement)
{
    open_spill(adder);
    double kw = placement->weight * placement->flat_w / 1000;
    wy_tick end = MIN(placement->end - adder->from, (wy_tick)adder->tile_count * WY_TILE);
    for (wy_tick i = MAX(placement->start - adder->from, 0); i < end; i++)
        adder->spilled[i] += kw;
}

/* The GPUs that a placement counts as, if a lane can hold them as its weight; otherwise -1. */
static int32_t lane_weight(const wy_placement *placement, int node_gpus)
{
    double gpus = placement->weight * node_gpus * placement->scale;
    return gpus >= 0 && gpus <= WY_MOST_WEIGHT && gpus == (int32_t)gpus ? (int32_t)gpus : -1;
}

/* Placements of one span that loop over one minute, as the instances of a stream do, are summed over one minute that
 * begins with them. So none has to be cut to a tile. Returns how many it added, from `first` on; 0 if they are few. */
WY_VECTORIZED static size_t add_in_step(wy_adder *adder, const wy_samples *samples, const wy_placement *first,
                                        const wy_placement *end, int node_gpus)
{
    enum { LEAST = 8, MOST = WY_MOST_LANES * 16 };
    wy_lane lanes[MOST];
    size_t count = 0;
    for (int32_t weight;
         first + count < end && count < MOST && first[count].start == first->start && first[count].end == first->end &&
         first[count].flat_w == 0 && (weight = lane_weight(&first[count], node_gpus)) >= 0;
         count++)
        lanes[count] = (wy_lane){samples->played + (uint32_t)first[count].offset % WY_MINUTE, weight};
    if (count < LEAST)
        return 0;
    wy_tile tile = {0};
    for (size_t done = 0; done < count; done += WY_MOST_LANES)
        adder->kernel(&tile, WY_MINUTE, lanes + done, MIN(count - done, WY_MOST_LANES),
                      (float)(samples->unit_w / 1000 / node_gpus));
    double minute[WY_MINUTE];
    for (size_t i = 0; i < WY_MINUTE / 2; i++) {
        minute[2 * i] = tile.even[i];
        minute[2 * i + 1] = tile.odd[i];
    }
    open_spill(adder);
    wy_tick start = first->start - adder->from,
            to = MIN(first->end - adder->from, (wy_tick)adder->tile_count * WY_TILE);
    for (wy_tick from = start < 0 ? start % WY_MINUTE : start; from < to; from += WY_MINUTE) {
        wy_tick ticks = MIN(WY_MINUTE, to - from);
        for (wy_tick i = MAX(-from, 0); i < ticks; i++)
            adder->spilled[from + i] += minute[i];
    }
    return count;
}

static void add_replay(wy_adder *adder, size_t replay)
{
    size_t first = replay ? adder->ends[replay - 1] : 0;
    if (first == adder->ends[replay]) /* another thread may still be preparing what this window does not play */
        return;
    const wy_samples *samples = &adder->replays->samples[replay];
    int node_gpus = adder->fleet->pools[replay % adder->fleet->pool_count].hardware.gpus;
    double gpu_kw_per_unit = samples->unit_w / 1000 / node_gpus;
    wy_tick to = adder->from + (wy_tick)adder->tile_count * WY_TILE;
    for (size_t i = first; i < adder->ends[replay]; i++) {
        const wy_placement *placement = &adder->sorted[i];
        if (placement->start >= to || placement->end <= adder->from)
            continue;
        size_t in_step = wy_repeats_each_minute(samples->trace)
                             ? add_in_step(adder, samples, placement, adder->sorted + adder->ends[replay], node_gpus)
                             : 0;
        if (in_step) {
            i += in_step - 1;
            continue;
        }
        if (placement->flat_w != 0)
            add_flat(adder, placement);
        if (placement->scale == 0)
            continue;
        /* A weight that a lane cannot hold goes into the scale. */
        int32_t weight = lane_weight(placement, node_gpus);
        double kw_per_unit = gpu_kw_per_unit * (weight >= 0 ? 1 : placement->weight * node_gpus * placement->scale);
        if (kw_per_unit != adder->kw_per_unit || adder->gathered == WY_MOST_LANES)
            add_gathered(adder);
        adder->kw_per_unit = kw_per_unit;
        gather(adder, samples, placement, weight >= 0 ? weight : 1);
    }
}

WY_VECTORIZED static void write_out(wy_adder *adder, float *restrict kw)
{
    wy_tick count = (wy_tick)adder->tile_count * WY_TILE;
    for (size_t t = 0; t < adder->tile_count; t++) {
        wy_tile *tile = &adder->tiles[t];
        const double *spilled = adder->spilled + t * WY_TILE;
        float *out = kw + t * WY_TILE;
        for (size_t i = 0; i < WY_TILE / 2; i++) {
            out[2 * i] = tile->even[i];
            out[2 * i + 1] = tile->odd[i];
        }
        if (adder->has_spilled)
            for (size_t i = 0; i < WY_TILE; i++)
                out[i] = (float)(spilled[i] + out[i]);
        *tile = (wy_tile){0}; /* for the next block */
    }
    for (wy_tick from = 0, until; from < count; from = until) {
        double idle_kw = wy_fleet_kw_at(adder->fleet, WY_IDLE_POWER, adder->from + from, &until);
        float idle = (float)(idle_kw + wy_stairs_at(adder->overbooked_milliwatts, adder->from + from, &until) / 1e6);
        until = MIN(until - adder->from, count);
        for (wy_tick i = from; i < until; i++)
            kw[i] += idle;
    }
}

void wy_adder_sum(wy_adder *adder, wy_tick from, size_t tiles, float *kw)
{
    adder->from = from;
    adder->tile_count = tiles;
    adder->additions = 0;
    adder->has_spilled = false;
    for (size_t replay = 0; replay < adder->replays->count; replay++)
        add_replay(adder, replay);
    add_gathered(adder);
    write_out(adder, kw);
}
