#include "facility/load/minutes.h"

#include <stdlib.h>
#include <string.h>

#include "core/series.h"

/* What a window gathers. `edges` has a row for each pool, and counts GPUs, which unlike nodes add up exactly. */
typedef struct {
    /* For each tenant, and for none, in each pool: NULL, or a row of the energy of traces, and then a row of edges of
     * the steady power, in W, that scaled and flat placements draw besides. */
    double **parts;
    double *edges;
    size_t row_length; /* whole grains */
    wy_recent_sums *recent;
} gathering;

/* Zeros that start on a cache line, to be freed with free(). */
static double *new_rows(size_t length)
{
    double *rows = aligned_alloc(WY_ROW_ALIGNMENT * sizeof *rows, length * sizeof *rows);
    if (!rows)
        g_error("out of memory"); /* as GLib ends after any small block */
    return memset(rows, 0, length * sizeof *rows);
}

static inline bool is_as_traced(const wy_placement *placement)
{
    return placement->scale == 1 && placement->flat_w == 0;
}

static inline bool plays_whole_trace(const wy_sums *sums, const wy_placement *placement)
{
    return !placement->offset && placement->end - placement->start == sums->node.trace->length &&
           is_as_traced(placement);
}

static void add_usage(wy_usage *usage, const wy_sums *sums, const wy_placement *placement, wy_tick length,
                      double idle_w, wy_recent_sums *recent)
{
    wy_tick shift = placement->offset - placement->start;
    wy_tick from = MAX(placement->start, 0) + shift, to = MIN(placement->end, length) + shift;
    double node = sums->node.total, gpus = sums->gpus.total;
    if (wy_repeats_each_minute(sums->node.trace) && (to - from) % WY_MINUTE == 0) {
        node *= (double)(to - from) / WY_MINUTE;
        gpus *= (double)(to - from) / WY_MINUTE;
    } else if (placement->scale != 0 && (from != 0 || to != sums->node.trace->length)) {
        const wy_sums_point *point = wy_sums_at(sums, to, recent);
        node = point->node;
        gpus = point->gpus;
        point = wy_sums_at(sums, from, recent);
        node -= point->node;
        gpus -= point->gpus;
    }
    if (!is_as_traced(placement)) { /* the GPUs keep their share of the node's energy, or unplayed, the trace's */
        double ticks = (double)(to - from),
               scaled = (idle_w + placement->flat_w) * ticks + placement->scale * (node - idle_w * ticks);
        gpus *= node > 0 ? scaled / node : 0;
        node = scaled;
    }
    if (sums->floor.samples && placement->scale != 0)
        usage->floor_w_ticks += placement->weight * placement->scale *
                                (wy_running_sum_at(&sums->floor, to) - wy_running_sum_at(&sums->floor, from));
    usage->node_ticks += placement->weight * (double)(to - from);
    usage->node_w_ticks += placement->weight * node;
    usage->gpu_w_ticks += placement->weight * gpus;
}

static inline void add_level(double *edges, const wy_window *window, const wy_placement *placement, double level)
{
    wy_edges_jump(edges, WY_MINUTE, MAX(placement->start, window->from) - window->from, level);
    wy_edges_jump(edges, WY_MINUTE, MIN(placement->end, window->to) - window->from, -level);
}

/* Any placement, of which `part` gets what lies in the window. */
static void add_any(const wy_minutes *minutes, const wy_window *window, const wy_sums *sums,
                    const wy_placement *placement, double *part, const gathering *into, wy_usage *usage)
{
    double idle_w = minutes->fleet->pools[placement->pool].hardware.idle_w;
    wy_tick start = placement->start - window->from;
    if (placement->scale != 0)
        wy_sums_add(sums, part, MAX(start, 0), MIN(placement->end, window->to) - window->from,
                    placement->offset - start, placement->weight * placement->scale, into->recent);
    if (!is_as_traced(placement))
        add_level(part + into->row_length, window, placement,
                  placement->weight * ((1.0 - placement->scale) * idle_w + placement->flat_w));
    if (start >= 0 || window->from == 0)
        add_usage(usage, sums, placement, minutes->length, idle_w, into->recent);
}

