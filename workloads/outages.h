/* A record of node failures: a table with a start and an end in each row, or a JSON array of `fault_start` and
 * `fault_end` events. docs/model/failures.md describes both. */
#pragma once

#include "core/result.h"
#include "readers/file_keys.h"

/* A run draws or reads no more, over all pools. */
#define WY_MOST_FAILURES 1e7

/* One node's time under repair, from the period's start. */
typedef struct {
    wy_tick start, end;
} wy_outage;

/* Returns the wy_outage of each failure that touches the period, by start; one that never ends lasts WY_LONGEST.
 * `name` is the key's dotted name, under which the file is added to the sources of `notes`. */
GArray *wy_outages_read(const wy_file_keys *keys, const wy_period *period, const char *name, wy_result *notes,
                        GError **error);
