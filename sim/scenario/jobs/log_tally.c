#include "sim/scenario/jobs/log_tally.h"

#include <string.h>

#include "sim/scenario/jobs/log_sizes.h"

/* The sums of jobs that have the same traits. A log has millions of jobs, and only a few sets of traits. */
typedef struct {
    uint32_t traits; /* a bit for each */
    int64_t jobs;
    double node_ticks, gpu_ticks, held_node_ticks;
} batch;

enum { BATCHES = 61 };

typedef struct {
    wy_log_tally *tally;
    const wy_log_keys *stated;
    const wy_job_log *log;
    wy_log_choices *choices;
    GError **error;
    batch batches[BATCHES]; /* by their traits, modulo that number */
} counter;

static void empty_batch(batch *full, wy_log_tally *tally)
{
    for (uint32_t traits = full->traits; traits; traits &= traits - 1) {
        int trait = __builtin_ctz(traits);
        tally->jobs[trait] += full->jobs;
        tally->node_ticks[trait] += full->node_ticks;
        tally->gpu_ticks[trait] += full->gpu_ticks;
        tally->held_node_ticks[trait] += full->held_node_ticks;
    }
    *full = (batch){0};
}

#define IF(trait, condition) ((condition) ? UINT32_C(1) << WY_JOBS_##trait : 0)

/* A bit for each trait. `job` has the record's size, and `node` stands for its pools. */
static uint32_t size_traits(const counter *self, const wy_log_record *record, const wy_job *job,
                            const wy_log_options *options)
{
    const wy_hardware *node = wy_log_option_at(options, 0)->node;
    bool by_nodes = !record->size_in_gpus && !node->counts_cores;
    return IF(IN_CORE_POOLS, node->counts_cores) | IF(SHORT_OF_GPUS, record->size_in_gpus && node->counts_cores) |
           IF(ON_UNUSED_GPUS, by_nodes && self->log->records_gpus) | IF(SIZED_BY_NODES, by_nodes) |
           IF(SIZED_BY_CORES, !record->size_in_gpus && (by_nodes ? record->gives_only_cores : record->cores > 0)) |
           IF(CORES_AS_NODES,
              by_nodes && record->gives_only_cores && !node->cores && isnan(self->stated->cores_per_node)) |
           IF(SHARING_GPUS, record->shares_gpu) | IF(ON_SLICES, record->has_slices) |
           IF(SPREAD,
              record->size_in_gpus && !node->counts_cores && (record->nodes - 1.0) * node->gpus >= record->size) |
           IF(ON_UNLIKE_NODES, !job->size_in_gpus && options->has_unlike_nodes);
}

static uint32_t time_traits(const wy_log_record *record)
{
    return IF(SUSPENDED, record->was_suspended) | IF(LOOSE_PARTS, record->is_loose_part) |
           IF(WITHOUT_START, record->wait < 0) | IF(STILL_RUNNING, record->is_still_running) |
           IF(OVER_LIMIT, record->limit && record->runtime > record->limit);
}

static uint32_t power_traits(wy_log_reading reading, const wy_log_options *options)
{
    bool at_busy_w = !wy_log_is_measured(reading) && wy_log_option_at(options, 0)->play.is_level;
    return IF(ON_TRACES, !wy_log_option_at(options, 0)->play.is_level) | IF(UNMEASURED, !wy_log_is_measured(reading)) |
           IF(AT_BUSY_W, at_busy_w) | IF(WITH_UTILIZATION, at_busy_w && !isnan(reading.utilization));
}

static bool count_record(void *data, const wy_log_record *record)
{
    counter *self = data;
    const wy_log_options *options = wy_log_choices_prepare(self->choices, record, self->error);
    if (!options)
        return false;
    const wy_hardware *node = wy_log_option_at(options, 0)->node;
    wy_job job;
    wy_log_size_job(self->stated, record, node, &job);
    double nodes = wy_log_job_nodes(&job, node), runtime = (double)record->runtime;
    double held = record->size_in_gpus && record->nodes ? record->nodes : nodes;
    self->tally->startup_node_ticks += nodes * wy_log_options_startup(options, runtime);
    uint32_t traits = IF(USED, true) | size_traits(self, record, &job, options) | time_traits(record) |
                      power_traits(wy_job_log_reading(self->log, record), options);
    batch *like = &self->batches[traits % BATCHES];
    if (like->traits != traits)
        empty_batch(like, self->tally);
    like->traits = traits;
    like->jobs++;
    like->node_ticks += nodes * runtime;
    like->gpu_ticks += nodes * wy_node_gpus(node) * runtime;
    like->held_node_ticks += held * runtime;
    return true;
}

bool wy_log_tally_count(wy_log_tally *tally, const wy_log_keys *stated, const wy_log_playback *playback,
                        wy_log_choices *choices, GError **error)
{
    *tally = (wy_log_tally){0};
    memcpy(tally->skipped, playback->log->skipped, sizeof tally->skipped);
    counter self = {tally, stated, playback->log, choices, error};
    if (!wy_log_playback_visit(playback, tally->skipped, count_record, &self))
        return false;
    for (size_t i = 0; i < BATCHES; i++)
        empty_batch(&self.batches[i], tally);
    return true;
}
