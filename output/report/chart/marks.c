/* The marks of a chart, in a square that the browser stretches over the plot. */
#include <math.h>

#include "output/decimal.h"
#include "output/format.h"
#include "output/report/chart/chart.h"
#include "output/report/element.h"

/* With more points than this, steps are too narrow to see, and a line through their middles is easier to follow. */
enum { MOST_POINTS_AS_STEPS = 150, SHADES = 16 };

/* A chart has thousands of numbers, so they are written without printf. */
static void put_scaled(GString *svg, char before, int64_t value, int places)
{
    char text[1 + WY_DECIMAL_SIZE] = {before};
    g_string_append_len(svg, text, wy_decimal_scaled(text + 1, value, places) - text);
}

/* As JSON, with the four digits that are shown, but every whole one. */
static void put_value(GString *svg, char before, double value)
{
    if (!(fabs(value) < 1e18)) {
        g_string_append(g_string_append_c(svg, before), "null");
        return;
    }
    int places = 0;
    for (; fabs(value) < 1e3 && places < 12; places++)
        value *= 10;
    put_scaled(svg, before, llround(value), places);
}

typedef struct {
    GString *svg;
    const wy_chart *chart;
    int64_t across, down; /* where it is */
} pen;

/* Appends an SVG path `command` and the position of (x, y). After 'l' that is relative to the pen, which takes fewer
 * digits. Returns false, having added nothing, if the point cannot be shown. */
static bool put_position(pen *cursor, char command, double x, double y)
{
    const wy_chart *chart = cursor->chart;
    double along = wy_scale_position(&chart->x, x), up = wy_scale_position(&chart->y, y);
    if (isnan(along + up))
        return false;
    pen from = command == 'l' ? *cursor : (pen){0};
    cursor->across = llround(WY_PLOT_SIZE * (chart->is_horizontal ? up : along));
    cursor->down = llround(WY_PLOT_SIZE * (chart->is_horizontal ? along : 1 - up));
    put_scaled(cursor->svg, command, cursor->across - from.across, 0);
    put_scaled(cursor->svg, ',', cursor->down - from.down, 0);
    return true;
}

static wy_point point_at(const wy_layer *layer, guint index)
{
    return g_array_index(layer->points, wy_point, index);
}

/* Goes on to `y` over the point's step, in either direction. The ends reach the ends of the first and last steps. */
static bool put_step(pen *cursor, const wy_layer *layer, guint index, char command, double y, bool backward)
{
    double from = point_at(layer, index).x, to = from + layer->step;
    if (layer->points->len > MOST_POINTS_AS_STEPS && index && index + 1 < layer->points->len)
        return put_position(cursor, command, (from + to) / 2, y);
    return put_position(cursor, command, backward ? to : from, y) &&
           (!layer->step || put_position(cursor, 'l', backward ? from : to, y));
}

static bool has_range(const wy_chart *chart, wy_point point)
{
    return isfinite(wy_scale_position(&chart->x, point.x) + wy_scale_position(&chart->y, point.low) +
                    wy_scale_position(&chart->y, point.high));
}

static void draw_line(pen *cursor, const wy_layer *layer)
{
    guint count = layer->points->len;
    g_string_append(cursor->svg, "<path class=\"band\" d=\"");
    for (guint from = 0, to = 0; from < count; from = ++to) {
        for (; to < count && has_range(cursor->chart, point_at(layer, to)); to++)
            put_step(cursor, layer, to, to == from ? 'M' : 'l', point_at(layer, to).high, false);
        for (guint i = to; i-- > from;)
            put_step(cursor, layer, i, 'l', point_at(layer, i).low, true);
    }
    g_string_append(cursor->svg, "\"/><path class=\"line\" d=\"");
    bool is_drawing = false;
    for (guint i = 0; i < count; i++)
        is_drawing = put_step(cursor, layer, i, is_drawing ? 'l' : 'M', point_at(layer, i).y, false);
    g_string_append(cursor->svg, "\"/>");
}

