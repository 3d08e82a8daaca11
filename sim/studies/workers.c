#include "sim/studies/workers.h"

#include <inttypes.h>

#include "sim/scenario/settings.h"

typedef struct {
    const wy_workers *workers;
    size_t count;
    GMutex lock; /* of all that follows */
    size_t next, failed_index;
    double done; /* tasks, and parts of those that are under way */
    GError *failure;
} task_queue;

typedef struct {
    task_queue *queue;
    double done;
} task_progress;

static bool report(double done, void *data)
{
    task_progress *own = data;
    task_queue *queue = own->queue;
    const wy_progress *progress = &queue->workers->progress;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    queue->done += done - own->done;
    own->done = done;
    return !progress->report || progress->report(MIN(queue->done / (double)queue->count, 1), progress->data);
}

/* Takes the failure of the task at `*index`, if any, and hands out the next. */
static bool next_task(task_queue *queue, size_t *index, GError **failure)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    if (*failure && (!queue->failure || *index < queue->failed_index)) {
        g_clear_error(&queue->failure);
        queue->failure = g_steal_pointer(failure);
        queue->failed_index = *index;
    }
    *index = queue->next++;
    return !queue->failure && *index < queue->count;
}

bool wy_workers_run(const wy_workers *workers, size_t count, wy_task *task, void *data, GError **error)
{
    task_queue queue = {workers, count};
    g_mutex_init(&queue.lock);
    /* A region of one thread leaves all of them to the regions inside it. */
#pragma omp parallel num_threads(CLAMP(count, 1, (size_t)workers->threads))
    {
        g_autoptr(GError) failure = NULL;
        for (size_t index = 0; next_task(&queue, &index, &failure);) {
            task_progress own = {&queue};
            wy_run_options options = {count > 1 ? 1 : workers->threads, {report, &own}};
            if (task(index, &options, data, &failure) && !report(1, &own))
                g_set_error(&failure, WY_ERROR, WY_CANCELLED, "stopped");
        }
    }
    g_mutex_clear(&queue.lock);
    if (queue.failure)
        g_propagate_error(error, queue.failure);
    return !queue.failure;
}

wy_site *wy_site_with_seed(const wy_scenario *scenario, int64_t seed, int threads, GError **error)
{
    g_autoptr(wy_scenario) seeded = wy_scenario_copy(scenario);
    g_autofree char *text = g_strdup_printf("%" PRId64, seed);
    return wy_scenario_set(seeded, "seed", text, error) ? wy_site_new(seeded, threads, error) : NULL;
}

wy_result *wy_run_with_seed(const wy_scenario *scenario, int64_t seed, const wy_run_options *options, GError **error)
{
    g_autoptr(wy_site) site = wy_site_with_seed(scenario, seed, options->threads, error);
    return site ? wy_site_run(site, options, error) : NULL;
}

bool wy_check_seeds(const wy_site *site, size_t seeds, GError **error)
{
    double most = wy_section_key(&wy_settings_section, "seed")->max;
    return (double)site->settings->seed + (double)seeds - 1 <= most ||
           wy_fail(error, "%zu seeds from %" PRId64 " go past the highest, %.0f; start lower", seeds,
                   site->settings->seed, most);
}
