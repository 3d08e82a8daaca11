/* A grid operator's limits on how fast a load may change. */
#pragma once

#include "core/clock.h"

enum { WY_MOST_RULES = 32, WY_MOST_RULE_PARTS = 4 };

typedef enum {
    WY_SWING, /* kW: the maximum less the minimum within the span */
    WY_RAMP,  /* kW/min: the change of the sliding one-minute mean across the span, divided by the span */
    WY_BAND,  /* kW: the root mean square, over the span, of what lies within a band of frequencies */
    WY_FALL,  /* kW: the maximum within the span less its last value */
} wy_measure;

/* One limit. */
typedef struct {
    wy_measure measure;
    double limit;
    wy_tick span;
    double low_hz, high_hz; /* of a band */
    wy_tick excerpt;        /* how much of the load to keep around the worst case; 0 for what suits the span */
} wy_rule_part;

/* Whether one-minute means cannot show it. */
static inline bool wy_rule_part_needs_ticks(const wy_rule_part *part)
{
    return part->measure == WY_BAND || part->span % WY_MINUTE;
}

/* A rule of the user's has one part, and no texts but its name. All texts are borrowed. */
typedef struct {
    const char *name;
    size_t part_count;
    wy_rule_part parts[WY_MOST_RULE_PARTS];
    const char *grid_operator, *status, *as_of, *source;
    const char *not_checked; /* NULL if the rule has no other parts */
    double applies_above_kw; /* NAN if it is not known */
} wy_rule;
