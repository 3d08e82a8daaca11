/* The frame of a chart: scales, grid, labels and legend. */
#include "output/report/chart/chart.h"

#include <math.h>

#include "output/decimal.h"
#include "output/format.h"
#include "output/json.h"
#include "output/report/element.h"

enum { LETTER_PX = 7, LINE_PX = 18, BAR_PX = 14, MOST_IN_LEGEND = 24 };

static void clear_layer(void *data)
{
    wy_layer *layer = data;
    g_free(layer->label);
    g_free(layer->range_label);
    g_free(layer->css_class);
    g_array_unref(layer->points);
}

wy_chart wy_chart_empty(void)
{
    wy_chart chart = {wy_scale_empty(), wy_scale_empty(), g_array_new(FALSE, FALSE, sizeof(wy_layer))};
    g_array_set_clear_func(chart.layers, clear_layer);
    return chart;
}

void wy_chart_clear(wy_chart *chart)
{
    wy_scale_clear(&chart->x);
    wy_scale_clear(&chart->y);
    g_array_unref(chart->layers);
    g_free(chart->cells);
    g_free(chart->cell_title);
}

/* Gives each bar its foot as `low` and its top as `high`. Gains pile upward and losses downward. */
static void stack_bars(wy_chart *chart)
{
    g_autofree double *tops = g_new0(double, 2 * (size_t)chart->x.names->len);
    for (guint i = 0; i < chart->layers->len; i++) {
        const wy_layer *layer = &g_array_index(chart->layers, wy_layer, i);
        for (guint p = 0; layer->mark == WY_BARS && p < layer->points->len; p++) {
            wy_point *point = &g_array_index(layer->points, wy_point, p);
            if (!isfinite(point->y))
                continue;
            double *top = &tops[2 * (size_t)point->x + (point->y < 0)];
            point->low = *top;
            point->high = *top += point->y;
        }
    }
}

static bool choose_scales(wy_chart *chart)
{
    bool has_data = chart->cells, has_dots = false;
    for (guint i = 0; i < chart->layers->len; i++) {
        const wy_layer *layer = &g_array_index(chart->layers, wy_layer, i);
        has_dots |= layer->mark == WY_DOTS;
        for (guint p = 0; p < layer->points->len; p++) {
            wy_point point = g_array_index(layer->points, wy_point, p);
            bool has_x = wy_scale_include(&chart->x, point.x), has_y = wy_scale_include(&chart->y, point.y);
            has_data |= has_x && has_y;
            wy_scale_include(&chart->y, point.low);
            wy_scale_include(&chart->y, point.high);
        }
    }
    if (!has_data)
        return false;
    if (chart->from_zero)
        wy_scale_include(&chart->y, 0);
    wy_scale_choose_ticks(&chart->x, has_dots);
    wy_scale_choose_ticks(&chart->y, true);
    return true;
}

static wy_label percent(double share)
{
    wy_label label = {""};
    *wy_decimal_scaled(label.text, llround(share * 1e4), 2) = '%';
    return label;
}

static int widest_label_px(const wy_scale *scale)
{
    glong letters = 0;
    for (guint i = 0; i < scale->ticks->len; i++)
        letters = MAX(letters, g_utf8_strlen(g_array_index(scale->ticks, wy_scale_tick, i).label, 40));
    return (int)letters * LETTER_PX;
}

/* As the plot narrows, every other label gives way, and then every other one of the rest. */
static void draw_bottom(const wy_scale *scale, bool has_grid, GString *svg)
{
    double needed_px = (widest_label_px(scale) + 4.0) * scale->ticks->len;
    for (guint i = 0; i < scale->ticks->len; i++) {
        const wy_scale_tick *tick = &g_array_index(scale->ticks, wy_scale_tick, i);
        wy_label x = percent(wy_scale_position(scale, tick->value));
        double shown_from_px = i ? needed_px / (i & -i) : 0;
        if (shown_from_px > WY_WIDEST_PX)
            continue;
        if (has_grid)
            wy_html(svg, "<line class=\"grid\" x1=\"%s\" x2=\"%s\" y2=\"100%%\"/>", x.text, x.text);
        wy_html(svg, "<text class=\"x w%d\" x=\"%s\" y=\"100%%\" dy=\"17\">%s</text>", (int)ceil(shown_from_px / 100),
                x.text, tick->label);
    }
    wy_html(svg, "<text class=\"x title\" x=\"50%%\" y=\"100%%\" dy=\"36\">%s</text>", scale->title);
}

/* Categories run downward. Those of horizontal bars stand above their bars, where a long name has room. */
static void draw_left(const wy_chart *chart, const wy_scale *scale, GString *svg)
{
    bool is_named = scale->kind == WY_CATEGORIES;
    guint stride = 1 + scale->ticks->len * LINE_PX / (guint)(chart->height_px + LINE_PX);
    for (guint i = 0; i < scale->ticks->len; i += stride) {
        const wy_scale_tick *tick = &g_array_index(scale->ticks, wy_scale_tick, i);
        double position = wy_scale_position(scale, tick->value - (chart->is_horizontal ? 0.5 : 0));
        wy_label y = percent(is_named ? position : 1 - position);
        if (!is_named)
            wy_html(svg, "<line class=\"grid%s\" x2=\"100%%\" y1=\"%s\" y2=\"%s\"/>", tick->value == 0 ? " zero" : "",
                    y.text, y.text);
        if (chart->is_horizontal)
            wy_html(svg, "<text class=\"name\" x=\"2\" y=\"%s\" dy=\"14\">%s</text>", y.text, tick->label);
        else
            wy_html(svg, "<text class=\"y\" x=\"-7\" y=\"%s\" dy=\"4\">%s</text>", y.text, tick->label);
    }
}

