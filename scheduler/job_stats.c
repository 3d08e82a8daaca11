#include "scheduler/job_stats.h"

#include <inttypes.h>
#include <math.h>

#include "core/series.h"
#include "core/statistics.h"

const char *const wy_job_state_names[] = {"finished", "running", "waiting", "rejected"};

const wy_term wy_job_stats_terms[] = {
    {"jobs.submitted", "jobs", "Jobs submitted",
     "Jobs that arrived in the period: finished + running + waiting + rejected."},
    {"jobs.finished", "jobs", "Jobs finished", "Jobs that ended by the period's end."},
    {"jobs.running", "jobs", "Jobs still running", "Jobs that the period's end cut off."},
    {"jobs.waiting", "jobs", "Jobs still waiting", "Jobs in the queue at the period's end."},
    {"jobs.rejected", "jobs", "Jobs rejected", "Jobs that could never fit the fleet or the power budget."},
    {"jobs.per_day", "jobs/d", "Jobs a day", "Jobs submitted / days in the period."},
    {"jobs.node_hours", "node-h", "Node-hours submitted", "Nodes x run time of all submitted jobs."},
    {"jobs.gpu_hours", "GPU-h", "GPU-hours submitted", "GPUs x run time of all submitted jobs."},
    {"jobs.queued_share", "1", "Jobs that waited",
     "The share of jobs, rejected ones aside, that did not start at once."},
    {"jobs.mean_wait_h", "h", "Mean wait",
     "Over all jobs but the rejected. One still waiting counts until the period's end."},
    {"jobs.mean_wait_queued_h", "h", "Mean wait of jobs that waited",
     "The mean over the jobs that did not start at once."},
    {"jobs.p95_wait_h", "h", "95th percentile wait", "The wait that 95 % of jobs did not exceed, to within 0.1 %."},
    {"jobs.max_wait_h", "h", "Longest wait", "The longest wait of any job."},
    {"jobs.waits_are", "", "The waits are",
     "`a lower bound` if the queue is still growing at the end or holds over 5 % of the jobs, and otherwise "
     "`settled`."},
    {"jobs.recorded.queued_share", "1", "Jobs that waited, as recorded",
     "The same as jobs.queued_share, from the log's own starts."},
    {"jobs.recorded.mean_wait_h", "h", "Mean wait, as recorded",
     "The same as jobs.mean_wait_h, from the log's own starts."},
    {"jobs.recorded.mean_wait_queued_h", "h", "Mean wait of jobs that waited, as recorded",
     "The same as jobs.mean_wait_queued_h, from the log's own starts."},
    {"jobs.recorded.p95_wait_h", "h", "95th percentile wait, as recorded",
     "The same as jobs.p95_wait_h, from the log's own starts."},
    {"jobs.recorded.max_wait_h", "h", "Longest wait, as recorded",
     "The same as jobs.max_wait_h, from the log's own starts."},
    {"waiting_jobs", "jobs", "Jobs waiting", "Series: the mean length of the queue."},
    {"waits_by_size", "", "Waits by job size",
     "Table: a row for each doubling of job size that occurs, and a last for jobs without GPUs."},
    {"waits_by_size.least_gpus", "GPUs", "From", "The smallest job in the row."},
    {"waits_by_size.most_gpus", "GPUs", "To", "The largest job in the row."},
    {"waits_by_size.jobs", "jobs", "Jobs", "Jobs of that size, rejected ones aside."},
    {"waits_by_size.queued_share", "1", "Waited", "The share that did not start at once."},
    {"waits_by_size.mean_wait_h", "h", "Mean wait", "Their mean wait."},
    {"waits_by_size.max_wait_h", "h", "Longest wait", "Their longest wait."},
    {"waits_by_size.recorded_mean_wait_h", "h", "Mean wait, as recorded",
     "Their mean wait in the log, where it has starts."},
    {0},
};

enum { SIZE_CLASSES = 64 };

typedef struct {
    int64_t jobs, queued;
    wy_tick longest;
    double sum;
} waits;

typedef struct {
    int64_t least_gpus, most_gpus;
    waits simulated, recorded;
} size_class;

struct wy_job_stats {
    wy_tick length, step;
    wy_outcome_listener listener;
    int64_t states[WY_REJECTED + 1];
    double node_ticks, gpu_ticks;
    double *queue_edges;
    size_class classes[SIZE_CLASSES];
    wy_histogram simulated, recorded;
};

wy_job_stats *wy_job_stats_new(wy_tick length, wy_tick step, wy_outcome_listener listener, GError **error)
{
    double *queue_edges = wy_series_new((size_t)wy_steps(length, step) + 2, error);
    if (!queue_edges)
        return NULL;
    wy_job_stats *stats = g_new0(wy_job_stats, 1);
    stats->length = length;
    stats->step = step;
    stats->listener = listener;
    stats->queue_edges = queue_edges;
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        stats->classes[i].least_gpus = INT64_MAX;
    return stats;
}

void wy_job_stats_free(wy_job_stats *stats)
{
    if (stats)
        g_free(stats->queue_edges);
    g_free(stats);
}

static void add_waits(waits *total, waits more)
{
    total->jobs += more.jobs;
    total->queued += more.queued;
    total->longest = MAX(total->longest, more.longest);
    total->sum += more.sum;
}

static void add_wait(waits *total, wy_histogram *histogram, wy_tick wait)
{
    add_waits(total, (waits){1, wait > 0, wait, (double)wait});
    wy_histogram_add(histogram, wait);
}

