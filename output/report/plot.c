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
static const char *setting(const plot *at, const char *name, const char *otherwise)
{
    return wy_element_get(at->mark, name, wy_element_get(at->element, name, otherwise));
}

static const wy_column *column_for(const plot *at, const char *attribute)
{
    return wy_frame_column(at->frame, setting(at, attribute, ""));
}

/* The first that the result has of the series A|B|C. */
static const wy_series *series_for(const plot *at, const char *attribute)
{
    g_auto(GStrv) names = g_strsplit(setting(at, attribute, ""), "|", -1);
    const wy_series *series = NULL;
    for (char **name = names; *name && !series; name++)
        series = wy_result_series(at->scope->result, *name);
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
static void name_axis(const plot *at, wy_scale *scale, const wy_term *term)
{
    if (scale->title)
        return;
    scale->unit = unit_of(term);
    scale->title = title_of(setting(at, scale == &at->chart->x ? "x-title" : "y-title", term->label), scale->unit);
}

static wy_layer *add_layer(plot *at, wy_mark mark, const char *label)
{
    const char *given = wy_element_get(at->mark, "class", mark == WY_LEVEL ? "limit" : NULL);
    wy_layer layer = {mark, g_strdup(label), .points = g_array_new(FALSE, FALSE, sizeof(wy_point)),
                      .css_class = given ? g_strdup(given)
                                         : g_strdup_printf("c%d%s", 1 + at->colours % COLOURS,
                                                           at->colours < COLOURS ? "" : " dashed")};
    at->colours += !given;
    GArray *layers = g_array_append_val(at->chart->layers, layer);
    return &g_array_index(layers, wy_layer, layers->len - 1);
}

static void add_series(plot *at, wy_mark mark)
{
    const wy_axis *axis = &at->scope->result->axis;
    const wy_series *y = series_for(at, "y"), *low = series_for(at, "low"), *high = series_for(at, "high");
    if (!y || mark == WY_BARS)
        return;
    wy_scale *x = &at->chart->x;
    x->kind = WY_TIME;
    x->zone = at->scope->zone;
    wy_scale_include(x, (double)(axis->start_utc + at->to));
    g_autofree char *time = title_of("Time", wy_zone_name(x->zone));
    name_axis(at, x, &(wy_term){"", "", time});
    name_axis(at, &at->chart->y, &y->term);

    wy_layer *layer = add_layer(at, mark, NULL);
    wy_tick bin = wy_bin_series(axis, at->from, at->to, y->values, low ? low->values : NULL, high ? high->values : NULL,
                                layer->points);
    layer->step = (double)bin;
    layer->label = g_strdup_printf("%s, %s means", setting(at, "label", y->term.label), wy_duration_text(bin).text);
    layer->range_label = low && high && (low != high || bin > axis->step) ? g_strdup(setting(at, "range", NULL)) : NULL;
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
static GArray *chosen_rows(const plot *at)
{
    g_auto(GStrv) where = g_strsplit(setting(at, "where", ""), "=", 2);
    const wy_column *column = g_strv_length(where) == 2 ? wy_frame_column(at->frame, where[0]) : NULL;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t row = 0; row < wy_frame_rows(at->frame); row++)
        if (!column || (column->texts && g_str_equal(column->texts->pdata[row], where[1])))
            g_array_append_val(rows, row);
    return rows;
}

/* The layer for that value of the `by` column, which is new unless `layers` has its place. */
static wy_layer *layer_for(plot *at, wy_mark mark, GHashTable *layers, const char *name)
{
    const guint *index = g_hash_table_lookup(layers, name);
    if (index)
        return &g_array_index(at->chart->layers, wy_layer, *index);
    g_hash_table_insert(layers, g_strdup(name), g_memdup2(&at->chart->layers->len, sizeof(guint)));
    wy_layer *layer = add_layer(at, mark, *setting(at, "label", name) ? name : "");
    layer->range_label = g_hash_table_size(layers) == 1 ? g_strdup(setting(at, "range", NULL)) : NULL;
    return layer;
}

static void add_columns(plot *at, wy_mark mark)
{
    const wy_column *x = column_for(at, "x"), *y = column_for(at, "y"), *by = column_for(at, "by");
    const wy_column *low = column_for(at, "low"), *high = column_for(at, "high"), *error = column_for(at, "error");
    const wy_column *upper = column_for(at, "x-to");
    if (!x || !y || !y->numbers)
        return;
    wy_scale *across = &at->chart->x;
    name_axis(at, across, &x->term);
    name_axis(at, &at->chart->y, &y->term);
    bool is_named = x->texts || mark == WY_BARS || across->kind == WY_CATEGORIES;
    double x_factor = factor_of(&x->term), factor = factor_of(&y->term);
    int first_colour = at->colours;
    if (by)
        at->colours = 0; /* so that the dots of a value match its line */

    g_autoptr(GArray) rows = chosen_rows(at);
    g_autoptr(GHashTable) layers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < rows->len; i++) {
        size_t row = g_array_index(rows, size_t, i);
        g_autofree char *group = by ? name_at(by, NULL, row) : NULL;
        wy_layer *layer = layer_for(at, mark, layers, group ? group : setting(at, "label", y->term.label));
        double value = number_at(y, row), reach = number_at(error, row);
        wy_point point = {is_named ? category_at(across, x, upper, row) : x_factor * number_at(x, row), factor * value,
                          factor * (error ? value - reach : number_at(low, row)),
                          factor * (error ? value + reach : number_at(high, row))};
        g_array_append_val(layer->points, point);
    }
    at->colours = MAX(at->colours, first_colour);
}

