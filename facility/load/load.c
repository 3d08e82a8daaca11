#include "facility/load/load.h"

#include <omp.h>
#include <string.h>

#include "core/series.h"
#include "facility/load/overbooked.h"

/* Scheduling is serial, and integrating is not. Each thread takes the lock, runs the scheduler through one window,
 * lets go and integrates that window. So the stages overlap, no thread waits for a partner that may not exist, and
 * only about one window a thread is in memory. What windows share is merged under the lock, in their order. */
typedef struct {
    wy_usage *usage;
    wy_tick_stats *stats;
    bool is_done;
} piece;

typedef struct {
    const wy_load_spec *spec;
    wy_load *load;
    wy_replays *replays;

    omp_lock_t lock; /* guards the rest */
    wy_window_cutter cutter;
    GQueue begun, spare; /* of piece */
    GError *error;
} pipeline;

static void free_piece(void *data)
{
    piece *each = data;
    g_free(each->usage);
    g_free(each->stats);
    g_free(each);
}

static void merge_done_pieces(pipeline *work)
{
    for (piece *first; (first = g_queue_peek_head(&work->begun)) && first->is_done;) {
        for (size_t i = 0; i < wy_pool_trace_count(work->spec->fleet); i++) {
            wy_usage *total = &work->load->usage[i];
            total->node_ticks += first->usage[i].node_ticks;
            total->node_w_ticks += first->usage[i].node_w_ticks;
            total->gpu_w_ticks += first->usage[i].gpu_w_ticks;
            total->floor_w_ticks += first->usage[i].floor_w_ticks;
            total->overbooked_node_ticks += first->usage[i].overbooked_node_ticks;
            first->usage[i] = (wy_usage){0};
        }
        if (work->load->ticks)
            wy_tick_stats_merge(&work->load->ticks->stats, first->stats);
        g_queue_push_head(&work->spare, g_queue_pop_head(&work->begun));
    }
}

/* Fills `window` for it. NULL at the end, or after a failure. */
static piece *begin_piece(pipeline *work, wy_window *window)
{
    if (work->error || work->cutter.at >= work->cutter.end)
        return NULL;
    piece *next = g_queue_pop_head(&work->spare);
    if (!next) {
        next = g_new0(piece, 1);
        next->usage = g_new0(wy_usage, wy_pool_trace_count(work->spec->fleet));
        next->stats = work->load->ticks ? g_new0(wy_tick_stats, 1) : NULL;
    }
    next->is_done = false;
    if (next->stats)
        wy_tick_stats_begin(next->stats, &work->load->ticks->stats);
    g_queue_push_tail(&work->begun, next);
    return wy_window_next(&work->cutter, window, &work->error) ? next : NULL;
}

static void stop(pipeline *work, wy_error_kind kind, const char *message)
{
    omp_set_lock(&work->lock);
    if (!work->error)
        g_set_error_literal(&work->error, WY_ERROR, kind, message);
    omp_unset_lock(&work->lock);
}

static void report_progress(pipeline *work, wy_tick now)
{
    const wy_period *period = work->spec->period;
    const wy_progress *progress = &work->spec->progress;
    if (progress->report &&
        !progress->report((double)(period->warmup + now) / (double)(period->warmup + period->length), progress->data))
        stop(work, WY_CANCELLED, "cancelled");
}

/* A thread's room for the ticks of one window. */
typedef struct {
    float *items;
    size_t capacity;
} tick_room;

static bool pass_ticks(const pipeline *work, wy_adder *adder, const wy_window *window, const piece *own,
                       tick_room *room)
{
    wy_tick_sink *sink = work->spec->sink;
    size_t blocks = sink ? (size_t)wy_steps(window->to - window->from, WY_BLOCK) : 1;
    float *kw = wy_reserve(&room->items, &room->capacity, WY_HISTORY + blocks * WY_BLOCK + WY_CACHE_LINE)
                    ? (float *)wy_on_cache_line(room->items) + WY_HISTORY
                    : NULL;
    bool has_passed = kw && wy_ticks_pass(work->load->ticks, adder, window, own->stats, kw, sink);
    return sink ? sink->take(sink, has_passed ? kw : NULL, work->load->it_kw, window->from, window->to) : has_passed;
}

static void work_ahead(const wy_load_spec *spec)
{
    for (size_t i = 0; i < spec->source_count; i++)
        if (spec->sources[i]->work_ahead)
            spec->sources[i]->work_ahead(spec->sources[i]);
}

