/* What one instance of a model draws and delivers, against its rate of requests. */
#pragma once

#include "readers/table/bytes.h"

enum { WY_MOST_CURVE_POINTS = 500 };
#define WY_MOST_CURVE_VALUE 1e9

typedef enum {
    WY_MEAN_W,
    WY_PEAK_W,
    WY_LATENCY_S,
    WY_P90_LATENCY_S,
    WY_FIRST_TOKEN_S,
    WY_TOKENS_PER_S,
    WY_COMPLETED_PER_S,
    WY_QUANTITIES,
} wy_curve_quantity;
/* As columns and keys spell them: "mean_w", "peak_w", ..., NULL */
extern const char *const wy_quantity_names[];

/* Values at ascending rates, with straight lines between. Beyond either end, the nearest holds. */
typedef struct {
    size_t count;
    double rates[WY_MOST_CURVE_POINTS], values[WY_MOST_CURVE_POINTS];
} wy_line;

/* A position on a line: the point at or below it, and the share of the way from that point to the next. */
typedef struct {
    size_t point;
    double beyond;
} wy_curve_position;

/* Where `rate` lies on a line that has at least one point. */
static inline wy_curve_position wy_line_find(const wy_line *line, double rate)
{
    size_t point = 0;
    for (size_t left = line->count; left > 1; left -= left / 2)
        point += line->rates[point + left / 2] <= rate ? left / 2 : 0;
    if (point + 1 == line->count || rate <= line->rates[point])
        return (wy_curve_position){point, 0};
    return (wy_curve_position){point, (rate - line->rates[point]) / (line->rates[point + 1] - line->rates[point])};
}

/* The value at `rate`, and the highest value. Both are NAN if the line has no point. */
double wy_line_at(const wy_line *line, double rate);
double wy_line_most(const wy_line *line);

/* The highest rate up to which the line stays at or below `value`: NAN if it starts above, INFINITY if it never passes
 * it. The line has a point. */
double wy_line_reach(const wy_line *line, double value);

/* A line for each quantity, since they are seldom measured at the same rates. */
typedef struct {
    wy_line lines[WY_QUANTITIES];
    char *traces[WY_MOST_CURVE_POINTS]; /* for each point of WY_MEAN_W, the name of its trace, or NULL */
} wy_curve;

wy_curve *wy_curve_new(void);
void wy_curve_free(wy_curve *curve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_curve, wy_curve_free)

/* What is known at one rate; the rest is NAN. A trace stands in place of WY_MEAN_W and WY_PEAK_W. */
typedef struct {
    double rate_per_s;
    double values[WY_QUANTITIES];
    const char *trace;
} wy_curve_point;

/* Points may come in any order. The mean of one with a trace is left NAN. The message names no place. */
bool wy_curve_add(wy_curve *curve, const wy_curve_point *point, GError **error);

/* Adds the rows of a table that has `rate_per_s` and any of the quantities or `trace`. Returns the input's checksum,
 * which the caller frees. */
char *wy_curve_read(wy_curve *curve, const wy_input *input, GError **error);

/* Takes from `base` each quantity of which `curve` has no point. The mean, the peak and the traces go together. */
void wy_curve_inherit(wy_curve *curve, const wy_curve *base);

/* Output tokens a second, which below the lowest rate fall in proportion to it. NAN if they are unknown. */
double wy_curve_tokens_per_s(const wy_curve *curve, double rate);
