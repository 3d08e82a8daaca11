/* Keeps the running jobs within the budget as it stands now, by capping and pausing them. */
#pragma once

#include "scheduler/running/runs.h"

/* So long after the cap has changed, it is not raised unless the budget changes. Every change cuts every job's
 * placement, and a load that hovers at a level would otherwise make one at most starts and ends. */
#define WY_CAP_HOLD_OFF (5 * WY_MINUTE)

enum { WY_CAPPED_GPUS, WY_PAUSED_GPUS, WY_CAP_W, WY_STEP_SERIES };

typedef struct {
    wy_tick next_check; /* when the cap is to be raised if nothing else happens, or WY_NEVER */

    wy_runs *runs;   /* the rest is private */
    bool is_at_rest; /* the last check found no job capped or paused */
    wy_tick length, step;
    wy_tick raise_from, counted;
    int64_t budget;
    size_t counted_level, deepest_level;
    double amounts[WY_STEP_SERIES], sums[WY_STEP_SERIES], *edges[WY_STEP_SERIES];
} wy_steps_state;

extern const wy_term wy_step_terms[];

/* It acts only on runs that count their power. The series have a mean for each `step`. Clear it in either case. */
bool wy_steps_init(wy_steps_state *steps, wy_runs *runs, wy_tick length, wy_tick step, GError **error);
void wy_steps_clear(wy_steps_state *steps);

/* Lets paused jobs go on as far as they fit. Returns whether any did. */
bool wy_steps_resume(wy_steps_state *steps, wy_tick now);

/* Whether wy_steps_keep_budget() would do nothing, as no step is at work and no budget binds yet. */
static inline bool wy_steps_can_rest(const wy_steps_state *steps, wy_tick now)
{
    return steps->is_at_rest && now < steps->runs->uncounted_until;
}

/* Pauses as few jobs and sets the highest cap that fit the budget, or does all that it can. */
void wy_steps_keep_budget(wy_steps_state *steps, wy_tick now);

/* The power that a new job of a pausable tenant may count without being paused at once; below zero if there is none. */
int64_t wy_steps_room(const wy_runs *runs, int tenant);

/* Sets the figures and series, at the period's end. */
bool wy_steps_report(wy_steps_state *steps, wy_result *result, GError **error);