static inline void note_queueing(wy_job_stats *stats, wy_tick step, wy_tick from, wy_tick to)
{
    wy_edges_jump(stats->queue_edges, step, from, 1);
    wy_edges_jump(stats->queue_edges, step, to, -1);
}

void wy_job_stats_record(wy_job_stats *stats, const wy_outcome *outcome)
{
    const wy_job *job = outcome->job;
    wy_tick joined = MAX(job->submit, 0);
    if (outcome->left_queue > joined && outcome->state != WY_REJECTED) {
        if (stats->step == WY_MINUTE) /* a constant, so that the usual case does not divide */
            note_queueing(stats, WY_MINUTE, joined, outcome->left_queue);
        else
            note_queueing(stats, stats->step, joined, outcome->left_queue);
    }
    if (job->submit < 0)
        return;

    stats->states[outcome->state]++;
    stats->node_ticks += outcome->nodes * (double)job->runtime;
    stats->gpu_ticks += (double)outcome->gpus * (double)job->runtime;
    if (stats->listener.hear)
        stats->listener.hear(stats->listener.data, outcome);
    if (outcome->state == WY_REJECTED)
        return;

    size_class *class = &stats->classes[63 - __builtin_clzll(2 * (uint64_t)outcome->gpus - 1)];
    class->least_gpus = MIN(class->least_gpus, outcome->gpus);
    class->most_gpus = MAX(class->most_gpus, outcome->gpus);
    add_wait(&class->simulated, &stats->simulated, outcome->left_queue - job->submit);
    if (job->recorded_start != WY_NEVER)
        add_wait(&class->recorded, &stats->recorded, CLAMP(job->recorded_start - job->submit, 0, WY_LONGEST));
}

static double mean_hours(double ticks, int64_t jobs)
{
    return jobs ? ticks / (double)jobs / WY_HOUR : NAN;
}

static void report_waits(wy_result *result, const char *prefix, waits all, const wy_histogram *histogram)
{
    const char *none = "no job was accepted";
    wy_result_set_or(result, all.jobs ? (double)all.queued / (double)all.jobs : NAN, none, "%s.queued_share", prefix);
    wy_result_set_or(result, mean_hours(all.sum, all.jobs), none, "%s.mean_wait_h", prefix);
    wy_result_set_or(result, mean_hours(all.sum, all.queued), "no job waited", "%s.mean_wait_queued_h", prefix);
    wy_result_set_or(result, wy_histogram_quantile(histogram, 0.95) / WY_HOUR, none, "%s.p95_wait_h", prefix);
    wy_result_set_or(result, all.jobs ? wy_hours(all.longest) : NAN, none, "%s.max_wait_h", prefix);
}

static void report_sizes(const wy_job_stats *stats, wy_result *result, bool has_recorded)
{
    wy_frame *frame = NULL;
    for (const size_class *class = stats->classes; class < stats->classes + SIZE_CLASSES; class ++) {
        waits own = class->simulated;
        if (!own.jobs)
            continue;
        frame = frame ? frame : wy_result_add_frame(result, "waits_by_size", false);
        wy_frame_put(frame, "least_gpus", (double)class->least_gpus);
        wy_frame_put(frame, "most_gpus", (double)class->most_gpus);
        wy_frame_put(frame, "jobs", (double)own.jobs);
        wy_frame_put(frame, "queued_share", (double)own.queued / (double)own.jobs);
        wy_frame_put(frame, "mean_wait_h", mean_hours(own.sum, own.jobs));
        wy_frame_put(frame, "max_wait_h", wy_hours(own.longest));
        if (has_recorded)
            wy_frame_put(frame, "recorded_mean_wait_h", mean_hours(class->recorded.sum, class->recorded.jobs));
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
    return (double)stats->states[WY_WAITING] > queue[first];
}

bool wy_job_stats_report(wy_job_stats *stats, wy_result *result, GError **error)
{
    wy_result_declare(result, wy_job_stats_terms);
    const int64_t *states = stats->states;
    int64_t submitted = states[WY_FINISHED] + states[WY_RUNNING] + states[WY_WAITING] + states[WY_REJECTED];
    wy_result_set_count(result, submitted, "jobs.submitted");
    for (wy_job_state state = WY_FINISHED; state <= WY_REJECTED; state++)
        wy_result_set_count(result, states[state], "jobs.%s", wy_job_state_names[state]);
    wy_result_set(result, (double)submitted / wy_hours(stats->length) * 24, "jobs.per_day");
    wy_result_set(result, stats->node_ticks / WY_HOUR, "jobs.node_hours");
    wy_result_set(result, stats->gpu_ticks / WY_HOUR, "jobs.gpu_hours");

    waits simulated = {0}, recorded = {0};
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        add_waits(&simulated, stats->classes[i].simulated);
        add_waits(&recorded, stats->classes[i].recorded);
    }
    report_waits(result, "jobs", simulated, &stats->simulated);
    if (recorded.jobs)
        report_waits(result, "jobs.recorded", recorded, &stats->recorded);
    report_sizes(stats, result, recorded.jobs > 0);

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
                       " jobs were rejected, as they can never fit the fleet or its power budget",
                       states[WY_REJECTED], submitted);
    return wy_series_store(result, "waiting_jobs", &stats->queue_edges, stats->step, WY_MEAN, error);
}