static void draw_whiskers(pen *cursor, const wy_layer *layer, double shift)
{
    g_string_append(cursor->svg, "<path class=\"whisker\" d=\"");
    for (guint i = 0; i < layer->points->len; i++) {
        wy_point point = point_at(layer, i);
        if (has_range(cursor->chart, point)) {
            put_position(cursor, 'M', point.x + shift, point.low);
            put_position(cursor, 'l', point.x + shift, point.high);
        }
    }
    g_string_append(cursor->svg, "\"/>");
}

/* A dot is the round cap of a line without length, which stays round when the square is stretched. */
static void draw_dots(pen *cursor, const wy_layer *layer)
{
    draw_whiskers(cursor, layer, 0);
    g_string_append(cursor->svg, "<path class=\"dots\" d=\"");
    for (guint i = 0; i < layer->points->len; i++)
        if (put_position(cursor, 'M', point_at(layer, i).x, point_at(layer, i).y))
            g_string_append(cursor->svg, "h0");
    g_string_append(cursor->svg, "\"/>");
}

/* Bars stand side by side in their category; this one is in place `slot` of `slots`. */
static void draw_bars(pen *cursor, const wy_layer *layer, int slot, int slots)
{
    double all = MIN(0.76, 0.16 * cursor->chart->x.names->len), first = -all / 2;
    if (cursor->chart->is_horizontal) { /* under the name */
        double pixel = (double)cursor->chart->x.names->len / cursor->chart->height_px;
        first = 19 * pixel - 0.5;
        all = 1 - 24 * pixel;
    }
    double width = all / slots, shift = first + slot * width;
    g_string_append(cursor->svg, "<path class=\"bars\" d=\"");
    for (guint i = 0; i < layer->points->len; i++) {
        wy_point point = point_at(layer, i);
        double foot = cursor->chart->is_stacked ? point.low : 0, top = cursor->chart->is_stacked ? point.high : point.y;
        foot = MAX(foot, cursor->chart->y.least);
        if (!put_position(cursor, 'M', point.x + shift, top))
            continue;
        put_position(cursor, 'l', point.x + shift + width, top);
        put_position(cursor, 'l', point.x + shift + width, foot);
        put_position(cursor, 'l', point.x + shift, foot);
    }
    g_string_append(cursor->svg, "\"/>");
    if (!cursor->chart->is_stacked)
        draw_whiskers(cursor, layer, shift + width / 2);
}

static void draw_level(pen *cursor, wy_point at)
{
    g_string_append(cursor->svg, "<path class=\"line\" d=\"");
    put_position(cursor, 'M', isnan(at.x) ? cursor->chart->x.least : at.x, isnan(at.y) ? cursor->chart->y.least : at.y);
    put_position(cursor, 'l', isnan(at.x) ? cursor->chart->x.most : at.x, isnan(at.y) ? cursor->chart->y.most : at.y);
    g_string_append(cursor->svg, "\"/>");
}

/* The highest of the line's points from `*index` on that share a pixel, which a pointer could not tell apart. Moves
 * `*index` to the last of them. */
static wy_point highest_in_pixel(const wy_chart *chart, const wy_layer *layer, guint *index)
{
    wy_point highest = point_at(layer, *index);
    double pixel = floor(WY_WIDEST_PX * wy_scale_position(&chart->x, highest.x));
    while (layer->points->len > WY_WIDEST_PX && layer->mark == WY_LINE && *index + 1 < layer->points->len &&
           floor(WY_WIDEST_PX * wy_scale_position(&chart->x, point_at(layer, *index + 1).x)) == pixel) {
        wy_point next = point_at(layer, ++*index);
        highest = next.y > highest.y ? next : highest;
    }
    return highest;
}

/* [across, down, x, y] for each point, then its range if it has one. Times are ticks on the local clock. */
static void put_points(pen *cursor, const wy_layer *layer)
{
    for (guint i = 0; layer->mark != WY_LEVEL && i < layer->points->len; i++) {
        wy_point point = highest_in_pixel(cursor->chart, layer, &i);
        bool is_stacked = cursor->chart->is_stacked && layer->mark == WY_BARS;
        if (!put_position(cursor, '[', point.x + layer->step / 2, is_stacked ? point.high : point.y))
            continue;
        put_value(cursor->svg, ',',
                  point.x + (cursor->chart->x.kind == WY_TIME
                                 ? (double)wy_zone_offset(cursor->chart->x.zone, (wy_tick)point.x)
                                 : 0));
        put_value(cursor->svg, ',', point.y);
        if (!is_stacked && point.low < point.high) {
            put_value(cursor->svg, ',', point.low);
            put_value(cursor->svg, ',', point.high);
        }
        g_string_append(cursor->svg, "],");
    }
    g_string_truncate(cursor->svg, cursor->svg->len - (cursor->svg->str[cursor->svg->len - 1] == ','));
}

