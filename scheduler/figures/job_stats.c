#include "scheduler/figures/job_stats.h"

#include <inttypes.h>
#include <math.h>

#include "core/series.h"
#include "core/simd.h"
#include "scheduler/figures/ledger.h"

enum { SIZE_CLASSES = 64 };

typedef struct {
    int64_t least_gpus, most_gpus;
    wy_waits simulated, recorded;
} size_class;

struct wy_job_stats {
    const wy_fleet *fleet;
    wy_tenants tenants;
    wy_tick length;
    wy_outcome_listener listener;
    wy_ledger ledger;

    char apart[64]; /* what follows is written by another thread, so it must not share their cache line */
    wy_tick step;
    double node_ticks;
    double *queue_edges;
    size_class classes[SIZE_CLASSES];
    wy_job_group *by_tenant, *by_pool; /* NULL where there is only one */
    wy_job_group all;
    wy_waits recorded;
    wy_histogram recorded_histogram;
};

static inline void add_to_queue(wy_job_stats *stats, wy_tick step, wy_tick from, wy_tick to)
{
    wy_edges_jump(stats->queue_edges, step, from, 1);
    wy_edges_jump(stats->queue_edges, step, to, -1);
}

WY_INLINED void note_queueing(wy_job_stats *stats, wy_tick from, wy_tick to)
{
    from = MAX(from, 0);
    if (to > from && stats->step == WY_MINUTE) /* a constant, so that the usual case does not divide */
        add_to_queue(stats, WY_MINUTE, from, to);
    else if (to > from)
        add_to_queue(stats, stats->step, from, to);
}

WY_INLINED void count_entry(wy_job_stats *stats, const wy_ledger_entry *job)
{
    wy_tick wait = job->left_queue - job->submit;
    if (job->state != WY_REJECTED)
        note_queueing(stats, job->submit, job->left_queue);
    if (job->submit < 0 || job->only_waited)
        return;

    double gpu_ticks = (double)job->gpus * (double)job->runtime;
    stats->node_ticks += job->nodes * (double)job->runtime;
    wy_job_group_add(&stats->all, job->state, gpu_ticks, wait);
    if (stats->by_tenant)
        wy_job_group_add(&stats->by_tenant[job->tenant], job->state, gpu_ticks, wait);
    if (stats->by_pool)
        wy_job_group_add(&stats->by_pool[job->pool], job->state, gpu_ticks, wait);
    if (job->state == WY_REJECTED)
        return;

    size_class *class = &stats->classes[63 - __builtin_clzll(2 * (uint64_t)job->gpus - 1)];
    class->least_gpus = MIN(class->least_gpus, job->gpus);
    class->most_gpus = MAX(class->most_gpus, job->gpus);
    wy_waits_add(&class->simulated, wait);
    if (job->recorded_start == WY_NEVER)
        return;
    wait = CLAMP(job->recorded_start - job->submit, 0, WY_LONGEST);
    wy_waits_add(&class->recorded, wait);
    wy_waits_add(&stats->recorded, wait);
    wy_histogram_add(&stats->recorded_histogram, wait);
}

static void count_entries(void *stats, const wy_ledger_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        count_entry(stats, &entries[i]);
}

wy_job_stats *wy_job_stats_new(const wy_fleet *fleet, wy_tenants tenants, wy_tick length, wy_tick step,
                               wy_outcome_listener listener, GError **error)
{
    double *queue_edges = wy_series_new((size_t)wy_steps(length, step) + 2, error);
    if (!queue_edges)
        return NULL;
    wy_job_stats *stats = g_new0(wy_job_stats, 1);
    stats->fleet = fleet;
    stats->tenants = tenants;
    stats->length = length;
    stats->step = step;
    stats->listener = listener;
    stats->ledger = (wy_ledger){count_entries, stats};
    wy_ledger_init(&stats->ledger);
    stats->queue_edges = queue_edges;
    stats->by_tenant = tenants.count > 1 ? g_new0(wy_job_group, tenants.count) : NULL;
    stats->by_pool = fleet->pool_count > 1 ? g_new0(wy_job_group, fleet->pool_count) : NULL;
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        stats->classes[i].least_gpus = INT64_MAX;
    return stats;
}

void wy_job_stats_free(wy_job_stats *stats)
{
    if (!stats)
        return;
    wy_ledger_clear(&stats->ledger);
    g_free(stats->queue_edges);
    g_free(stats->by_tenant);
    g_free(stats->by_pool);
    g_free(stats);
}

void wy_job_stats_catch_up(wy_job_stats *stats)
{
    wy_ledger_catch_up(&stats->ledger);
}

void wy_job_stats_note_queueing(wy_job_stats *stats, wy_tick from, wy_tick to)
{
    *wy_ledger_add(&stats->ledger) = (wy_ledger_entry){from, to, .only_waited = true};
}

WY_INLINED void record(wy_job_stats *stats, const wy_outcome *outcome)
{
    const wy_job *job = outcome->job;
    wy_ledger_entry *entry = wy_ledger_add(&stats->ledger);
    *entry = (wy_ledger_entry){job->submit,
                               MIN(outcome->start, stats->length),
                               job->runtime,
                               job->recorded_start,
                               outcome->nodes,
                               outcome->gpus,
                               (uint8_t)outcome->state,
                               (uint8_t)outcome->pool,
                               job->tenant};
    if (stats->listener.hear && job->submit >= 0)
        stats->listener.hear(stats->listener.data, (wy_outcome[]){*outcome});
}

