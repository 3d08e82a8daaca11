#include "scheduler/figures/job_stats.h"

#include <inttypes.h>
#include <math.h>

#include "core/series.h"
#include "core/simd.h"

enum { SIZE_CLASSES = 64 };

typedef struct {
    int64_t least_gpus, most_gpus;
    wy_waits simulated, recorded;
} size_class;

typedef struct wy_job_counts {
    const wy_fleet *fleet;
    wy_tenants tenants;
    wy_tick length, step;
    double held_ticks[WY_MOST_POOLS];
    double *queue_edges;
    size_class classes[SIZE_CLASSES];
    wy_job_group *by_tenant, *by_pool; /* NULL where there is only one */
    wy_job_group all;
    wy_waits recorded;
    wy_histogram recorded_histogram;
} wy_job_counts;

static inline void add_to_queue(wy_job_counts *counts, wy_tick step, wy_tick from, wy_tick to)
{
    wy_edges_jump(counts->queue_edges, step, from, 1);
    wy_edges_jump(counts->queue_edges, step, to, -1);
}

WY_INLINED void note_queueing(wy_job_counts *counts, wy_tick from, wy_tick to)
{
    from = MAX(from, 0);
    if (to > from && counts->step == WY_MINUTE) /* a constant, so that the usual case does not divide */
        add_to_queue(counts, WY_MINUTE, from, to);
    else if (to > from)
        add_to_queue(counts, counts->step, from, to);
}

WY_INLINED void count_entry(wy_job_counts *counts, const wy_ledger_entry *job)
{
    wy_tick wait = job->left_queue - job->submit;
    if (job->state != WY_REJECTED)
        note_queueing(counts, job->submit, job->left_queue);
    if (job->submit < 0 || job->only_waited)
        return;

    int64_t gpus = counts->fleet->pools[job->pool].hardware.counts_cores ? 0 : job->held;
    double held_ticks = (double)job->held * (double)job->runtime, gpu_ticks = gpus ? held_ticks : 0;
    counts->held_ticks[job->pool] += held_ticks;
    wy_job_group_add(&counts->all, job->state, gpu_ticks, wait);
    if (counts->by_tenant)
        wy_job_group_add(&counts->by_tenant[job->tenant], job->state, gpu_ticks, wait);
    if (counts->by_pool)
        wy_job_group_add(&counts->by_pool[job->pool], job->state, gpu_ticks, wait);
    if (job->state == WY_REJECTED)
        return;

    size_class *class = &counts->classes[63 - __builtin_clzll(2 * (uint64_t)gpus - 1)];
    class->least_gpus = MIN(class->least_gpus, gpus);
    class->most_gpus = MAX(class->most_gpus, gpus);
    wy_waits_add(&class->simulated, wait);
    if (job->recorded_start == WY_NEVER)
        return;
    wait = CLAMP(job->recorded_start - job->submit, 0, WY_LONGEST);
    wy_waits_add(&class->recorded, wait);
    wy_waits_add(&counts->recorded, wait);
    wy_histogram_add(&counts->recorded_histogram, wait);
}

static void count_entries(void *counts, const wy_ledger_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        count_entry(counts, &entries[i]);
}

wy_job_stats *wy_job_stats_new(const wy_fleet *fleet, wy_tenants tenants, wy_tick length, wy_tick step,
                               wy_outcome_listener listener, GError **error)
{
    double *queue_edges = wy_series_new((size_t)wy_steps(length, step) + 2, error);
    if (!queue_edges)
        return NULL;
    wy_job_counts *counts = g_new0(wy_job_counts, 1);
    counts->fleet = fleet;
    counts->tenants = tenants;
    counts->length = length;
    counts->step = step;
    counts->queue_edges = queue_edges;
    counts->by_tenant = tenants.count > 1 ? g_new0(wy_job_group, tenants.count) : NULL;
    counts->by_pool = fleet->pool_count > 1 ? g_new0(wy_job_group, fleet->pool_count) : NULL;
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        counts->classes[i].least_gpus = INT64_MAX;
    wy_job_stats *stats = g_new(wy_job_stats, 1);
    *stats = (wy_job_stats){{count_entries, counts}, length, listener, counts};
    wy_ledger_init(&stats->ledger);
    return stats;
}

