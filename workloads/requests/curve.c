#include "workloads/requests/curve.h"

#include <math.h>
#include <string.h>

#include "readers/table/table.h"

const char *const wy_quantity_names[] = {"mean_w",        "peak_w",       "latency_s",       "p90_latency_s",
                                         "first_token_s", "tokens_per_s", "completed_per_s", NULL};

double wy_line_at(const wy_line *line, double rate)
{
    if (!line->count)
        return NAN;
    wy_curve_position at = wy_line_find(line, rate);
    const double *values = &line->values[at.point];
    return at.beyond > 0 ? values[0] + at.beyond * (values[1] - values[0]) : values[0];
}

double wy_line_most(const wy_line *line)
{
    double most = NAN;
    for (size_t i = 0; i < line->count; i++)
        most = fmax(most, line->values[i]);
    return most;
}

double wy_line_reach(const wy_line *line, double value)
{
    const double *rates = line->rates, *values = line->values;
    if (values[0] > value)
        return NAN;
    for (size_t i = 1; i < line->count; i++)
        if (values[i] > value)
            return rates[i - 1] + (rates[i] - rates[i - 1]) * (value - values[i - 1]) / (values[i] - values[i - 1]);
    return INFINITY;
}

wy_curve *wy_curve_new(void)
{
    return g_new0(wy_curve, 1);
}

void wy_curve_free(wy_curve *curve)
{
    for (size_t i = 0; curve && i < curve->lines[WY_MEAN_W].count; i++)
        g_free(curve->traces[i]);
    g_free(curve);
}

static bool insert(wy_curve *curve, wy_curve_quantity quantity, const wy_curve_point *point, GError **error)
{
    wy_line *line = &curve->lines[quantity];
    if (line->count == WY_MOST_CURVE_POINTS)
        return wy_fail(error, "a curve has at most %d rates; keep fewer", WY_MOST_CURVE_POINTS);
    size_t at = line->count;
    while (at && line->rates[at - 1] >= point->rate_per_s)
        at--;
    size_t later = line->count - at;
    if (later && line->rates[at] == point->rate_per_s)
        return wy_fail(error, "the rate %g is given twice; keep one, or their mean", point->rate_per_s);
    line->count++;
    memmove(line->rates + at + 1, line->rates + at, later * sizeof *line->rates);
    memmove(line->values + at + 1, line->values + at, later * sizeof *line->values);
    line->rates[at] = point->rate_per_s;
    line->values[at] = point->values[quantity];
    if (quantity == WY_MEAN_W) {
        memmove(curve->traces + at + 1, curve->traces + at, later * sizeof *curve->traces);
        curve->traces[at] = g_strdup(point->trace);
    }
    return true;
}

bool wy_curve_add(wy_curve *curve, const wy_curve_point *point, GError **error)
{
    double mean_w = point->values[WY_MEAN_W], peak_w = point->values[WY_PEAK_W];
    if (point->trace && !(isnan(mean_w) && isnan(peak_w)))
        return wy_fail(error, "a trace gives its own mean_w and peak_w; remove either it or them");
    if (isnan(mean_w) && !isnan(peak_w))
        return wy_fail(error, "peak_w stands without mean_w; give both");
    if (peak_w < mean_w || peak_w > 2 * mean_w)
        return wy_fail(error, "peak_w is %g, and must be from mean_w (%g) to twice that; for wider swings give a trace",
                       peak_w, mean_w);
    for (wy_curve_quantity quantity = 0; quantity < WY_QUANTITIES; quantity++) {
        bool is_known = !isnan(point->values[quantity]) || (quantity == WY_MEAN_W && point->trace);
        if (is_known && !insert(curve, quantity, point, error))
            return false;
    }
    return true;
}

static bool read_value(const wy_table *table, int column, double *value, GError **error)
{
    if (!wy_table_number(table, column, value, error))
        return false;
    if (*value < 0 || *value > WY_MOST_CURVE_VALUE)
        return wy_fail_cell(error, table, column, "is out of range; give a value from 0 to %g", WY_MOST_CURVE_VALUE);
    return true;
}

static bool read_row(wy_curve *curve, const wy_table *table, GError **error)
{
    int trace = wy_table_column(table, "trace");
    wy_curve_point point = {.trace = wy_table_is_missing(table, trace) ? NULL : wy_table_text(table, trace)};
    if (!read_value(table, wy_table_column(table, "rate_per_s"), &point.rate_per_s, error))
        return false;
    for (size_t i = 0; i < WY_QUANTITIES; i++) {
        int column = wy_table_column(table, wy_quantity_names[i]);
        point.values[i] = NAN;
        if (!wy_table_is_missing(table, column) && !read_value(table, column, &point.values[i], error))
            return false;
    }
    return wy_curve_add(curve, &point, error) || wy_fail_in_row(error, table);
}

char *wy_curve_read(wy_curve *curve, const wy_input *input, GError **error)
{
    wy_table_spec spec = {*input, WY_NAMES("rate_per_s"), wy_quantity_names};
    g_autoptr(wy_table) table = wy_table_open(&spec, error);
    if (!table)
        return NULL;
    while (wy_table_next(table, error))
        if (!read_row(curve, table, error))
            return NULL;
    return wy_table_ended(table) ? g_strdup(wy_table_sha256(table)) : NULL;
}

void wy_curve_inherit(wy_curve *curve, const wy_curve *base)
{
    bool has_power = curve->lines[WY_MEAN_W].count > 0;
    for (wy_curve_quantity quantity = has_power ? WY_PEAK_W + 1 : WY_MEAN_W; quantity < WY_QUANTITIES; quantity++)
        if (!curve->lines[quantity].count)
            curve->lines[quantity] = base->lines[quantity];
    for (size_t i = 0; !has_power && i < base->lines[WY_MEAN_W].count; i++)
        curve->traces[i] = g_strdup(base->traces[i]);
}

double wy_curve_tokens_per_s(const wy_curve *curve, double rate)
{
    const wy_line *line = &curve->lines[WY_TOKENS_PER_S];
    return line->count && rate < line->rates[0] ? line->values[0] * rate / line->rates[0] : wy_line_at(line, rate);
}
