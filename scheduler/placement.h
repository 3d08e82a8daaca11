/* Placements: all that the load needs to know of jobs and of anything else that occupies nodes. */
#pragma once

#include "core/buffer.h"
#include "core/clock.h"

/* Final once made. While it lasts, it adds weight x scale x (its trace on one node - idle) to the load. */
typedef struct {
    wy_tick start, end; /* from the period's start, and not cut to the period */
    double weight;      /* nodes */
    int32_t offset;     /* the tick of the trace that plays at `start` */
    uint16_t trace, pool;
    float scale; /* 1 to play the trace as it is; below zero, a trace above idle draws less than idle */
} wy_placement;

typedef struct {
    wy_placement *items;
    size_t count, capacity;
} wy_placements;

/* False if memory ran out. */
static inline bool wy_placements_add(wy_placements *list, wy_placement placement)
{
    if (!wy_reserve(&list->items, &list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = placement;
    return true;
}

/* Yields placements in start order. Each kind of source has this as its first member. */
typedef struct wy_placement_source wy_placement_source;
struct wy_placement_source {
    /* Appends those not yet given that start before `until`, which never decreases. Calls may come from different
     * threads, one at a time. */
    bool (*advance)(wy_placement_source *source, wy_tick until, wy_placements *placements, GError **error);
};
