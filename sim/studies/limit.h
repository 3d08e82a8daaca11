/* A limit on a figure of a run: FIGURE<=VALUE or FIGURE>=VALUE. */
#pragma once

#include "core/result.h"

enum { WY_MOST_LIMITS = 16 };

typedef struct {
    char figure[200];
    bool is_floor; /* >= */
    double bound;  /* in the figure's unit */
} wy_figure_limit;

/* Reads the value of a --limit, such as "it.peak_kw<=10000". */
bool wy_figure_limit_parse(const char *text, wy_figure_limit *limit, GError **error);
/* Reads each of `texts`, which NULL ends and which may be NULL, into room for WY_MOST_LIMITS. */
bool wy_figure_limits_parse(char *const *texts, wy_figure_limit *limits, size_t *count, GError **error);
/* As it would be typed. The caller frees it. */
char *wy_figure_limit_text(const wy_figure_limit *limit);

/* Returns by how much `figure` misses the limit: zero or less if the limit holds, and NAN if `figure` is NAN. */
static inline double wy_figure_limit_excess(const wy_figure_limit *limit, double figure)
{
    return limit->is_floor ? limit->bound - figure : figure - limit->bound;
}

/* Fails if `run` has no figure of that name, or if it is text. An absent figure passes. `option` is for the message. */
bool wy_figure_is_number(const wy_result *run, const char *option, const char *name, GError **error);

/* Where in `run` the figure is measured: "facility" for the utility meter, or else an IT boundary. NULL if it is not a
 * figure of power or energy, nor one that follows from them. */
const char *wy_figure_limit_boundary(const wy_figure_limit *limit, const wy_result *run);
