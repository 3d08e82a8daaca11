/* The most, or the least, of a key at which every limit holds on every seed. */
#pragma once

#include "sim/studies/limit.h"
#include "sim/studies/size/demand.h"

enum { WY_MOST_SIZE_SEEDS = 1000 };

typedef struct {
    const wy_scenario *scenario;
    const char *key;
    bool seeks_most;
    const char *between; /* LOW:HIGH[:STEP], or NULL */
    wy_size_limit limits[WY_MOST_LIMITS];
    size_t limit_count, seeds;
    wy_demand_rule demand;
    const char *command; /* for the provenance */
} wy_size_spec;

extern const wy_term wy_size_terms[];

/* A search that finds nothing still has a result, in which `value` is absent and says why. */
wy_result *wy_size(const wy_size_spec *spec, const wy_team *team, GError **error);

/* That result for people, in the manner of output/terminal/terminal.h. */
char *wy_terminal_size(const wy_result *result, bool styled);
