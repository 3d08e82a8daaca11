/* Placements: all that the load needs to know of jobs and of anything else that occupies nodes. */
#pragma once

#include "core/buffer.h"
#include "core/clock.h"

/* Final once made. While it lasts, it adds weight x (scale x (its trace on one node - idle) + flat_w) to the
 * load. */
typedef struct {
    wy_tick start, end; /* from the period's start, and not cut to the period */
    double weight;      /* nodes */
    int32_t offset;     /* the tick of the trace that plays at `start` */
    uint16_t trace, pool;
    float scale;    /* 1 to play the trace as it is; below zero, a trace above idle draws less than idle */
    float flat_w;   /* of one node, as while a job saves */
    uint8_t tenant; /* its index + 1, where power is told apart by tenant; otherwise 0 */
    uint16_t form;  /* in which the trace plays, as under a cap; see derived.h */
} wy_placement;

/* What a job's placement holds of nodes that have so many GPUs, or cores. */
static inline int64_t wy_placement_gpus(const wy_placement *placement, int node_gpus)
{
    return (int64_t)(placement->weight * node_gpus + 0.5);
}

/* Whether they differ only in their weights and offsets, as the instances of a stream do. */
static inline bool wy_are_in_step(const wy_placement *one, const wy_placement *other)
{
    return one->start == other->start && one->end == other->end && one->trace == other->trace &&
           one->pool == other->pool && one->scale == other->scale && one->flat_w == other->flat_w &&
           one->tenant == other->tenant && one->form == other->form;
}

typedef struct {
    wy_placement *items;
    size_t count, capacity;
} wy_placements;

/* Appends one for the caller to fill in, which is much quicker than to copy one just made. NULL if memory ran out. */
static inline wy_placement *wy_placements_append(wy_placements *list)
{
    enum { FETCH_AHEAD = 16 };
    if (!wy_reserve(&list->items, &list->capacity, list->count + FETCH_AHEAD))
        return NULL;
    __builtin_prefetch(list->items + list->count + FETCH_AHEAD, 1);
    return &list->items[list->count++];
}

/* False if memory ran out. */
static inline bool wy_placements_add(wy_placements *list, wy_placement placement)
{
    wy_placement *added = wy_placements_append(list);
    if (added)
        *added = placement;
    return added;
}

/* Yields placements. Each kind of source has this as its first member. Calls may come from different threads, one at
 * a time. */
typedef struct wy_placement_source wy_placement_source;
struct wy_placement_source {
    /* Runs up to `until`, which never decreases, and appends the placements that have become final. None starts at or
     * after `until`, or before the last call of `cut`. */
    bool (*advance)(wy_placement_source *source, wy_tick until, wy_placements *placements, GError **error);
    /* Appends what has run up to there of all whose end is not yet certain. The rest follows later, as placements of
     * its own. NULL in a source whose placements are final when they start. */
    bool (*cut)(wy_placement_source *source, wy_placements *placements, GError **error);
    /* Does work that the other calls need not wait for, and changes nothing that they yield. Any thread may call it at
     * any time. It may be NULL. */
    void (*work_ahead)(wy_placement_source *source);
};
