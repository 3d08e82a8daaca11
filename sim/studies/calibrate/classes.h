/* The classes of job that get watts of their own, and the keys of a scenario that give them those. */
#pragma once

#include "sim/scenario/scenario.h"

enum { WY_MOST_CLASSES = 64 };

/* What is fitted for a class. The load is linear in each, and none is below zero. */
typedef enum {
    WY_ALLOCATED_PART, /* allocated_w less idle_w */
    WY_BUSY_PART,      /* busy_w less allocated_w */
    WY_SCALE_PART,     /* power_scale */
    WY_PARTS
} wy_part;

/* The jobs under one of a log's rules, or under several with one `class`; or a pool's jobs that meet no rule. */
typedef struct {
    char *name;
    GPtrArray *sections; /* the dotted names of its pool or rules */
    int pool;            /* WY_ANY_POOL unless all its jobs run in one */
    bool is_unnamed;     /* a rule without a `class` */
    bool states_watts;   /* a rule that has one of the fitted keys already */
    double idle_w;       /* of its pool, or the lowest of any */
    double rated_w;      /* of its pool, or the highest of any */
} wy_job_class;

/* Returns a copy of `scenario` that replays its logs as they ran, over their own span unless it states a period, and
 * without an earlier calibration. It fails if there is no log. */
wy_scenario *wy_scenario_as_run(const wy_scenario *scenario, GError **error);

/* Gives `busy_w` to each pool that states none: that of its idle nodes in `fleet`, or 0 if that is NULL. */
bool wy_scenario_default_busy_w(wy_scenario *scenario, const wy_fleet *fleet, GError **error);

/* Returns the site's classes, pools first, as wy_job_class. The caller frees the list. */
GPtrArray *wy_job_classes(const wy_site *site, GError **error);

/* Sets the keys of the class to give these parts. A part that is NAN leaves its key as it is. */
bool wy_job_class_set(const wy_job_class *class, const double parts[WY_PARTS], wy_scenario *scenario, GError **error);

/* Sets a key to a number, with nine significant digits. */
bool wy_scenario_set_number(wy_scenario *scenario, const char *section, const char *key, double value, GError **error);