static void work_through_windows(pipeline *work)
{
    const wy_load_spec *spec = work->spec;
    wy_load *load = work->load;
    g_auto(wy_minutes) minutes = {spec->fleet,
                                  work->replays->sums,
                                  spec->period->length,
                                  load->it_kw,
                                  load->busy_nodes,
                                  load->busy_gpus,
                                  spec->tenant_count,
                                  load->tenant_kw,
                                  load->pool_kw,
                                  work->replays->count,
                                  g_new0(wy_whole_jobs, work->replays->count)};
    g_autoptr(wy_adder) adder = NULL;
    tick_room room = {0};
    wy_window window = {0};
    if (omp_get_thread_num() > 0) /* while the first window is scheduled; a failure shows again below */
        wy_replays_prepare(work->replays);
    for (piece *mine = NULL;;) {
        omp_set_lock(&work->lock);
        if (mine)
            mine->is_done = true;
        merge_done_pieces(work);
        mine = begin_piece(work, &window);
        omp_unset_lock(&work->lock);
        if (!mine)
            break;

        work_ahead(spec); /* at once, so that each thread does what its own window left, and all keep the same pace */
        if (!wy_replays_prepare(work->replays)) {
            stop(work, WY_FAILED, "not enough memory for the traces");
            if (spec->sink)
                spec->sink->take(spec->sink, NULL, load->it_kw, window.from, window.to);
            break;
        }
        wy_window_find_overbooked(&window, spec->fleet, mine->usage);
        if (!wy_minutes_integrate(&minutes, &window, mine->usage))
            stop(work, WY_FAILED, "not enough memory for the running jobs");
        if (load->ticks && !adder)
            adder = wy_adder_new(spec->fleet, work->replays, wy_kernel_for(spec->vector_path));
        if (load->ticks && !pass_ticks(work, adder, &window, mine, &room))
            stop(work, WY_FAILED, "not enough memory for the 0.1 s pass");
        if (omp_get_thread_num() == 0)
            report_progress(work, window.to);
    }
    g_free(room.items);
    g_free(window.placements.items);
    wy_stairs_clear(&window.overbooked_milliwatts);
}

static wy_load *new_load(const wy_load_spec *spec, GError **error)
{
    g_autoptr(wy_load) load = g_new(wy_load, 1);
    *load = (wy_load){spec->period, spec->fleet, .usage = g_new0(wy_usage, wy_pool_trace_count(spec->fleet))};
    size_t minutes = (size_t)wy_steps(spec->period->length, WY_MINUTE);
    if (spec->fleet->pool_count > 1 && !(load->busy_gpus = wy_series_new(minutes, error)))
        return NULL;
    for (size_t i = 0; i < spec->tenant_count; i++)
        if (!(load->tenant_kw[i] = wy_series_new(minutes, error)))
            return NULL;
    for (size_t i = 0;
         (spec->fleet->pool_count > 1 || spec->fleet->other_milliwatts.count) && i < spec->fleet->pool_count; i++)
        if (!(load->pool_kw[i] = wy_series_new(minutes, error)))
            return NULL;
    load->it_kw = wy_series_new(minutes, error);
    load->busy_nodes = load->it_kw ? wy_series_new(minutes, error) : NULL;
    if (load->busy_nodes && spec->tick_step)
        load->ticks = wy_ticks_new(spec->period->length, spec->tick_step, error);
    return load->busy_nodes && (load->ticks || !spec->tick_step) ? g_steal_pointer(&load) : NULL;
}

wy_load *wy_load_simulate(const wy_load_spec *spec, GError **error)
{
    g_autoptr(wy_load) load = new_load(spec, error);
    if (!load)
        return NULL;
    g_auto(wy_replays) replays = {0};
    wy_replays_init(&replays, spec->fleet, spec->derived, load->ticks);
    pipeline work = {
        spec, load, &replays,
        .cutter = {spec->sources, spec->source_count, -spec->period->warmup, spec->period->length, !load->ticks}};
    omp_init_lock(&work.lock);
    while (!work.error && work.cutter.at < 0 && wy_window_warm_up(&work.cutter, &work.error))
        report_progress(&work, work.cutter.at);
#pragma omp parallel num_threads(spec->threads)
    work_through_windows(&work);
    /* The other threads may have taken every window, and the caller must still get its chance to cancel. */
    if (!work.error)
        report_progress(&work, spec->period->length);
    omp_destroy_lock(&work.lock);

    g_queue_clear_full(&work.begun, free_piece);
    g_queue_clear_full(&work.spare, free_piece);
    g_free(work.cutter.carried.items);
    if (work.error) {
        g_propagate_error(error, work.error);
        return NULL;
    }
    return g_steal_pointer(&load);
}

void wy_load_free(wy_load *load)
{
    if (!load)
        return;
    g_free(load->it_kw);
    g_free(load->busy_nodes);
    g_free(load->busy_gpus);
    for (size_t i = 0; i < WY_MOST_TENANTS; i++)
        g_free(load->tenant_kw[i]);
    for (size_t i = 0; i < WY_MOST_POOLS; i++)
        g_free(load->pool_kw[i]);
    g_free(load->usage);
    wy_ticks_free(load->ticks);
    g_free(load);
}
