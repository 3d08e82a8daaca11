#include "readers/series/period.h"

const wy_section wy_readings_section = {
    sizeof(wy_readings_keys),
    (const wy_key[]){
        {WY_INCLUDE_FILE_KEYS(wy_readings_keys, source, "file", "column", "unit", "time", "timezone", "date_order",
                              "stamps", "step", "register", "rollover", "multiplier", "fill", "other_year")},
        {0}},
    "file"};

static bool lay(const wy_file_keys *stated, const char *name, wy_readings *readings, const wy_period *period,
                wy_result *notes, GError **error)
{
    wy_tick start = readings->axis.start_utc, end = start + readings->axis.length;
    if (!stated->other_year && (start > period->start_utc || end < period->start_utc + period->length))
        return wy_fail(error,
                       "%s runs from %s to %s, and the period from %s to %s; give a file that covers it, or set "
                       "%s.other_year to true to borrow the same weekdays of another year",
                       readings->path, wy_time_text(start).text, wy_time_text(end).text,
                       wy_time_text(period->start_utc).text, wy_time_text(period->start_utc + period->length).text,
                       name);
    wy_readings_fill(readings, stated->fill);
    if (!wy_readings_lay(readings, period, error))
        return false;
    size_t from, to = 0;
    if (wy_readings_next_gap(readings, &from, &to))
        return wy_fail(error, "%s has no value for %s; complete the file, or set %s.fill to linear or hold",
                       readings->path,
                       wy_time_text(readings->axis.start_utc + (wy_tick)from * readings->axis.step).text, name);
    if (readings->missing && stated->fill != WY_FILL_NONE)
        wy_result_mention(notes, "%s: %zu missing values were filled (%s)", name, readings->missing,
                          wy_fill_names[stated->fill]);
    if (readings->borrowed)
        wy_result_warn(notes,
                       "%s: %.0f of the period's %.0f hours take their values from another year (%.10s to %.10s), "
                       "aligned by weekday",
                       name, wy_hours(readings->borrowed), wy_hours(period->length), wy_time_text(start).text,
                       wy_time_text(end - 1).text);
    return true;
}

bool wy_readings_cover(const wy_readings_keys *stated, const char *name, wy_readings *readings, const wy_period *period,
                       wy_result *notes, GError **error)
{
    if (!lay(&stated->source, name, readings, period, notes, error))
        return wy_fail_under(error, stated->node);
    wy_result_add_source(notes, (wy_source){name, stated->source.file, readings->sha256, "user"});
    return true;
}

wy_readings *wy_readings_over(const wy_readings_keys *stated, const char *name, const wy_quantity *quantity,
                              const wy_period *period, wy_result *notes, GError **error)
{
    g_autofree char *lead = g_strconcat(name, ".", NULL);
    wy_file_keys keys = wy_file_keys_within(stated->source, lead, period->zone);
    g_autoptr(wy_readings) readings = wy_readings_read(&keys, quantity, notes, error);
    return readings && wy_readings_cover(stated, name, readings, period, notes, error) ? g_steal_pointer(&readings)
                                                                                       : NULL;
}
