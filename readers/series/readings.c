#include "readers/series/readings.h"

#include <math.h>

#include "core/keys/idle.h"
#include "core/series.h"
#include "core/statistics.h"
#include "readers/series/intervals.h"
#include "readers/series/register.h"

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

/* The file's intervals, and what it wrote for each. */
typedef struct {
    size_t count;
    const wy_tick *edges;
    double *values;
    bool *is_estimated;
    bool are_rates; /* though their unit is an amount */
} readings_as_written;

static void warn_of_events(const wy_file_keys *keys, const GArray *events, wy_result *notes)
{
    static const char *const words[WY_EVENT_KINDS][2] = {
        [WY_RESET_EVENT] = {"falls", "that interval is missing; if the register rolls over, set"},
        [WY_STRAY_EVENT] = {"strays from its course", "those readings are ignored"},
        [WY_LEAP_EVENT] = {"leaps", "that rise counts, so empty the cell if it is false"},
    };
    for (wy_meter_event_kind kind = WY_RESET_EVENT; kind < WY_EVENT_KINDS; kind++) {
        size_t count = 0;
        wy_tick first = WY_NEVER;
        for (guint i = 0; i < events->len; i++) {
            const wy_meter_event *event = &g_array_index(events, wy_meter_event, i);
            count += event->kind == kind;
            first = event->kind == kind ? MIN(first, event->from) : first;
        }
        if (count)
            wy_result_warn(notes, "the register in %s %s %zu time%s, first after %s; %s%s%s", keys->file,
                           words[kind][0], count, count == 1 ? "" : "s", wy_time_text(first).text, words[kind][1],
                           kind == WY_RESET_EVENT ? " " : "",
                           kind == WY_RESET_EVENT ? wy_setting(keys->lead, "rollover").text : "");
    }
}

/* The times of a register are the edges of its intervals, so it has one fewer. */
static bool take_differences(const wy_interval_file *file, const wy_readings *about, readings_as_written *rows,
                             GError **error)
{
    const wy_file_keys *keys = &file->keys;
    if (!about->unit->is_amount)
        return wy_fail(error, "%s reads in %s, which no register does; set %s to an amount such as kWh", keys->file,
                       about->unit->name, wy_setting(keys->lead, "unit").text);
    if (--rows->count == 0)
        return wy_fail(error, "%s has one reading of a register; it takes two", keys->file);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(wy_meter_event));
    rows->are_rates = true;
    if (!wy_register_to_rates(&(wy_register){rows->count, rows->edges, rows->values, rows->is_estimated, keys->rollover,
                                             .events = events},
                              error))
        return false;
    warn_of_events(keys, events, file->notes);
    return true;
}

/* A heading such as "Cumulative kWh" counts, if the readings bear it out. */
static bool is_register(const wy_interval_file *file, const wy_readings *about, const double *values, size_t count)
{
    const wy_file_keys *keys = &file->keys;
    if (keys->is_register || !about->unit->is_amount || !wy_keeps_rising(values, count))
        return keys->is_register;
    bool is_headed = about->column && wy_fits("register|cumulative|totali[sz]er|running.?total", about->column);
    if (is_headed)
        wy_result_mention(file->notes, "%s is read as a register's running total, as its heading says", keys->file);
    else
        wy_result_warn(file->notes, "%s keeps rising; if it is a register's running total, set %s", keys->file,
                       wy_setting(keys->lead, "register").text);
    return is_headed;
}

/* Intervals that vary in length, as local days and months do, each take as many of the longest common step as they
 * hold. The last may be short. */
static bool find_axis(const readings_as_written *rows, wy_readings *to, GError **error)
{
    const wy_tick *edges = rows->edges;
    to->axis = (wy_axis){edges[0], edges[rows->count] - edges[0], edges[1] - edges[0]};
    for (size_t i = 1; i < rows->count; i++)
        if (i + 1 < rows->count || edges[i + 1] - edges[i] > to->axis.step || to->axis.step > WY_HOUR)
            to->axis.step = wy_common_divisor(edges[i + 1] - edges[i], to->axis.step);
    to->count = (size_t)wy_steps(to->axis.length, to->axis.step);
    return (to->count <= WY_MOST_READINGS && to->axis.length <= WY_LONGEST) ||
           wy_fail(error, "%s runs from %s to %s, which is over 100 years or %d steps of %s; check those times",
                   to->path, wy_time_text(edges[0]).text, wy_time_text(edges[rows->count]).text, WY_MOST_READINGS,
                   wy_duration_text(to->axis.step).text);
}