/* Where the figure that an attribute names falls on `scale`, or NAN. A number stands for itself. */
static double figure_at(const plot *at, const wy_element *element, const char *attribute, wy_figure *figure)
{
    const char *name = wy_element_get(element, attribute, "");
    *figure = (wy_figure){{"", "", "", ""}, WY_NUMBER, g_ascii_isdigit(*name) ? g_ascii_strtod(name, NULL) : NAN};
    wy_scope_figure(at->scope, name, figure);
    wy_tick utc = wy_figure_time(figure);
    return utc == WY_NEVER ? figure->number * factor_of(&figure->term) : (double)utc;
}

static void add_points(plot *at, wy_mark mark)
{
    wy_layer *layer = NULL;
    for (guint i = 0; i < at->mark->children->len; i++) {
        const wy_element *element = at->mark->children->pdata[i];
        wy_figure x, y, end;
        wy_point point = {figure_at(at, element, "x", &x), figure_at(at, element, "y", &y),
                          figure_at(at, element, "low", &end), figure_at(at, element, "high", &end)};
        if (isnan(point.y))
            continue;
        if (mark == WY_BARS || !wy_element_get(element, "x", NULL))
            point.x = wy_scale_category(&at->chart->x, wy_element_get(element, "label", y.term.label));
        name_axis(at, &at->chart->x, &x.term);
        name_axis(at, &at->chart->y, &y.term);
        layer = layer ? layer : add_layer(at, mark, setting(at, "label", ""));
        g_array_append_val(layer->points, point);
    }
}

static void add_level(plot *at)
{
    wy_figure x, y;
    wy_point point = {figure_at(at, at->mark, "x", &x), figure_at(at, at->mark, "y", &y), NAN, NAN};
    if (isnan(point.x) == isnan(point.y))
        return;
    const wy_figure *figure = isnan(point.x) ? &y : &x;
    g_autofree char *value = wy_format_field(figure, '@', at->scope->zone);
    g_autofree char *label = g_strconcat(setting(at, "label", figure->term.label), " ", value, NULL);
    g_array_append_val(add_layer(at, WY_LEVEL, label)->points, point);
}

static void add_heat(plot *at)
{
    wy_chart *chart = at->chart;
    const wy_series *series = at->frame ? NULL : series_for(at, "value");
    const wy_column *x = column_for(at, "x"), *y = column_for(at, "y"), *value = column_for(at, "value");
    g_autoptr(GArray) rows = chosen_rows(at);
    if (chart->cells || !(series || (x && y && value && rows->len)))
        return;
    const wy_term *term = series ? &series->term : &value->term;
    if (series) {
        wy_bin_hours(&at->scope->result->axis, at->scope->zone, series->values, chart);
    } else {
        name_axis(at, &chart->x, &x->term);
        name_axis(at, &chart->y, &y->term);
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
    for (size_t i = 0; i < chart->columns * chart->y.names->len; i++)
        chart->cells[i] *= factor_of(term);
    g_free(chart->cell_title);
    chart->cell_title = title_of(setting(at, "label", term->label), unit_of(term));
}

static void add_mark(plot *at)
{
    static const char *const marks[] = {[WY_LINE] = "line", [WY_DOTS] = "dots", [WY_BARS] = "bars"};
    const char *table = setting(at, "table", NULL);
    at->frame = table ? wy_scope_frame(at->scope, table) : NULL;
    if (wy_element_is(at->mark, "level"))
        add_level(at);
    else if (wy_element_is(at->mark, "heat"))
        add_heat(at);
    for (wy_mark mark = WY_LINE; mark <= WY_BARS; mark++) {
        if (!wy_element_is(at->mark, marks[mark]))
            continue;
        if (at->mark->children->len)
            add_points(at, mark);
        else
            (table ? add_columns : add_series)(at, mark);
    }
}

/* Narrows the series to `span` around a time. Returns false if that would show nothing new, or too few steps. */
static bool choose_span(plot *at)
{
    const wy_axis *axis = &at->scope->result->axis;
    const char *around = wy_element_get(at->element, "around", NULL);
    if (!around)
        return true;
    wy_tick middle = wy_figure_time(wy_result_figure(at->scope->result, around)), span = 0;
    wy_duration_parse(wy_element_get(at->element, "span", "7d"), &span, NULL);
    if (middle == WY_NEVER || span >= axis->length || span < FEWEST_STEPS_IN_SPAN * axis->step)
        return false;
    wy_tick grain = WY_HOUR % axis->step || span < WY_DAY ? axis->step : WY_HOUR;
    at->from = CLAMP(middle - axis->start_utc - span / 2, 0, axis->length - span);
    at->from = wy_steps(at->from, grain) * grain;
    at->to = MIN(at->from + wy_steps(span, axis->step) * axis->step, axis->length);
    return true;
}

static bool has_word(const wy_element *element, const char *word)
{
    return strstr(wy_element_get(element, "options", ""), word);
}

char *wy_plot_html(const wy_scope *scope, const wy_element *element)
{
    g_auto(wy_chart) chart = wy_chart_empty();
    chart.height_px = (int)g_ascii_strtoll(wy_element_get(element, "height", "200"), NULL, 10);
    chart.x.kind = has_word(element, "log-x") ? WY_LOG : WY_LINEAR;
    chart.y.kind = has_word(element, "log-y") ? WY_LOG : WY_LINEAR;
    chart.is_stacked = has_word(element, "stacked");
    chart.is_horizontal = has_word(element, "horizontal");
    chart.from_zero = !has_word(element, "no-zero");
    plot at = {scope, element, .chart = &chart, .to = scope->result->axis.length};
    if (!choose_span(&at))
        return NULL;
    for (guint i = 0; i < element->children->len; i++) {
        at.mark = element->children->pdata[i];
        add_mark(&at);
    }
    return wy_chart_html(&chart);
}
