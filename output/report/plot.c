#include "output/report/plot.h"

#include <math.h>
#include <string.h>

#include "output/format.h"
#include "output/report/chart/bins.h"

enum { COLOURS = 8, FEWEST_STEPS_IN_SPAN = 7 };

typedef struct {
    const wy_scope *scope;
    const wy_element *element; /* the chart's */
    const wy_element *mark;    /* the one at hand within it */
    const wy_frame *frame;     /* that mark's table, if it has one */
    wy_chart *chart;
    wy_tick from, to; /* the part of the series that is shown */
    int colours;      /* that have been handed out */
} plot;

/* A mark inherits the chart's attributes. */
static const char *mark_attribute(const plot *drawing, const char *name, const char *otherwise)
{
    return wy_element_get(drawing->mark, name, wy_element_get(drawing->element, name, otherwise));
}

static const wy_column *column_for(const plot *drawing, const char *attribute)
{
    return wy_frame_column(drawing->frame, mark_attribute(drawing, attribute, ""));
}

/* The first that the result has of the series A|B|C. */
static const wy_series *series_for(const plot *drawing, const char *attribute)
{
    g_auto(GStrv) names = g_strsplit(mark_attribute(drawing, attribute, ""), "|", -1);
    const wy_series *series = NULL;
    for (char **name = names; *name && !series; name++)
        series = wy_result_series(drawing->scope->result, *name);
    return series;
}

static double factor_of(const wy_term *term)
{
    return wy_term_is_share(term) ? 100 : 1;
}

static const char *unit_of(const wy_term *term)
{
    if (wy_term_is_share(term))
        return "%";
    return g_str_equal(term->unit, "1") ? "" : term->unit;
}

static char *title_of(const char *label, const char *unit)
{
    return *unit && g_ascii_strcasecmp(label, unit) ? g_strdup_printf("%s (%s)", label, unit) : g_strdup(label);
}

/* The first term that is drawn on an axis gives it its unit, and its title unless the markup does. */
static void name_axis(const plot *drawing, wy_scale *scale, const wy_term *term)
{
    if (scale->title)
        return;
    scale->unit = unit_of(term);
    scale->title = title_of(mark_attribute(drawing, scale == &drawing->chart->x ? "x-title" : "y-title", term->label),
                            scale->unit);
}

static wy_layer *add_layer(plot *drawing, wy_mark mark, const char *label)
{
    const char *given = wy_element_get(drawing->mark, "class", mark == WY_LEVEL ? "limit" : NULL);
    wy_layer layer = {mark, g_strdup(label), .points = g_array_new(FALSE, FALSE, sizeof(wy_point)),
                      .css_class = given ? g_strdup(given)
                                         : g_strdup_printf("c%d%s", 1 + drawing->colours % COLOURS,
                                                           drawing->colours < COLOURS ? "" : " dashed")};
    drawing->colours += !given;
    GArray *layers = g_array_append_val(drawing->chart->layers, layer);
    return &g_array_index(layers, wy_layer, layers->len - 1);
}

static void add_series(plot *drawing, wy_mark mark)
{
    const wy_axis *axis = &drawing->scope->result->axis;
    const wy_series *y = series_for(drawing, "y"), *low = series_for(drawing, "low"),
                    *high = series_for(drawing, "high");
    if (!y || mark == WY_BARS)
        return;
    wy_scale *x = &drawing->chart->x;
    x->kind = WY_TIME;
    x->zone = drawing->scope->zone;
    wy_scale_include(x, (double)(axis->start_utc + drawing->to));
    g_autofree char *time = title_of("Time", wy_zone_name(x->zone));
    name_axis(drawing, x, &(wy_term){"", "", time});
    name_axis(drawing, &drawing->chart->y, &y->term);

    wy_layer *layer = add_layer(drawing, mark, NULL);
    wy_tick bin = wy_bin_series(axis, drawing->from, drawing->to, y->values, low ? low->values : NULL,
                                high ? high->values : NULL, layer->points);
    layer->step = (double)bin;
    const char *label = mark_attribute(drawing, "label", y->term.label);
    layer->label = g_str_equal(layer->css_class, "limit")
                       ? g_strdup(label)
                       : g_strdup_printf("%s, %s means", label, wy_duration_text(bin).text);
    layer->range_label =
        low && high && (low != high || bin > axis->step) ? g_strdup(mark_attribute(drawing, "range", NULL)) : NULL;
    double factor = factor_of(&y->term);
    for (guint i = 0; i < layer->points->len; i++) {
        wy_point *point = &g_array_index(layer->points, wy_point, i);
        *point = (wy_point){point->x, point->y * factor, point->low * factor, point->high * factor};
    }
}

