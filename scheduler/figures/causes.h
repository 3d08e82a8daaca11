/* Why the load stepped: the largest rise and the largest fall of each minute that the scheduler made, with its cause.
 */
#pragma once

#include <math.h>

#include "scheduler/fleet.h"

typedef enum {
    WY_NO_CAUSE, /* the jobs' own steps, or many small events */
    WY_JOB_STARTS,
    WY_JOB_ENDS,
    WY_SAVE_BEGINS,
    WY_SAVE_ENDS,
    WY_RESTART_ENDS,
    WY_NODE_FAILS,
    WY_JOB_PREEMPTED,
    WY_CAP_CHANGES,
    WY_PAUSE_BEGINS,
    WY_PAUSE_ENDS,
    WY_FLEET_CHANGES,
    WY_CAUSES
} wy_cause;

/* For people, to follow "caused by": "a save", "a failure". */
extern const char *const wy_cause_names[];

typedef struct {
    wy_cause cause;
    wy_tick at;
    double kw; /* by the jobs' mean power; below zero for a fall */
} wy_load_step;

/* How long a pool trace takes to start up from an offset. */
typedef struct {
    const wy_pool_trace *played;
    wy_tick offset, ticks;
} wy_start_up;

enum { WY_KEPT_START_UPS = 256 };

/* It may outlive a run. */
typedef struct {
    double least_w;              /* a step that is smaller is not kept: 1 % of the nameplate */
    double net_w, by[WY_CAUSES]; /* at the present tick */
    wy_tick length;
    struct wy_minute_steps *minutes;
    wy_start_up start_ups[WY_KEPT_START_UPS]; /* on a small site every job is large, and each would search its trace */
} wy_causes;

wy_causes *wy_causes_new(const wy_fleet *fleet, wy_tick length, GError **error);
void wy_causes_free(wy_causes *causes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_causes, wy_causes_free)

/* Notes a change of power at the present tick. */
static inline void wy_causes_add(wy_causes *causes, wy_cause cause, double watts)
{
    causes->net_w += watts;
    causes->by[cause] += watts;
}

/* The slow paths of the two functions below. */
bool wy_causes_keep_ramp(wy_causes *causes, wy_cause cause, double watts, const wy_pool_trace *played, wy_tick now,
                         wy_tick offset);
void wy_causes_keep_tick(wy_causes *causes, wy_tick now);

/* The same for a job that begins to play at `offset`. A large one counts from when its trace has started up. */
static inline void wy_causes_add_start(wy_causes *causes, wy_cause cause, double watts, const wy_pool_trace *played,
                                       wy_tick now, wy_tick offset)
{
    if (watts < causes->least_w || !wy_causes_keep_ramp(causes, cause, watts, played, now, offset))
        wy_causes_add(causes, cause, watts);
}

/* Ends the present tick. Its changes are one step, whose cause is that of their largest part. */
static inline void wy_causes_end_tick(wy_causes *causes, wy_tick now)
{
    if (fabs(causes->net_w) >= causes->least_w)
        wy_causes_keep_tick(causes, now);
    causes->net_w = 0;
    for (int i = 0; i < WY_CAUSES; i++)
        causes->by[i] = 0;
}

/* The largest step at a tick from `from` to `to`, both included: a rise if `sign` is 1, a fall if it is -1, and either
 * if it is 0. Without one, the cause is WY_NO_CAUSE. */
wy_load_step wy_causes_largest(const wy_causes *causes, wy_tick from, wy_tick to, int sign);
