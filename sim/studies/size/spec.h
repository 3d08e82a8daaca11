/* The question that a search answers. */
#pragma once

#include "sim/studies/limit.h"
#include "sim/studies/size/demand.h"

enum { WY_MOST_SIZE_SEEDS = 1000 };

typedef struct {
    const wy_scenario *scenario;
    const char *key;
    bool seeks_most;
    const char *between; /* LOW:HIGH[:STEP], or NULL */
    wy_figure_limit limits[WY_MOST_LIMITS];
    size_t limit_count, seeds;
    wy_demand_rule demand;
    const char *best_figure; /* NULL, or a figure whose mean at the answer becomes `best.value` */
    bool best_is_lowest;
    const char *command; /* for the provenance */
} wy_size_spec;

/* Describes the figures and tables in the result of a search. */
extern const wy_term wy_size_terms[];
