/* A limit on a figure of a run: FIGURE<=VALUE or FIGURE>=VALUE. */
#pragma once

#include "core/result.h"

enum { WY_MOST_LIMITS = 16 };

typedef struct {
    char figure[200];
    bool is_floor; /* >= */
    double bound;  /* in the figure's unit */
} wy_size_limit;

bool wy_size_limit_parse(const char *text, wy_size_limit *limit, GError **error);
/* As it would be typed. The caller frees it. */
char *wy_size_limit_text(const wy_size_limit *limit);

/* By how much `figure` is on the wrong side; not above zero if the limit holds, and NAN if the figure is. */
static inline double wy_size_limit_excess(const wy_size_limit *limit, double figure)
{
    return limit->is_floor ? limit->bound - figure : figure - limit->bound;
}

/* Fails unless a run has the limit's figure, as a number or as absent. */
bool wy_size_limit_applies(const wy_size_limit *limit, const wy_result *run, GError **error);

/* Where in `run` the figure is measured: "facility" for the utility meter, or else an IT boundary. NULL if it is not a
 * figure of power or energy, nor one that follows from them. */
const char *wy_size_limit_boundary(const wy_size_limit *limit, const wy_result *run);