static double number_at(const wy_column *column, size_t row)
{
    return column && column->numbers ? g_array_index(column->numbers, double, row) : NAN;
}

/* The cell as a name. `upper` makes it the start of a range. */
static char *name_at(const wy_column *column, const wy_column *upper, size_t row)
{
    wy_figure cell = wy_column_figure(column, row);
    char *name =
        cell.kind == WY_ABSENT ? g_strdup("–") : wy_format_field(&cell, wy_term_is_share(&cell.term) ? '%' : '#', NULL);
    if (!(number_at(upper, row) > cell.number))
        return name;
    g_autofree char *from = name;
    return g_strdup_printf("%s–%s", from, wy_format_number(number_at(upper, row)).text);
}

static double category_at(wy_scale *scale, const wy_column *column, const wy_column *upper, size_t row)
{
    g_autofree char *name = name_at(column, upper, row);
    return wy_scale_category(scale, name);
}

/* The rows that `where="COLUMN=TEXT"` leaves, in an array of size_t. */
static GArray *chosen_rows(const plot *drawing)
{
    g_auto(GStrv) where = g_strsplit(mark_attribute(drawing, "where", ""), "=", 2);
    const wy_column *column = g_strv_length(where) == 2 ? wy_frame_column(drawing->frame, where[0]) : NULL;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t row = 0; row < wy_frame_rows(drawing->frame); row++)
        if (!column || (column->texts && g_str_equal(column->texts->pdata[row], where[1])))
            g_array_append_val(rows, row);
    return rows;
}

/* The layer for that value of the `by` column, which is new unless `layers` has its index. */
static wy_layer *layer_for(plot *drawing, wy_mark mark, GHashTable *layers, const char *name)
{
    const guint *index = g_hash_table_lookup(layers, name);
    if (index)
        return &g_array_index(drawing->chart->layers, wy_layer, *index);
    g_hash_table_insert(layers, g_strdup(name), g_memdup2(&drawing->chart->layers->len, sizeof(guint)));
    wy_layer *layer = add_layer(drawing, mark, *mark_attribute(drawing, "label", name) ? name : "");
    layer->range_label = g_hash_table_size(layers) == 1 ? g_strdup(mark_attribute(drawing, "range", NULL)) : NULL;
    return layer;
}

static void add_columns(plot *drawing, wy_mark mark)
{
    const wy_column *x = column_for(drawing, "x"), *y = column_for(drawing, "y"), *by = column_for(drawing, "by");
    const wy_column *low = column_for(drawing, "low"), *high = column_for(drawing, "high"),
                    *error = column_for(drawing, "error");
    const wy_column *upper = column_for(drawing, "x-to");
    if (!x || !y || !y->numbers)
        return;
    wy_scale *across = &drawing->chart->x;
    name_axis(drawing, across, &x->term);
    name_axis(drawing, &drawing->chart->y, &y->term);
    bool is_named = x->texts || mark == WY_BARS || across->kind == WY_CATEGORIES;
    double x_factor = factor_of(&x->term), factor = factor_of(&y->term);
    int first_colour = drawing->colours;
    if (by)
        drawing->colours = 0; /* so that the dots of a value match its line */

    g_autoptr(GArray) rows = chosen_rows(drawing);
    g_autoptr(GHashTable) layers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < rows->len; i++) {
        size_t row = g_array_index(rows, size_t, i);
        g_autofree char *group = by ? name_at(by, NULL, row) : NULL;
        wy_layer *layer =
            layer_for(drawing, mark, layers, group ? group : mark_attribute(drawing, "label", y->term.label));
        double value = number_at(y, row), half_width = number_at(error, row);
        wy_point point = {is_named ? category_at(across, x, upper, row) : x_factor * number_at(x, row), factor * value,
                          factor * (error ? value - half_width : number_at(low, row)),
                          factor * (error ? value + half_width : number_at(high, row))};
        g_array_append_val(layer->points, point);
    }
    drawing->colours = MAX(drawing->colours, first_colour);
}

