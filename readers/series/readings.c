#include "readers/series/readings.h"

#include <math.h>

#include "core/series.h"
#include "readers/series/intervals.h"

static bool settle_unit(const wy_interval_file *file, const wy_quantity *quantity, wy_readings *to, GError **error)
{
    to->is_unit_assumed = !file->columns->unit;
    to->unit = to->is_unit_assumed ? quantity->assumed : file->columns->unit;
    if (to->unit)
        return true;
    g_autofree char *list = wy_unit_list(quantity);
    return wy_fail(error, "%s does not state the unit of its values; set %s to one of %s", to->path,
                   wy_setting(file->keys.lead, "unit").text, list);
}

/* Local days and months vary in length, so each takes as many of the longest common step as it holds. */
static bool lay_values(const wy_file_keys *keys, const wy_intervals *intervals, wy_readings *to, GError **error)
{
    bool is_at_end =
        !keys->start && (keys->stamps == WY_STAMPS_UNSTATED ? intervals->marks_end : keys->stamps == WY_STAMPS_END);
    const wy_tick *edges = intervals->times + !is_at_end; /* there is a spare time before and after the rows */
    size_t rows = to->intervals = intervals->count - 2;
    to->axis = (wy_axis){edges[0], edges[rows] - edges[0], edges[1] - edges[0]};
    for (size_t i = 1; i < rows; i++)
        to->axis.step = wy_common_divisor(edges[i + 1] - edges[i], to->axis.step);
    to->count = (size_t)(to->axis.length / to->axis.step);
    if (to->count > WY_MOST_READINGS || to->axis.length > WY_LONGEST)
        return wy_fail(error, "%s runs from %s to %s, which is over 100 years or %d steps of %s; check those times",
                       to->path, wy_time_text(intervals->times[1]).text, wy_time_text(intervals->times[rows]).text,
                       WY_MOST_READINGS, wy_duration_text(to->axis.step).text);
    if (to->count > rows)
        to->spread_from = intervals->step;
    g_autofree double *written = g_steal_pointer(&to->values);
    double *value = to->values = wy_series_new(to->count, error);
    if (!value)
        return false;
    for (size_t i = 0; i < rows; i++) {
        double size = to->unit->size / (to->unit->is_amount ? wy_hours(edges[i + 1] - edges[i]) : 1);
        for (wy_tick at = edges[i]; at < edges[i + 1]; at += to->axis.step)
            *value++ = written[i + 1] * size;
        to->missing += isnan(written[i + 1]) != 0;
    }
    return to->missing < rows ||
           wy_fail(error, "%s: every value is missing; check that it is the right file and column", to->path);
}

static bool read_start(wy_interval_file *file, GError **error)
{
    const wy_file_keys *keys = &file->keys;
    if (keys->step <= 0)
        return wy_fail(error, "%s must give the length of an interval, such as 15min or 1h",
                       wy_setting(keys->lead, "step").text);
    return wy_timestamp_parse(keys->start, wy_file_zone(keys), keys->date_order, &file->start_utc, error) ||
           wy_fail_within(error, "%s: ", wy_setting(keys->lead, "start").text);
}

wy_readings *wy_readings_read(const wy_file_keys *keys, const wy_quantity *quantity, wy_result *notes, GError **error)
{
    wy_interval_column column = {keys->column, .quantities = (const wy_quantity *[]){quantity, NULL}};
    wy_interval_file file = {*keys, keys->start ? WY_EVEN_TIMES : WY_CALENDAR_TIMES, -WY_NEVER, WY_NEVER, &column, 1};
    if (keys->unit && !(column.unit = wy_unit_parse(quantity, keys->unit, error)))
        return wy_fail_within(error, "%s: ", wy_setting(keys->lead, "unit").text);
    if (keys->start && !read_start(&file, error))
        return NULL;
    wy_intervals intervals = {0};
    char *sha256 = NULL;
    bool is_read = wy_intervals_read(&file, &intervals, &sha256, error);
    g_free(column.is_flagged);
    g_autoptr(wy_readings) readings = g_new(wy_readings, 1);
    *readings = (wy_readings){
        .values = column.values, .path = g_strdup(keys->file), .sha256 = sha256, .column = column.heading};
    is_read = is_read && settle_unit(&file, quantity, readings, error) && lay_values(keys, &intervals, readings, error);
    g_free(intervals.times);
    const wy_unit *named = is_read && column.heading ? wy_interval_unit(&column, column.heading) : NULL;
    if (named && (named->size != readings->unit->size || named->is_amount != readings->unit->is_amount))
        wy_result_warn(notes, "%s: the heading says %s, but the values are read as %s, as %s states", keys->file,
                       named->name, readings->unit->name, wy_setting(keys->lead, "unit").text);
    return is_read ? g_steal_pointer(&readings) : NULL;
}

void wy_readings_free(wy_readings *readings)
{
    if (!readings)
        return;
    g_free(readings->values);
    g_free(readings->path);
    g_free(readings->sha256);
    g_free(readings->column);
    g_free(readings);
}
