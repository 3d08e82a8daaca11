#include "sim/studies/workers.h"

#include <inttypes.h>

#include "sim/scenario/settings.h"

typedef struct {
    const wy_team *team;
    size_t count;
    GMutex lock; /* of all that follows */
    size_t next, failed_index;
    double done; /* tasks, and parts of those that are under way */
    GError *failure;
} shift;

typedef struct {
    shift *shift;
    double done;
} turn;

static bool report(double done, void *data)
{
    turn *mine = data;
    shift *all = mine->shift;
    const wy_progress *progress = &all->team->progress;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->lock);
    all->done += done - mine->done;
    mine->done = done;
    return !progress->report || progress->report(MIN(all->done / (double)all->count, 1), progress->data);
}

/* Takes the failure of the task at `*index`, if any, and hands out the next. */
static bool take_turn(shift *all, size_t *index, GError **failure)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->lock);
    if (*failure && (!all->failure || *index < all->failed_index)) {
        g_clear_error(&all->failure);
        all->failure = g_steal_pointer(failure);
        all->failed_index = *index;
    }
    *index = all->next++;
    return !all->failure && *index < all->count;
}

bool wy_team_do(const wy_team *team, size_t count, wy_task *task, void *data, GError **error)
{
    shift all = {team, count};
    g_mutex_init(&all.lock);
    /* A region of one thread leaves all of them to the regions inside it. */
#pragma omp parallel num_threads(CLAMP(count, 1, (size_t)team->threads))
    {
        g_autoptr(GError) failure = NULL;
        for (size_t index = 0; take_turn(&all, &index, &failure);) {
            turn mine = {&all};
            wy_run_options options = {count > 1 ? 1 : team->threads, {report, &mine}};
            if (task(index, &options, data, &failure) && !report(1, &mine))
                g_set_error(&failure, WY_ERROR, WY_CANCELLED, "stopped");
        }
    }
    g_mutex_clear(&all.lock);
    if (all.failure)
        g_propagate_error(error, all.failure);
    return !all.failure;
}

wy_result *wy_run_with_seed(const wy_scenario *scenario, int64_t seed, const wy_run_options *options, GError **error)
{
    g_autoptr(wy_scenario) seeded = wy_scenario_copy(scenario);
    g_autofree char *text = g_strdup_printf("%" PRId64, seed);
    g_autoptr(wy_site) site =
        wy_scenario_set(seeded, "seed", text, error) ? wy_site_new(seeded, options->threads, error) : NULL;
    return site ? wy_site_run(site, options, error) : NULL;
}

bool wy_site_has_seeds(const wy_site *site, size_t seeds, GError **error)
{
    double most = wy_section_key(&wy_settings_section, "seed")->max;
    return (double)site->settings->seed + (double)seeds - 1 <= most ||
           wy_fail(error, "%zu seeds from %" PRId64 " go past the highest, %.0f; start lower", seeds,
                   site->settings->seed, most);
}
