#include "facility/load/minutes.h"

#include "core/series.h"
#include "core/simd.h"

/* The minutes do not fit the nearest caches, so those of a later placement are fetched while this one is added. */
enum { FETCH_AHEAD = 16, FLOATS_IN_A_LINE = 16, MOST_FETCHED = 256 };

/* A trace that is a loop of one minute, as a serving instance plays, has its total in any minute. */
static inline bool repeats_each_minute(const wy_trace *trace)
{
    return trace->length == WY_MINUTE && trace->loop_to - trace->loop_from == WY_MINUTE;
}

/* Adds `count` whole minutes of a job that has played `elapsed` ticks. */
static void add_minutes(double *restrict energy, size_t count, const wy_sums *sums, wy_tick elapsed, double weight)
{
    const wy_trace *trace = sums->node.trace;
    if (repeats_each_minute(trace)) {
        for (size_t i = 0; i < count; i++)
            energy[i] += weight * sums->node.total;
        return;
    }
    while (count) {
        wy_tick position = wy_trace_position(trace, elapsed),
                end = elapsed < trace->length ? trace->length : trace->loop_to;
        size_t run = MIN(count, (size_t)(end - position) / WY_MINUTE);
        const float *restrict row = wy_sums_minute(sums, position);
        for (size_t i = 0; i < run; i++)
            energy[i] += weight * row[i];
        if (!run) { /* the loop turns within this minute */
            *energy += weight *
                       (wy_running_sum_at(&sums->node, elapsed + WY_MINUTE) - wy_running_sum_at(&sums->node, elapsed));
            run = 1;
        }
        energy += run;
        count -= run;
        elapsed += (wy_tick)run * WY_MINUTE;
    }
}

/* Adds the window's ticks [from, to) of a job that has played t + shift ticks at tick t. */
WY_INLINED void add_part(double *energy, const wy_sums *sums, wy_tick from, wy_tick to, wy_tick shift, double weight)
{
    wy_tick first = MIN(wy_steps(from, WY_MINUTE) * WY_MINUTE, to), last = MAX(to - to % WY_MINUTE, first);
    const wy_running_sum *node = &sums->node;
    if (first % WY_MINUTE == 0 && to + shift <= node->trace->length && !repeats_each_minute(node->trace)) {
        /* The table has the minutes in which the trace begins and ends, as it has zeros beyond it. */
        first = from + shift == 0 ? from - from % WY_MINUTE : first;
        wy_tick end = to + shift == node->trace->length ? wy_steps(to, WY_MINUTE) * WY_MINUTE : last;
        const float *restrict row = wy_sums_minute(sums, first + shift);
        for (wy_tick i = 0; i < (end - first) / WY_MINUTE; i++)
            energy[first / WY_MINUTE + i] += weight * row[i];
        last = end;
    } else {
        add_minutes(energy + first / WY_MINUTE, (size_t)(last - first) / WY_MINUTE, sums, first + shift, weight);
    }
    if (from < first)
        energy[from / WY_MINUTE] +=
            weight * (wy_running_sum_at(node, first + shift) - wy_running_sum_at(node, from + shift));
    if (last < to)
        energy[last / WY_MINUTE] +=
            weight * (wy_running_sum_at(node, to + shift) - wy_running_sum_at(node, last + shift));
}

/* What a window gathers. `edges` has a row for each pool, and counts GPUs, which unlike nodes add up exactly. */
typedef struct {
    /* For each tenant, and for none, in each pool: NULL, or a row of the energy of traces, and then a row of edges of
     * the steady power, in W, that scaled and flat placements draw besides. */
    double **parts;
    double *edges;
    size_t row_length;
    wy_usage *usage;
} gathering;

/* A job that plays its trace once from end to end, as generated ones do, is one row of its minutes. */
static inline bool is_whole(const wy_sums *sums, const wy_placement *placement)
{
    return placement->offset == 0 && placement->end - placement->start == sums->node.trace->length;
}

static inline void add_energy(double *restrict energy, const wy_minutes *minutes, const wy_window *window,
                              const wy_sums *sums, const wy_placement *placement)
{
    wy_tick start = placement->start - window->from, from = MAX(start, 0),
            to = MIN(placement->end, window->to) - window->from;
    double weight = placement->weight * placement->scale;
    if (!is_whole(sums, placement) || placement->end > minutes->length) {
        add_part(energy, sums, from, to, placement->offset - start, weight);
        return;
    }
    size_t first = (size_t)from / WY_MINUTE, count = (size_t)(to + WY_MINUTE - 1) / WY_MINUTE - first;
    const float *restrict row = wy_sums_minute(sums, (wy_tick)first * WY_MINUTE - start);
    energy += first;
    if (start < 0) {
        for (size_t i = 0; i < count; i++)
            energy[i] += weight * row[i];
        return;
    }
    for (size_t done = 0; done < count;
         done += WY_ROW_GRAIN) /* past the job there are zeros, and past the window room */
#pragma omp simd
        for (size_t i = 0; i < WY_ROW_GRAIN; i++)
            energy[done + i] += weight * row[done + i];
}

static inline bool is_as_traced(const wy_placement *placement)
{
    return placement->scale == 1 && placement->flat_w == 0;
}

