/* The values of a key among which a search chooses. */
#pragma once

#include "sim/studies/range.h"

typedef struct {
    wy_range values; /* ascending */
    int64_t least;   /* the lowest index that the key allows */
    /* The index of the scenario's own value, where the search starts; -1 if --between gave the ends. */
    int64_t start;
    bool ends_at_key_maximum; /* or else the last value is only where the search gives up */
} wy_candidates;

/* `between` is LOW:HIGH or LOW:HIGH:STEP, or NULL to spread out from the key's value in the resolved `scenario`. The
 * default step is 1 for a count, a minute or a second for a duration, and otherwise keeps four digits. */
bool wy_candidates_read(const char *key, const char *between, const wy_yaml *scenario, wy_candidates *candidates,
                        GError **error);