/* Where the figure that an attribute names falls on `scale`, or NAN. A number stands for itself. */
static double figure_at(const plot *drawing, const wy_element *element, const char *attribute, wy_figure *figure)
{
    const char *name = wy_element_get(element, attribute, "");
    *figure = (wy_figure){{"", "", "", ""}, WY_NUMBER, g_ascii_isdigit(*name) ? g_ascii_strtod(name, NULL) : NAN};
    wy_scope_figure(drawing->scope, name, figure);
    wy_tick utc = wy_figure_time(figure);
    return utc == WY_NEVER ? figure->number * factor_of(&figure->term) : (double)utc;
}

static void add_points(plot *drawing, wy_mark mark)
{
    wy_layer *layer = NULL;
    for (guint i = 0; i < drawing->mark->children->len; i++) {
        const wy_element *element = drawing->mark->children->pdata[i];
        wy_figure x, y, end;
        wy_point point = {figure_at(drawing, element, "x", &x), figure_at(drawing, element, "y", &y),
                          figure_at(drawing, element, "low", &end), figure_at(drawing, element, "high", &end)};
        if (isnan(point.y))
            continue;
        if (mark == WY_BARS || !wy_element_get(element, "x", NULL))
            point.x = wy_scale_category(&drawing->chart->x, wy_element_get(element, "label", y.term.label));
        name_axis(drawing, &drawing->chart->x, &x.term);
        name_axis(drawing, &drawing->chart->y, &y.term);
        layer = layer ? layer : add_layer(drawing, mark, mark_attribute(drawing, "label", ""));
        g_array_append_val(layer->points, point);
    }
}

static void add_level(plot *drawing)
{
    wy_figure x, y;
    wy_point point = {figure_at(drawing, drawing->mark, "x", &x), figure_at(drawing, drawing->mark, "y", &y), NAN, NAN};
    if (isnan(point.x) == isnan(point.y))
        return;
    const wy_figure *figure = isnan(point.x) ? &y : &x;
    g_autofree char *value = wy_format_field(figure, '@', drawing->scope->zone);
    g_autofree char *label = g_strconcat(mark_attribute(drawing, "label", figure->term.label), " ", value, NULL);
    g_array_append_val(add_layer(drawing, WY_LEVEL, label)->points, point);
}