static inline void add_usage(wy_usage *usage, const wy_sums *sums, const wy_placement *placement, wy_tick length,
                             double idle_w)
{
    wy_tick shift = placement->offset - placement->start;
    wy_tick from = MAX(placement->start, 0) + shift, to = MIN(placement->end, length) + shift;
    double node = sums->node.total, gpus = sums->gpus.total;
    if (repeats_each_minute(sums->node.trace) && (to - from) % WY_MINUTE == 0) {
        node *= (double)(to - from) / WY_MINUTE;
        gpus *= (double)(to - from) / WY_MINUTE;
    } else if (placement->scale != 0 && (from != 0 || to != sums->node.trace->length)) {
        node = wy_running_sum_at(&sums->node, to) - wy_running_sum_at(&sums->node, from);
        gpus = wy_running_sum_at(&sums->gpus, to) - wy_running_sum_at(&sums->gpus, from);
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

WY_VECTORIZED static void add_placements(const wy_minutes *minutes, const wy_window *window, gathering into)
{
    const wy_placement *placements = window->placements.items;
    for (size_t i = 0; i < window->placements.count; i++) {
        /* In a function of its own, gcc would drop this as having no effect. */
        const wy_placement *later = &placements[MIN(i + FETCH_AHEAD, window->placements.count - 1)];
        const wy_sums *sums = &minutes->sums[wy_replay_of(minutes->fleet, later)];
        wy_tick head = later->offset - (wy_tick)((uint64_t)MAX(later->start, 0) % WY_MINUTE),
                end = later->offset + later->end - later->start, length = sums->node.trace->length;
        if (later->scale != 0 && later->offset < length) {
            const float *row = wy_sums_minute(sums, head);
            size_t last = MIN((size_t)(MIN(end, length) - head) / WY_MINUTE, MOST_FETCHED);
            for (size_t line = 0; line < last; line += FLOATS_IN_A_LINE)
                __builtin_prefetch(row + line);
            __builtin_prefetch(row + last);
            if (later->offset > 0 && head + WY_MINUTE < length)
                wy_running_sum_fetch(&sums->node, head + WY_MINUTE);
            if (end < length && later->end > 0 && end >= later->end % WY_MINUTE)
                wy_running_sum_fetch(&sums->node, end - later->end % WY_MINUTE);
        }

        const wy_placement *placement = &placements[i];
        if (placement->end <= window->from)
            continue;
        sums = &minutes->sums[wy_replay_of(minutes->fleet, placement)];
        double **part = &into.parts[placement->tenant * minutes->fleet->pool_count + placement->pool];
        if (G_UNLIKELY(!*part))
            *part = g_new0(double, 2 * into.row_length);
        if (placement->scale != 0)
            add_energy(*part, minutes, window, sums, placement);
        const wy_hardware *hardware = &minutes->fleet->pools[placement->pool].hardware;
        add_level(into.edges + placement->pool * into.row_length, window, placement,
                  placement->weight * hardware->gpus);
        if (!is_as_traced(placement))
            add_level(*part + into.row_length, window, placement,
                      placement->weight * ((1.0 - placement->scale) * hardware->idle_w + placement->flat_w));
        if (placement->start >= window->from || window->from == 0)
            add_usage(&into.usage[wy_pool_trace_index(minutes->fleet, placement->trace, placement->pool)], sums,
                      placement, minutes->length, hardware->idle_w);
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
        g_autofree double *kw = from.parts[part];
        if (!kw)
            continue;
        double *steady_w = kw + from.row_length;
        wy_edges_integrate(steady_w, WY_MINUTE, length);
        for (size_t i = 0; i < (size_t)wy_steps(length, WY_MINUTE); i++)
            kw[i] = (kw[i] / (double)wy_step_ticks(i, WY_MINUTE, length) + steady_w[i]) / 1000;
        add_row(minutes->it_kw, window, kw);
        add_row(minutes->pool_kw[part % pools], window, kw);
        add_row(part < pools ? NULL : minutes->tenant_kw[part / pools - 1], window, kw);
    }
}

void wy_minutes_integrate(const wy_minutes *minutes, const wy_window *window, wy_usage *usage)
{
    wy_tick length = window->to - window->from;
    size_t count = (size_t)wy_steps(length, WY_MINUTE), row_length = count + WY_ROW_GRAIN;
    g_autofree double **parts = g_new0(double *, (minutes->tenant_count + 1) * minutes->fleet->pool_count);
    g_autofree double *rows = g_new0(double, row_length * minutes->fleet->pool_count);
    double *edges = rows;
    gathering gathered = {parts, edges, row_length, usage};
    add_placements(minutes, window, gathered);
    add_parts(minutes, window, gathered);

    double *it_kw = minutes->it_kw + window->from / WY_MINUTE,
           *busy_nodes = minutes->busy_nodes + window->from / WY_MINUTE;
    add_stairs(it_kw, window, &minutes->fleet->other_milliwatts);
    add_stairs(it_kw, window, &window->overbooked_milliwatts);
    for (size_t p = 0; p < minutes->fleet->pool_count; p++, edges += row_length) {
        const wy_pool *pool = &minutes->fleet->pools[p];
        int counted_gpus = wy_fleet_units(minutes->fleet, p);
        wy_edges_integrate(edges, WY_MINUTE, length);
        for (size_t i = 0; i < count; i++) {
            wy_tick from = window->from + (wy_tick)i * WY_MINUTE;
            double in_service = wy_stairs_mean(&pool->nodes, from, MIN(from + WY_MINUTE, window->to));
            double busy = MAX(edges[i], 0) / pool->hardware.gpus;
            busy_nodes[i] += busy;
            if (minutes->busy_gpus)
                minutes->busy_gpus[from / WY_MINUTE] += busy * counted_gpus;
            it_kw[i] += pool->hardware.idle_w * (in_service - busy) / 1000;
            if (minutes->pool_kw[p])
                minutes->pool_kw[p][from / WY_MINUTE] += pool->hardware.idle_w * MAX(in_service - busy, 0) / 1000;
        }
    }
}