void wy_job_stats_record(wy_job_stats *stats, const wy_outcome *outcome)
{
    record(stats, outcome);
}

void wy_job_stats_record_whole(wy_job_stats *stats, const wy_job *jobs, const wy_placement *placements, size_t count)
{
    const wy_hardware *node = &stats->fleet->pools[placements->pool].hardware;
    for (size_t i = 0; i < count; i++) {
        const wy_placement *placed = &placements[i];
        bool ends = placed->end <= stats->length;
        record(stats, &(wy_outcome){&jobs[i], ends ? WY_FINISHED : WY_RUNNING, placed->start,
                                    ends ? placed->end : WY_NEVER, 1, placed->pool,
                                    node->counts_cores ? 0 : wy_placement_gpus(placed, node->gpus), placed->weight});
    }
}

static void report_groups(const wy_job_stats *stats, wy_result *result)
{
    wy_result_declare(result, wy_job_group_terms);
    for (size_t i = 0; stats->tenants.are_named && i < stats->tenants.count; i++) {
        g_autofree char *prefix = g_strconcat("jobs.by_tenant.", stats->tenants.items[i].name, NULL);
        wy_job_group_report(stats->by_tenant ? &stats->by_tenant[i] : &stats->all, prefix, result);
    }
    for (size_t i = 0; i < stats->fleet->pool_count; i++) {
        g_autofree char *prefix = g_strconcat("jobs.by_pool.", stats->fleet->pools[i].name, NULL);
        if (!stats->fleet->pools[i].is_closed)
            wy_job_group_report(stats->by_pool ? &stats->by_pool[i] : &stats->all, prefix, result);
    }
}

static void report_sizes(const wy_job_stats *stats, wy_result *result, bool has_recorded)
{
    wy_frame *frame = NULL;
    for (const size_class *class = stats->classes; class < stats->classes + SIZE_CLASSES; class ++) {
        wy_waits own = class->simulated;
        if (!own.jobs)
            continue;
        frame = frame ? frame : wy_result_add_frame(result, "waits_by_size", false);
        wy_frame_put(frame, "least_gpus", (double)class->least_gpus);
        wy_frame_put(frame, "most_gpus", (double)class->most_gpus);
        wy_frame_put(frame, "jobs", (double)own.jobs);
        wy_frame_put(frame, "queued_share", (double)own.queued / (double)own.jobs);
        wy_frame_put(frame, "mean_wait_h", wy_waits_mean_h(own));
        wy_frame_put(frame, "max_wait_h", wy_hours(own.longest));
        if (has_recorded)
            wy_frame_put(frame, "recorded_mean_wait_h", wy_waits_mean_h(class->recorded));
    }
}

/* Demand follows the week, so a queue is growing if it never emptied in the last one and is longer than it was. */
static bool is_growing(const wy_job_stats *stats, const double *queue)
{
    size_t last = (size_t)((stats->length - 1) / stats->step);
    size_t first = last - MIN((size_t)(WY_WEEK / stats->step), last / 2);
    for (size_t i = first; i <= last; i++)
        if (queue[i] < 1)
            return false;
    return (double)stats->all.states[WY_WAITING] > queue[first];
}

bool wy_job_stats_report(wy_job_stats *stats, wy_result *result, GError **error)
{
    wy_ledger_finish(&stats->ledger);
    wy_result_declare(result, wy_job_stats_terms);
    const int64_t *states = stats->all.states;
    int64_t submitted = wy_job_group_submitted(&stats->all);
    wy_job_group_report(&stats->all, "jobs", result);
    wy_result_set(result, (double)submitted / wy_hours(stats->length) * 24, "jobs.per_day");
    wy_result_set(result, stats->node_ticks / WY_HOUR, "jobs.node_hours");
    if (stats->recorded.jobs)
        wy_report_waits(stats->recorded, &stats->recorded_histogram, "jobs.recorded", result);
    report_sizes(stats, result, stats->recorded.jobs > 0);
    report_groups(stats, result);

    wy_edges_integrate(stats->queue_edges, stats->step, stats->length);
    bool growing = is_growing(stats, stats->queue_edges), unsettled = growing || states[WY_WAITING] * 20 > submitted;
    wy_result_set_text(result, unsettled ? "a lower bound" : "settled", "jobs.waits_are");
    if (unsettled)
        wy_result_warn(
            result, "the queue is still %s at the period's end (%" PRId64 " waiting), so the waits are a lower bound",
            growing ? "growing" : "long", states[WY_WAITING]);
    if (states[WY_REJECTED])
        wy_result_warn(result,
                       "%" PRId64 " of %" PRId64
                       " jobs were rejected, as they can never fit the fleet%s or its power budget",
                       states[WY_REJECTED], submitted, stats->tenants.are_named ? ", their tenant's quota" : "");
    return wy_series_store(result, "waiting_jobs", &stats->queue_edges, stats->step, WY_MEAN, error);
}