/* Asks for the memory that add_any() will read. */
WY_INLINED void fetch(const wy_sums *sums, const wy_placement *placement)
{
    wy_tick head = placement->offset - (wy_tick)((uint64_t)MAX(placement->start, 0) % WY_MINUTE);
    wy_tick end = placement->offset + placement->end - placement->start, length = sums->node.trace->length;
    if (placement->scale == 0 || placement->offset >= length)
        return;
    wy_sums_fetch(sums, head, (size_t)(MIN(end, length) - head) / WY_MINUTE + 1);
    if (placement->offset > 0 && head + WY_MINUTE < length)
        wy_running_sum_fetch(&sums->node, head + WY_MINUTE);
    if (end >= length)
        return;
    wy_running_sum_fetch(&sums->node, end);
    if (sums->gpus.samples)
        wy_running_sum_fetch(&sums->gpus, end);
    if (placement->end > 0 && end >= placement->end % WY_MINUTE)
        wy_running_sum_fetch(&sums->node, end - placement->end % WY_MINUTE);
}

static inline size_t part_of(const wy_fleet *fleet, const wy_placement *placement)
{
    return placement->tenant * fleet->pool_count + placement->pool;
}

/* Then its minutes do not depend on its offset, so the instances of a stream can be added as one. */
static inline bool plays_whole_loops(const wy_sums *sums, const wy_placement *placement, wy_tick period_length)
{
    return wy_repeats_each_minute(sums->node.trace) && placement->start % WY_MINUTE == 0 &&
           placement->end % WY_MINUTE == 0 && placement->end <= period_length;
}

/* Adds the busy GPUs, and sets each placement aside: a whole job with its replay, and any other in `others`. False if
 * memory ran out. */
static bool sort_out(wy_minutes *minutes, const wy_window *window, gathering into)
{
    const wy_fleet *fleet = minutes->fleet;
    if (!window->placements.count)
        return true;
    const wy_placement *end = window->placements.items + window->placements.count;
    for (const wy_placement *placement = window->placements.items; placement < end; placement++) {
        __builtin_prefetch(placement + MIN((ptrdiff_t)4 * WY_FETCH_AHEAD, end - placement));
        if (placement->end <= window->from)
            continue;
        size_t replay = wy_replay_of(fleet, placement), part = part_of(fleet, placement);
        const wy_sums *sums = &minutes->sums[replay];
        if (G_UNLIKELY(!into.parts[part]))
            into.parts[part] = new_rows(2 * into.row_length);
        double nodes = placement->weight;
        if (plays_whole_loops(sums, placement, minutes->length))
            while (placement + 1 < end && wy_are_in_step(placement, placement + 1))
                nodes += (++placement)->weight;
        add_level(into.edges + placement->pool * into.row_length, window, placement,
                  nodes * fleet->pools[placement->pool].hardware.gpus);
        if (!plays_whole_trace(sums, placement) || placement->start < 0 || placement->end > minutes->length) {
            if (!wy_placements_add(&minutes->others, *placement))
                return false;
            minutes->others.items[minutes->others.count - 1].weight = nodes;
            continue;
        }
        wy_whole_jobs *jobs = &minutes->whole_jobs[replay];
        if (!wy_reserve(&jobs->items, &jobs->capacity, jobs->count + 1))
            return false;
        __builtin_prefetch(jobs->items + MIN(jobs->count + WY_FETCH_AHEAD, jobs->capacity), 1);
        jobs->items[jobs->count++] = (wy_whole_job){nodes, (int32_t)(placement->start - window->from), (uint32_t)part};
    }
    return true;
}

static void add_others(wy_minutes *minutes, const wy_window *window, gathering into, wy_usage *usage)
{
    const wy_fleet *fleet = minutes->fleet;
    const wy_placements *others = &minutes->others;
    for (size_t i = 0; i < others->count; i++) {
        const wy_placement *placement = &others->items[i],
                           *later = placement + MIN(WY_FETCH_AHEAD, others->count - 1 - i);
        fetch(&minutes->sums[wy_replay_of(fleet, later)], later);
        add_any(minutes, window, &minutes->sums[wy_replay_of(fleet, placement)], placement,
                into.parts[part_of(fleet, placement)], &into,
                &usage[wy_pool_trace_index(fleet, placement->trace, placement->pool)]);
    }
    minutes->others.count = 0;
}

static void add_whole_jobs(const wy_minutes *minutes, gathering into, size_t length, wy_usage *usage)
{
    const wy_fleet *fleet = minutes->fleet;
    for (size_t replay = 0; replay < minutes->replay_count; replay++) {
        wy_whole_jobs *jobs = &minutes->whole_jobs[replay];
        if (!jobs->count)
            continue;
        const wy_sums *sums = &minutes->sums[replay];
        wy_whole_jobs_add(jobs, sums, into.parts, length);
        wy_placement all_new = {0, sums->node.trace->length, .scale = 1};
        for (size_t i = 0; i < jobs->count; i++)
            all_new.weight += jobs->items[i].start >= 0 ? jobs->items[i].nodes : 0;
        if (all_new.weight > 0)
            add_usage(&usage[replay % wy_pool_trace_count(fleet)], sums, &all_new, all_new.end,
                      fleet->pools[replay % fleet->pool_count].hardware.idle_w, into.recent);
        jobs->count = 0;
    }
}

