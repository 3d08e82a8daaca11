/* The running jobs of one tenant in one pool, in the order of their starts. Laid end to end, their GPUs form a line,
 * and the job that holds any point of it is found in a few short searches. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t gpus; /* 0 once the job has left */
    uint32_t run;
} wy_roster_entry;

enum { WY_ROSTER_TIERS = 3 };

/* Zeroed, it is empty. */
typedef struct {
    int64_t gpus;                     /* of all its jobs */
    int64_t paused_gpus, picked_gpus; /* for its users: so many at the line's end are paused, or picked to be stopped */

    wy_roster_entry *entries;       /* the rest is private */
    int64_t *sums[WY_ROSTER_TIERS]; /* the GPUs of each group of entries, of each group of those, and so on */
    size_t count, capacity;
} wy_roster;

void wy_roster_clear(wy_roster *roster);

/* Appends a job, and sets `indices[run]` to its index, as it does again for every job whenever they move. False if
 * memory ran out. */
bool wy_roster_add(wy_roster *roster, uint32_t run, int64_t gpus, uint32_t *indices);

/* Removes the job at an index, which has so many GPUs. */
void wy_roster_remove(wy_roster *roster, uint32_t index, int64_t gpus);

/* The job that holds the GPU at `position`, which is from 0 and below `gpus`. */
uint32_t wy_roster_at(const wy_roster *roster, int64_t position);