static void write_legend(const wy_chart *chart, GString *legend)
{
    static const char *const keys[] = {[WY_LINE] = "line", [WY_DOTS] = "dots", [WY_BARS] = "bars", [WY_LEVEL] = "line"};
    for (guint i = 0; i < MIN(chart->layers->len, MOST_IN_LEGEND); i++) {
        const wy_layer *layer = &g_array_index(chart->layers, wy_layer, i);
        if (*layer->label && (chart->layers->len > 1 || layer->range_label))
            wy_html(legend, "<li><i class=\"%s %s\"></i>%s</li>", keys[layer->mark], layer->css_class, layer->label);
        if (layer->range_label)
            wy_html(legend, "<li><i class=\"band %s\"></i>%s</li>", layer->css_class, layer->range_label);
    }
}

static json_t *scale_json(const wy_scale *scale)
{
    return json_pack("{sb ss ss so}", "isTime", scale->kind == WY_TIME, "title", scale->title, "unit", scale->unit,
                     "names", wy_json_texts(scale->names));
}

/* Turns an axis of kW or MWh to the unit that suits its largest value. */
static void choose_unit(wy_chart *chart, wy_scale *scale)
{
    bool is_x = scale == &chart->x;
    double largest = 0;
    for (guint i = 0; i < chart->layers->len; i++) {
        const GArray *points = g_array_index(chart->layers, wy_layer, i).points;
        for (const wy_point *point = (wy_point *)points->data, *end = point + points->len; point < end; point++)
            largest = fmax(largest, fabs(is_x ? point->x : point->y));
    }
    wy_shown_unit unit = wy_unit_to_show(scale->unit, largest);
    if (unit.size == 1 || scale->kind == WY_CATEGORIES)
        return;
    for (guint i = 0; i < chart->layers->len; i++) {
        const GArray *points = g_array_index(chart->layers, wy_layer, i).points;
        for (wy_point *point = (wy_point *)points->data, *end = point + points->len; point < end; point++)
            *point = is_x ? (wy_point){point->x / unit.size, point->y, point->low, point->high}
                          : (wy_point){point->x, point->y / unit.size, point->low / unit.size, point->high / unit.size};
    }
    GString *title = g_string_new(scale->title);
    g_string_replace(title, scale->unit, unit.name, 0);
    g_free(scale->title);
    scale->title = g_string_free(title, FALSE);
    scale->unit = unit.name;
}

char *wy_chart_html(wy_chart *chart)
{
    if (chart->is_stacked)
        stack_bars(chart);
    choose_unit(chart, &chart->x);
    choose_unit(chart, &chart->y);
    if (!choose_scales(chart))
        return NULL;
    const wy_scale *bottom = chart->is_horizontal ? &chart->y : &chart->x,
                   *left = chart->is_horizontal ? &chart->x : &chart->y;
    int margin_px = chart->is_horizontal ? 6 : widest_label_px(left) + 8;
    if (chart->is_horizontal)
        chart->height_px =
            (int)left->names->len * (2 * LINE_PX + BAR_PX * (chart->is_stacked ? 0 : (int)chart->layers->len - 1) + 6);

    g_autoptr(GString) legend = g_string_new(NULL), svg = g_string_new(NULL);
    draw_bottom(bottom, bottom->kind != WY_CATEGORIES, svg);
    draw_left(chart, left, svg);
    if (!chart->is_horizontal)
        wy_html(svg, "<text class=\"title\" x=\"%d\" y=\"-14\">%s</text>", -margin_px, left->title);
    wy_html(svg, "\n<svg class=\"marks\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">", WY_PLOT_SIZE,
            WY_PLOT_SIZE);
    if (chart->cells)
        wy_chart_draw_cells(chart, svg, legend);
    wy_chart_draw_layers(chart, svg);
    write_legend(chart, legend);

    g_autofree char *scales =
        wy_json_dump(json_pack("{so so}", "x", scale_json(&chart->x), "y", scale_json(&chart->y)), 0);
    GString *html = g_string_new(NULL);
    wy_html(html,
            "<div class=\"chart%s\"><div class=\"plot\" style=\"margin-left:%dpx\">"
            "<svg width=\"100%%\" height=\"%d\" role=\"img\" aria-label=\"%s by %s\" data-scales=\"%s\">",
            chart->is_horizontal ? " horizontal" : "", margin_px, chart->height_px,
            chart->cells ? chart->cell_title : chart->y.title, chart->x.title, g_strchomp(scales));
    g_string_append_printf(html, "%s</svg></svg></div><ul class=\"legend\">%s</ul></div>", svg->str, legend->str);
    return g_string_free(html, FALSE);
}