static void add_stairs(double *it_kw, const wy_window *window, const wy_stairs *milliwatts)
{
    for (wy_tick from = window->from; milliwatts->count && from < window->to; from += WY_MINUTE)
        *it_kw++ += wy_stairs_mean(milliwatts, from, MIN(from + WY_MINUTE, window->to)) / 1e6;
}

static void add_row(double *kw, const wy_window *window, const double *more_kw)
{
    for (wy_tick i = 0; kw && i * WY_MINUTE < window->to - window->from; i++)
        kw[window->from / WY_MINUTE + i] += more_kw[i];
}

/* Adds the power of the busy nodes to the whole, to their tenants and to their pools, and frees the parts. */
static void add_parts(const wy_minutes *minutes, const wy_window *window, gathering from)
{
    wy_tick length = window->to - window->from;
    size_t pools = minutes->fleet->pool_count;
    for (size_t part = 0; part < (minutes->tenant_count + 1) * pools; part++) {
        double *kw = from.parts[part];
        if (!kw)
            continue;
        double *steady_w = kw + from.row_length;
        wy_edges_integrate(steady_w, WY_MINUTE, length);
        for (size_t i = 0; i < (size_t)wy_steps(length, WY_MINUTE); i++)
            kw[i] = (kw[i] / (double)wy_step_ticks(i, WY_MINUTE, length) + steady_w[i]) / 1000;
        add_row(minutes->it_kw, window, kw);
        add_row(minutes->pool_kw[part % pools], window, kw);
        add_row(part < pools ? NULL : minutes->tenant_kw[part / pools - 1], window, kw);
        free(kw);
    }
}

bool wy_minutes_integrate(wy_minutes *minutes, const wy_window *window, wy_usage *usage)
{
    wy_tick length = window->to - window->from;
    size_t count = (size_t)wy_steps(length, WY_MINUTE), row_length = (count / WY_ROW_GRAIN + 2) * WY_ROW_GRAIN;
    g_autofree double **parts = g_new0(double *, (minutes->tenant_count + 1) * minutes->fleet->pool_count);
    g_autofree double *rows = g_new0(double, row_length * minutes->fleet->pool_count);
    double *edges = rows;
    wy_recent_sums recent = {0};
    gathering gathered = {parts, edges, row_length, &recent};
    bool has_added = sort_out(minutes, window, gathered);
    add_others(minutes, window, gathered, usage);
    add_whole_jobs(minutes, gathered, count, usage);
    double *it_kw = minutes->it_kw + window->from / WY_MINUTE,
           *busy_nodes = minutes->busy_nodes + window->from / WY_MINUTE;
    memset(it_kw, 0, count * sizeof *it_kw); /* a fresh page that is read before it is written faults twice */
    memset(busy_nodes, 0, count * sizeof *busy_nodes);
    add_parts(minutes, window, gathered);
    add_stairs(it_kw, window, &minutes->fleet->other_milliwatts);
    add_stairs(it_kw, window, &window->overbooked_milliwatts);
    for (size_t p = 0; p < minutes->fleet->pool_count; p++, edges += row_length) {
        const wy_pool *pool = &minutes->fleet->pools[p];
        int counted_gpus = wy_fleet_units(minutes->fleet, p);
        wy_edges_integrate(edges, WY_MINUTE, length);
        const wy_stair *stair = pool->nodes.stairs + wy_stairs_find(&pool->nodes, window->from);
        for (size_t i = 0; i < count; i++) {
            wy_tick from = window->from + (wy_tick)i * WY_MINUTE;
            double in_service = wy_stairs_next_mean(&pool->nodes, &stair, from, MIN(from + WY_MINUTE, window->to));
            double busy = MAX(edges[i], 0) / pool->hardware.gpus;
            busy_nodes[i] += busy;
            if (minutes->busy_gpus)
                minutes->busy_gpus[from / WY_MINUTE] += busy * counted_gpus;
            it_kw[i] += pool->hardware.idle_w * (in_service - busy) / 1000;
            if (minutes->pool_kw[p])
                minutes->pool_kw[p][from / WY_MINUTE] += pool->hardware.idle_w * MAX(in_service - busy, 0) / 1000;
        }
    }
    return has_added;
}

void wy_minutes_clear(wy_minutes *minutes)
{
    for (size_t i = 0; i < minutes->replay_count; i++)
        g_free(minutes->whole_jobs[i].items);
    g_free(minutes->whole_jobs);
    g_free(minutes->others.items);
}
