/* Running totals, which roll over, are reset, stall and drop out. docs/how-to/meters-check.md gives the rules. */
#pragma once

#include "core/clock.h"

/* When a meter was replaced or moved. */
typedef struct {
    wy_tick utc;
    bool has_time; /* other than the midnight of a date */
} wy_meter_change;

/* The last four befall only a register. */
typedef enum {
    WY_MISSING_EVENT,
    WY_ESTIMATED_EVENT,
    WY_ZERO_EVENT,
    WY_NEGATIVE_EVENT,
    WY_ROLLOVER_EVENT,
    WY_RESET_EVENT,
    WY_STRAY_EVENT,
    WY_LEAP_EVENT,
    WY_EVENT_KINDS,
} wy_meter_event_kind;

typedef struct {
    wy_meter_event_kind kind;
    wy_tick from, to;
    size_t intervals;
} wy_meter_event;

typedef struct {
    size_t count;         /* of intervals; each of the next three has one entry more */
    const wy_tick *edges; /* rising */
    double *values;       /* the total at each edge, or NAN */
    bool *is_estimated;
    double rollover; /* the total at which it shows 0 again, or NAN */
    const wy_meter_change *changes;
    size_t change_count;
    GArray *events; /* of wy_meter_event, which are added to */
} wy_register;

/* Overwrites `values` and `is_estimated` with those of each interval: the rise an hour, or NAN where it is unknown. */
bool wy_register_to_rates(const wy_register *meter, GError **error);
