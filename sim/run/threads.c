/* How many threads a run takes. */
#include <omp.h>

#include "sim/run/run.h"

static int count_in(const char *variable, int fallback)
{
    const char *text = g_getenv(variable);
    gint64 count = text ? g_ascii_strtoll(text, NULL, 10) : 0; /* "4(x2),3" counts as 4 */
    return count > 0 ? (int)MIN(count, G_MAXINT) : fallback;
}

/* Not every cluster binds a job to its cores, so OpenMP may see the whole node. */
static int cores_at_hand(void)
{
    int share = count_in("SLURM_CPUS_ON_NODE", G_MAXINT) / count_in("SLURM_STEP_TASKS_PER_NODE", 1);
    return CLAMP(count_in("SLURM_CPUS_PER_TASK", share), 1, omp_get_max_threads());
}

int wy_threads(int wanted)
{
    return MIN(wanted > 0 ? wanted : cores_at_hand(), WY_MOST_THREADS);
}
