/* The `week` and `season` keys, by which arrivals follow the hour of the week and the day of the year. */
#pragma once

#include "sim/scenario/site.h"
#include "workloads/shape.h"

typedef struct wy_shape_keys wy_shape_keys;

extern const wy_section wy_week_section, wy_season_section;

/* Sets `shape` from both keys; one that is NULL is flat. `owner` is the path of their section, such as "jobs". */
bool wy_site_read_shape(const wy_site *site, const char *owner, const wy_shape_keys *week, const wy_shape_keys *season,
                        wy_shape *shape, GError **error);
