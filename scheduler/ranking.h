/* One tenant's jobs in the order of a rank, and of their `place` where ranks are equal. */
#pragma once

#include "workloads/jobs/job.h"

/* A binary heap of small entries. The jobs themselves stay where they were put. */
typedef struct {
    wy_tick rank;
    int64_t place;
    size_t slot;
} wy_ranking_entry;

/* Zeroed, it is empty. */
typedef struct {
    size_t count;
    wy_ranking_entry *heap; /* the entries from `count` to `slots` keep the slots that are free */
    wy_job *jobs;
    size_t slots, heap_capacity, job_capacity;
} wy_ranking;

void wy_ranking_clear(wy_ranking *ranking);

/* False if memory ran out. */
bool wy_ranking_push(wy_ranking *ranking, const wy_job *job, wy_tick rank);

/* The job of the lowest rank, or NULL. It stays valid until the next push. */
static inline const wy_job *wy_ranking_head(const wy_ranking *ranking)
{
    return ranking->count ? &ranking->jobs[ranking->heap[0].slot] : NULL;
}

/* Removes that job. */
void wy_ranking_pop(wy_ranking *ranking);

/* Removes whichever job is quickest to remove, and returns it, or NULL. */
static inline const wy_job *wy_ranking_take(wy_ranking *ranking)
{
    return ranking->count ? &ranking->jobs[ranking->heap[--ranking->count].slot] : NULL;
}