static void add_heat_map(plot *drawing)
{
    wy_chart *chart = drawing->chart;
    const wy_series *series = drawing->frame ? NULL : series_for(drawing, "value");
    const wy_column *x = column_for(drawing, "x"), *y = column_for(drawing, "y"), *value = column_for(drawing, "value");
    g_autoptr(GArray) rows = chosen_rows(drawing);
    if (chart->cells || !(series || (x && y && value && rows->len)))
        return;
    const wy_term *term = series ? &series->term : &value->term;
    if (series) {
        wy_bin_hours(&drawing->scope->result->axis, drawing->scope->zone, series->values, chart);
    } else {
        name_axis(drawing, &chart->x, &x->term);
        name_axis(drawing, &chart->y, &y->term);
        g_autofree wy_point *cells = g_new(wy_point, rows->len);
        for (guint i = 0; i < rows->len; i++) {
            size_t row = g_array_index(rows, size_t, i);
            cells[i] = (wy_point){category_at(&chart->x, x, NULL, row), category_at(&chart->y, y, NULL, row),
                                  number_at(value, row)};
        }
        chart->columns = chart->x.names->len;
        chart->cells = g_new(double, chart->columns * chart->y.names->len);
        for (size_t i = 0; i < chart->columns * chart->y.names->len; i++)
            chart->cells[i] = NAN;
        for (guint i = 0; i < rows->len; i++)
            chart->cells[(size_t)cells[i].y * chart->columns + (size_t)cells[i].x] = cells[i].low;
    }
    size_t count = chart->columns * chart->y.names->len;
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(chart->cells[i]));
    wy_shown_unit unit = wy_unit_to_show(unit_of(term), largest);
    for (size_t i = 0; i < count; i++)
        chart->cells[i] *= factor_of(term) / unit.size;
    g_free(chart->cell_title);
    chart->cell_title = title_of(mark_attribute(drawing, "label", term->label), unit.name);
}

static void add_mark(plot *drawing)
{
    static const char *const marks[] = {[WY_LINE] = "line", [WY_DOTS] = "dots", [WY_BARS] = "bars"};
    const char *table = mark_attribute(drawing, "table", NULL);
    drawing->frame = table ? wy_scope_frame(drawing->scope, table) : NULL;
    if (wy_element_is(drawing->mark, "level"))
        add_level(drawing);
    else if (wy_element_is(drawing->mark, "heat"))
        add_heat_map(drawing);
    for (wy_mark mark = WY_LINE; mark <= WY_BARS; mark++) {
        if (!wy_element_is(drawing->mark, marks[mark]))
            continue;
        if (drawing->mark->children->len)
            add_points(drawing, mark);
        else
            (table ? add_columns : add_series)(drawing, mark);
    }
}

/* Narrows the series to `span` around a time. Returns false if that would show nothing new, or too few steps. */
static bool choose_time_span(plot *drawing)
{
    const wy_axis *axis = &drawing->scope->result->axis;
    const char *around = wy_element_get(drawing->element, "around", NULL);
    if (!around)
        return true;
    wy_tick middle = wy_figure_time(wy_result_figure(drawing->scope->result, around)), span = 0;
    wy_duration_parse(wy_element_get(drawing->element, "span", "7d"), &span, NULL);
    if (middle == WY_NEVER || span >= axis->length || span < FEWEST_STEPS_IN_SPAN * axis->step)
        return false;
    wy_tick grain = WY_HOUR % axis->step || span < WY_DAY ? axis->step : WY_HOUR;
    drawing->from = CLAMP(middle - axis->start_utc - span / 2, 0, axis->length - span);
    drawing->from = wy_steps(drawing->from, grain) * grain;
    drawing->to = MIN(drawing->from + wy_steps(span, axis->step) * axis->step, axis->length);
    return true;
}

static bool has_option(const wy_element *element, const char *word)
{
    return strstr(wy_element_get(element, "options", ""), word);
}

char *wy_plot_html(const wy_scope *scope, const wy_element *element)
{
    g_auto(wy_chart) chart = wy_chart_empty();
    chart.height_px = (int)g_ascii_strtoll(wy_element_get(element, "height", "200"), NULL, 10);
    chart.x.kind = has_option(element, "log-x") ? WY_LOG : WY_LINEAR;
    chart.y.kind = has_option(element, "log-y") ? WY_LOG : WY_LINEAR;
    chart.is_stacked = has_option(element, "stacked");
    chart.is_horizontal = has_option(element, "horizontal");
    chart.from_zero = !has_option(element, "no-zero");
    plot drawing = {scope, element, .chart = &chart, .to = scope->result->axis.length};
    if (!choose_time_span(&drawing))
        return NULL;
    for (guint i = 0; i < element->children->len; i++) {
        drawing.mark = element->children->pdata[i];
        add_mark(&drawing);
    }
    return wy_chart_html(&chart);
}