void wy_chart_draw_layers(const wy_chart *chart, GString *svg)
{
    pen cursor = {svg, chart};
    int slot = 0, slots = 0;
    for (guint i = 0; i < chart->layers->len; i++)
        slots += g_array_index(chart->layers, wy_layer, i).mark == WY_BARS;
    for (guint i = 0; i < chart->layers->len; i++) {
        const wy_layer *layer = &g_array_index(chart->layers, wy_layer, i);
        wy_html(svg, "<g class=\"%s\" data-label=\"%s\" data-points=\"[", layer->css_class, layer->label);
        put_points(&cursor, layer);
        g_string_append(svg, "]\">");
        if (layer->mark == WY_LEVEL)
            draw_level(&cursor, point_at(layer, 0));
        else if (layer->mark == WY_BARS)
            draw_bars(&cursor, layer, chart->is_stacked ? 0 : slot++, chart->is_stacked ? 1 : slots);
        else if (layer->mark == WY_DOTS || (layer->points->len == 1 && !layer->step))
            draw_dots(&cursor, layer);
        else
            draw_line(&cursor, layer);
        g_string_append(svg, "</g>\n");
    }
}

/* Cells of one shade that touch in a row are one stroke. */
static void draw_shades(GString *svg, const wy_chart *chart, const int *shades)
{
    GString *paths[SHADES];
    for (int shade = 0; shade < SHADES; shade++)
        paths[shade] = g_string_new(NULL);
    for (size_t row = 0; row < chart->y.names->len; row++, shades += chart->columns) {
        for (size_t from = 0, to = 0; from < chart->columns; from = to) {
            while (to < chart->columns && shades[to] == shades[from])
                to++;
            if (shades[from] < 0)
                continue;
            put_scaled(paths[shades[from]], 'M', (int64_t)from, 0);
            put_scaled(paths[shades[from]], ',', 10 * (int64_t)row + 5, 1);
            put_scaled(paths[shades[from]], 'H', (int64_t)to, 0);
        }
    }
    for (int shade = 0; shade < SHADES; shade++) {
        g_string_append_printf(svg, "<path class=\"s%d\" d=\"%s\"/>\n", shade, paths[shade]->str);
        g_string_free(paths[shade], TRUE);
    }
}

void wy_chart_draw_cells(const wy_chart *chart, GString *svg, GString *legend)
{
    size_t count = chart->columns * chart->y.names->len;
    double least = NAN, most = NAN;
    wy_html(svg,
            "<svg class=\"cells\" viewBox=\"0 0 %zu %u\" preserveAspectRatio=\"none\" data-label=\"%s\" "
            "data-from=\"%.0f\" data-to=\"%.0f\" data-cells=\"",
            chart->columns, chart->y.names->len, chart->cell_title, chart->x.least, chart->x.most);
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, chart->cells[i]);
        most = fmax(most, chart->cells[i]);
        put_value(svg, i ? ',' : '[', chart->cells[i]);
    }
    g_string_append(svg, "]\">");

    /* Differences that the legend's digits cannot show get no colour either. */
    double range = MAX(most - least, 1e-3 * fabs(most) + 1e-300);
    g_autofree int *shades = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        shades[i] =
            isfinite(chart->cells[i] / range) ? MIN((int)((chart->cells[i] - least) / range * SHADES), SHADES - 1) : -1;
    draw_shades(svg, chart, shades);
    g_string_append(svg, "</svg>");

    wy_html(legend, "<li class=\"shades\">%s: %s <span>", chart->cell_title, wy_format_number(least).text);
    for (int shade = 0; shade < SHADES; shade++)
        wy_html(legend, "<i class=\"s%d\"></i>", shade);
    wy_html(legend, "</span> %s</li>", wy_format_number(least + range).text);
}
