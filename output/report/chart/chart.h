/* Charts as inline SVG. Marks stretch with the window while text keeps its size, and each chart carries its values for
 * data/report/hover.js. */
#pragma once

#include "output/report/chart/scale.h"

typedef enum { WY_LINE, WY_DOTS, WY_BARS, WY_LEVEL } wy_mark;

/* NAN is a gap, or no range. A level has only one of x and y. */
typedef struct {
    double x, y, low, high;
} wy_point;

typedef struct {
    wy_mark mark;
    char *label, *range_label; /* the second may be NULL */
    char *css_class;           /* classes of data/report/style.css */
    double step;               /* if not 0, each point holds from its x for so long */
    GArray *points;            /* of wy_point */
} wy_layer;

typedef struct {
    wy_scale x, y;
    GArray *layers; /* of wy_layer */
    int height_px;
    bool is_stacked, is_horizontal, from_zero;

    /* A heat map has cells that fill the plot evenly, a row for each of y's categories. */
    double *cells;
    size_t columns;
    char *cell_title;
} wy_chart;

/* A chart without layers or cells. */
wy_chart wy_chart_empty(void);
void wy_chart_clear(wy_chart *chart);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_chart, wy_chart_clear)

/* The HTML, which the caller frees, or NULL if there is nothing to draw but levels. */
char *wy_chart_html(wy_chart *chart);

/* The parts that marks.c draws, once the scales have their ticks. */

enum {
    WY_PLOT_SIZE = 10000, /* the side of the square that marks are drawn in */
    WY_WIDEST_PX = 900,   /* of a plot; the style sheet has a class for each hundred up to it */
};
void wy_chart_draw_layers(const wy_chart *chart, GString *svg);
/* Also appends the colour scale to the legend. */
void wy_chart_draw_cells(const wy_chart *chart, GString *svg, GString *legend);