static bool lay_values(const wy_interval_file *file, const wy_intervals *intervals, wy_readings *to, GError **error)
{
    const wy_file_keys *keys = &file->keys;
    const wy_interval_column *column = file->columns;
    bool has_totals = is_register(file, to, column->values, intervals->count);
    bool is_at_end = !keys->start && !has_totals && wy_intervals_end_at_times(intervals, keys->stamps);
    /* There is a spare time before and after the rows. */
    readings_as_written rows = {intervals->count - 2, intervals->times + !is_at_end, column->values + 1,
                                column->is_flagged + 1};
    if ((has_totals && !take_differences(file, to, &rows, error)) || !find_axis(&rows, to, error))
        return false;
    to->intervals = rows.count;
    if (to->count > rows.count)
        to->spread_from = intervals->step;
    double *value = to->values = wy_series_new(to->count, error),
           gain = to->unit->size * (isnan(keys->multiplier) ? 1 : keys->multiplier);
    size_t estimated = 0;
    for (size_t i = 0; value && i < rows.count; i++) {
        double size = gain / (to->unit->is_amount && !rows.are_rates ? wy_hours(rows.edges[i + 1] - rows.edges[i]) : 1);
        for (wy_tick at = rows.edges[i]; at < rows.edges[i + 1]; at += to->axis.step)
            *value++ = rows.values[i] * size;
        to->missing += isnan(rows.values[i]) != 0;
        estimated += rows.is_estimated[i] && !isnan(rows.values[i]);
    }
    if (estimated)
        wy_result_warn(file->notes, "%zu of the %zu intervals in %s are estimates, and count as they are", estimated,
                       rows.count, to->path);
    return value &&
           (to->missing < rows.count ||
            wy_fail(error, "%s: every value is missing; check that it is the right file and column", to->path));
}

static bool read_start(wy_interval_file *file, GError **error)
{
    const wy_file_keys *keys = &file->keys;
    if (keys->step <= 0)
        return wy_fail(error, "%s must give the length of an interval, such as 15min or 1h",
                       wy_setting(keys->lead, "step").text);
    wy_key_mention(keys->time, file->notes, keys->lead, "time", "a start and a step give the times");
    return wy_timestamp_parse(keys->start, wy_file_zone(keys), keys->date_order, &file->start_utc, error) ||
           wy_fail_within(error, "%s: ", wy_setting(keys->lead, "start").text);
}

/* Green Button and NEM12 say when each interval starts and ends. */
static bool check_keys(const wy_file_keys *keys, const wy_intervals *intervals, wy_result *notes, GError **error)
{
    if (!intervals->is_untabled)
        return true;
    const char *why = "this format states its own intervals";
    bool is_other_step = keys->step > 0 && !g_str_equal(wy_duration_text(keys->step).text, intervals->step.text);
    if (is_other_step || keys->stamps == WY_STAMPS_END)
        return wy_fail(error, "%s: %s does nothing, as %s; remove it", keys->file,
                       wy_setting(keys->lead, is_other_step ? "step" : "stamps").text, why);
    wy_key_mention(intervals->is_in_utc && keys->timezone, notes, keys->lead, wy_interval_zone_key(keys),
                   "the file's times are in UTC");
    wy_key_mention(keys->time, notes, keys->lead, "time", why);
    wy_key_mention(keys->date_order != WY_DATES_UNSTATED, notes, keys->lead, "date_order", why);
    wy_key_mention(keys->stamps == WY_STAMPS_START, notes, keys->lead, "stamps", why);
    wy_key_mention(keys->step > 0, notes, keys->lead, "step", why);
    return true;
}

wy_readings *wy_readings_read(const wy_file_keys *keys, const wy_quantity *quantity, wy_result *notes, GError **error)
{
    wy_interval_column column = {keys->column, .quantities = (const wy_quantity *[]){quantity, NULL}};
    wy_spacing spacing = keys->start ? WY_EVEN_TIMES : keys->is_register ? WY_ANY_TIMES : WY_CALENDAR_TIMES;
    wy_interval_file file = {*keys, spacing, -WY_NEVER, WY_NEVER, &column, 1, notes};
    if (keys->multiplier == 0 || (keys->rollover > 0 && !keys->is_register))
        return wy_fail(error,
                       keys->multiplier == 0 ? "%s is 0; leave it out, or give the meter's"
                                             : "a rollover is a register's; set %s too",
                       wy_setting(keys->lead, keys->multiplier == 0 ? "multiplier" : "register").text);
    if (keys->unit && !(column.unit = wy_unit_parse(quantity, keys->unit, error)))
        return wy_fail_within(error, "%s: ", wy_setting(keys->lead, "unit").text);
    if (keys->start && !read_start(&file, error))
        return NULL;
    wy_intervals intervals = {0};
    char *sha256 = NULL;
    bool is_read = wy_intervals_read(&file, &intervals, &sha256, error);
    g_autoptr(wy_readings) readings = g_new(wy_readings, 1);
    *readings = (wy_readings){.path = g_strdup(keys->file), .sha256 = sha256, .column = column.heading};
    is_read = is_read && check_keys(keys, &intervals, notes, error) && settle_unit(&file, quantity, readings, error) &&
              lay_values(&file, &intervals, readings, error);
    g_free(column.values);
    g_free(column.is_flagged);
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