void wy_job_stats_free(wy_job_stats *stats)
{
    if (!stats)
        return;
    wy_ledger_clear(&stats->ledger);
    g_free(stats->counts->queue_edges);
    g_free(stats->counts->by_tenant);
    g_free(stats->counts->by_pool);
    g_free(stats->counts);
    g_free(stats);
}

void wy_job_stats_note_queueing(wy_job_stats *stats, wy_tick from, wy_tick to)
{
    *wy_ledger_add(&stats->ledger) = (wy_ledger_entry){from, to, .only_waited = true};
}

void wy_job_stats_tell(const wy_job_stats *stats, wy_outcome outcome)
{
    const wy_hardware *node = &stats->counts->fleet->pools[outcome.pool].hardware;
    outcome.gpus = node->counts_cores ? 0 : outcome.held;
    outcome.nodes = (double)outcome.held / node->gpus;
    stats->listener.hear(stats->listener.data, &outcome);
}

static void report_groups(const wy_job_counts *counts, wy_result *result)
{
    wy_result_declare(result, wy_job_group_terms);
    for (size_t i = 0; counts->tenants.are_named && i < counts->tenants.count; i++) {
        g_autofree char *prefix = g_strconcat("jobs.by_tenant.", counts->tenants.items[i].name, NULL);
        wy_job_group_report(counts->by_tenant ? &counts->by_tenant[i] : &counts->all, prefix, result);
    }
    for (size_t i = 0; i < counts->fleet->pool_count; i++) {
        g_autofree char *prefix = g_strconcat("jobs.by_pool.", counts->fleet->pools[i].name, NULL);
        if (!counts->fleet->pools[i].is_closed)
            wy_job_group_report(counts->by_pool ? &counts->by_pool[i] : &counts->all, prefix, result);
    }
}

static void report_sizes(const wy_job_counts *counts, wy_result *result, bool has_recorded)
{
    wy_frame *frame = NULL;
    for (const size_class *class = counts->classes; class < counts->classes + SIZE_CLASSES; class ++) {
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
static bool is_growing(const wy_job_counts *counts, const double *queue)
{
    size_t last = (size_t)((counts->length - 1) / counts->step);
    size_t first = last - MIN((size_t)(WY_WEEK / counts->step), last / 2);
    for (size_t i = first; i <= last; i++)
        if (queue[i] < 1)
            return false;
    return (double)counts->all.states[WY_WAITING] > queue[first];
}

bool wy_job_stats_report(wy_job_stats *stats, wy_result *result, GError **error)
{
    wy_ledger_finish(&stats->ledger);
    wy_job_counts *counts = stats->counts;
    wy_result_declare(result, wy_job_stats_terms);
    const int64_t *states = counts->all.states;
    int64_t submitted = wy_job_group_submitted(&counts->all);
    wy_job_group_report(&counts->all, "jobs", result);
    wy_result_set(result, (double)submitted / wy_hours(counts->length) * 24, "jobs.per_day");
    double node_ticks = 0;
    for (size_t i = 0; i < counts->fleet->pool_count; i++)
        node_ticks += counts->held_ticks[i] / counts->fleet->pools[i].hardware.gpus;
    wy_result_set(result, node_ticks / WY_HOUR, "jobs.node_hours");
    if (counts->recorded.jobs)
        wy_report_waits(counts->recorded, &counts->recorded_histogram, "jobs.recorded", result);
    report_sizes(counts, result, counts->recorded.jobs > 0);
    report_groups(counts, result);

    wy_edges_integrate(counts->queue_edges, counts->step, counts->length);
    bool growing = is_growing(counts, counts->queue_edges), unsettled = growing || states[WY_WAITING] * 20 > submitted;
    wy_result_set_text(result, unsettled ? "a lower bound" : "settled", "jobs.waits_are");
    if (unsettled)
        wy_result_warn(
            result, "the queue is still %s at the period's end (%" PRId64 " waiting), so the waits are a lower bound",
            growing ? "growing" : "long", states[WY_WAITING]);
    if (states[WY_REJECTED])
        wy_result_warn(result,
                       "%" PRId64 " of %" PRId64
                       " jobs were rejected, as they can never fit the fleet%s or its power budget",
                       states[WY_REJECTED], submitted, counts->tenants.are_named ? ", their tenant's quota" : "");
    return wy_series_store(result, "waiting_jobs", &counts->queue_edges, counts->step, WY_MEAN, error);
}
