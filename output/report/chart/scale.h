/* An axis of a chart: where values fall on it, and its ticks. */
#pragma once

#include "core/calendar.h"

/* Times are ticks since 1970 in UTC. Categories are numbered from 0 in the order of their names. */
typedef enum { WY_LINEAR, WY_LOG, WY_TIME, WY_CATEGORIES } wy_scale_kind;

typedef struct {
    double value;
    char *label;
} wy_scale_tick;

typedef struct {
    wy_scale_kind kind;
    char *title;
    const char *unit;    /* "" if it has none */
    const wy_zone *zone; /* of times */
    double least, most;
    GPtrArray *names; /* of categories */
    GArray *ticks;    /* of wy_scale_tick, after wy_scale_choose_ticks() */
} wy_scale;

/* A linear scale that includes no value yet. */
wy_scale wy_scale_empty(void);
void wy_scale_clear(wy_scale *scale);

/* The number of the category, which is added if it is new. This makes it a scale of categories. */
double wy_scale_category(wy_scale *scale, const char *name);
/* Widens the scale to `value`. Returns false if it cannot be shown: NAN, or not above zero on a log scale. */
bool wy_scale_include(wy_scale *scale, double value);
/* Chooses the ticks, after moving the ends out to round values if `rounds`. */
void wy_scale_choose_ticks(wy_scale *scale, bool rounds);

/* From 0 at the least value to 1 at the most; NAN for what cannot be shown. */
double wy_scale_position(const wy_scale *scale, double value);
