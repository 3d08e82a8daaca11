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

/* Every job comes and goes, and few are looked for. So the groups are wide, and a change is one addition a tier. */
enum { WY_ROSTER_TIERS = 3, WY_ROSTER_GROUP_BITS = 5 };

/* Zeroed, it is empty. */
typedef struct {
    int64_t gpus;                     /* of all its jobs */
    int64_t paused_gpus, picked_gpus; /* for its users: so many at the line's end are paused, or picked to be stopped */

    wy_roster_entry *entries;       /* the rest is private */
    int64_t *sums[WY_ROSTER_TIERS]; /* the GPUs of each group of entries, of each group of those, and so on */
    size_t count, capacity;
} wy_roster;

void wy_roster_clear(wy_roster *roster);

/* These three are private. */
static inline size_t wy_roster_group(size_t index, int tier)
{
    return index >> (tier + 1) * WY_ROSTER_GROUP_BITS;
}

static inline void wy_roster_count(wy_roster *roster, size_t index, int64_t gpus)
{
    for (int tier = 0; tier < WY_ROSTER_TIERS; tier++)
        roster->sums[tier][wy_roster_group(index, tier)] += gpus;
}

bool wy_roster_compact(wy_roster *roster, uint32_t *indices);

/* Appends a job, and sets `indices[run]` to its index, as it does again for every job whenever they move. False if
 * memory ran out. */
static inline bool wy_roster_add(wy_roster *roster, uint32_t run, int64_t gpus, uint32_t *indices)
{
    if (roster->count == roster->capacity && !wy_roster_compact(roster, indices))
        return false;
    indices[run] = (uint32_t)roster->count;
    roster->entries[roster->count] = (wy_roster_entry){gpus, run};
    roster->gpus += gpus;
    wy_roster_count(roster, roster->count++, gpus);
    return true;
}

/* Removes the job at an index, which has so many GPUs. */
static inline void wy_roster_remove(wy_roster *roster, uint32_t index, int64_t gpus)
{
    roster->entries[index].gpus = 0;
    roster->gpus -= gpus;
    wy_roster_count(roster, index, -gpus);
}

/* The job that holds the GPU at `position`, which is from 0 and below `gpus`. */
uint32_t wy_roster_at(const wy_roster *roster, int64_t position);
