/* The forms in which one run plays its pool traces. Form 0 is the pool trace itself, and the next are the levels of the
 * cap. Then comes one for each tenant: the whole trace with that tenant's saves written into it.
 *
 * The scheduler asks for a form when a job is to play it, and needs no samples. The load writes those, outside the
 * serial stage. */
#pragma once

#include "scheduler/rules.h"

typedef struct {
    size_t count; /* of all forms of all pool traces */

    const wy_rules *rules;     /* the rest is private */
    struct wy_derived **items; /* NULL until it is asked for */
    int64_t *jobs;             /* that could have played it */
    wy_tick saving_ticks;      /* of all forms with saves */
} wy_derived_traces;

/* It borrows the rules. */
wy_derived_traces wy_derived_traces_new(const wy_rules *rules);
void wy_derived_traces_clear(wy_derived_traces *traces);

/* An index over all forms, which in form 0 is that of the pool trace. */
static inline size_t wy_derived_index(const wy_fleet *fleet, size_t pool_trace, size_t form)
{
    return form * wy_pool_trace_count(fleet) + pool_trace;
}

/* The pool trace at a level above 0, without samples. It lives as long as `traces`. NULL if it cannot be made. */
const wy_pool_trace *wy_capped_trace(wy_derived_traces *traces, size_t pool_trace, size_t level, GError **error);

/* The form for a job of the tenant that saves after each `interval` of a pool trace without limits. It is 0 until so
 * many jobs have asked that the form is worth making, and always 0 for another interval than it was made with. */
uint16_t wy_form_with_saves(wy_derived_traces *traces, size_t pool_trace, int tenant, wy_tick interval);

/* Any thread may call the rest. The trace at an index, of which only the times are set; NULL until it is asked for. */
const wy_trace *wy_derived_trace(const wy_derived_traces *traces, size_t index);
/* How many floats its samples take. */
size_t wy_derived_size(const wy_derived_traces *traces, size_t index);
/* Writes them into `memory`, once, and returns the pool trace, which borrows that and `traces`. */
wy_pool_trace wy_derived_write(const wy_derived_traces *traces, size_t index, float *memory);
