#include "readers/series/period.h"

struct wy_rate_keys {
    const wy_yaml *node;
    const char *file, *column, *unit, *time, *timezone;
    wy_date_order date_order;
    wy_stamps stamps;
    wy_fill fill;
    bool other_year;
};

static const wy_key keys[] = {
    {WY_KEY(wy_rate_keys, file, PATH), "A table of times and values, at even intervals.", .required = true},
    {WY_KEY(wy_rate_keys, column, TEXT),
     "The column of values, or a part of its name. By default, the only one whose name has a fitting unit."},
    {WY_KEY(wy_rate_keys, unit, TEXT), "Such as USD/MWh or cents/kWh for prices, and g/kWh or lb/MWh for factors. By "
                                       "default, that in the column's name."},
    {WY_KEY(wy_rate_keys, time, TEXT), "The column of times. By default, the first that is named like one."},
    {WY_KEY(wy_rate_keys, timezone, TEXT),
     "Of times without an offset, unless the column's name says UTC. By default, the period's."},
    {WY_KEY(wy_rate_keys, date_order, CHOICE), "How to read 01/02/2024.", .choices = wy_date_order_names},
    {WY_KEY(wy_rate_keys, stamps, CHOICE),
     "Which end of its interval a time marks. By default the start, unless the column's name says end or its days end "
     "at 24:00.",
     .choices = wy_stamps_names},
    {WY_KEY(wy_rate_keys, fill, CHOICE), "How to fill gaps, which are otherwise refused.", .choices = wy_fill_names},
    {WY_KEY(wy_rate_keys, other_year, FLAG),
     "Lets times that the file lacks take the same weekday and hour of its nearest year, with a warning."},
    {0},
};

const wy_section wy_rate_section = {sizeof(wy_rate_keys), keys, "file"};

static bool lay(const wy_rate_keys *stated, const char *name, wy_readings *rates, const wy_period *period,
                wy_result *notes, GError **error)
{
    wy_tick start = rates->axis.start_utc, end = start + rates->axis.length;
    if (!stated->other_year && (start > period->start_utc || end < period->start_utc + period->length))
        return wy_fail(error,
                       "%s runs from %s to %s, and the period from %s to %s; give a file that covers it, or set "
                       "%s.other_year to true to borrow the same weekdays of another year",
                       rates->path, wy_time_text(start).text, wy_time_text(end).text,
                       wy_time_text(period->start_utc).text, wy_time_text(period->start_utc + period->length).text,
                       name);
    wy_readings_fill(rates, stated->fill);
    if (!wy_readings_lay(rates, period, error))
        return false;
    size_t from, to = 0;
    if (wy_readings_next_gap(rates, &from, &to))
        return wy_fail(error, "%s has no value for %s; complete the file, or set %s.fill to linear or hold",
                       rates->path, wy_time_text(rates->axis.start_utc + (wy_tick)from * rates->axis.step).text, name);
    if (rates->missing && stated->fill != WY_FILL_NONE)
        wy_result_warn(notes, "%s: %zu missing values were filled (%s)", name, rates->missing,
                       wy_fill_names[stated->fill]);
    if (rates->borrowed)
        wy_result_warn(notes,
                       "%s: %.0f of the period's %.0f hours take their values from another year (%.10s to %.10s), "
                       "aligned by weekday",
                       name, wy_hours(rates->borrowed), wy_hours(period->length), wy_time_text(start).text,
                       wy_time_text(end - 1).text);
    return true;
}

wy_readings *wy_rates_read(const wy_rate_keys *stated, const char *name, const wy_quantity *quantity,
                           const wy_period *period, wy_result *notes, GError **error)
{
    g_autoptr(wy_zone) zone = stated->timezone ? wy_zone_new(stated->timezone, error) : NULL;
    if (stated->timezone && !zone)
        return wy_fail_under(error, wy_keys_place(stated->node, "timezone"));
    g_autofree char *lead = g_strconcat(name, ".", NULL);
    wy_readings_spec spec = {stated->file,       quantity,       stated->column,
                             stated->unit,       stated->time,   zone ? zone : period->zone,
                             stated->date_order, stated->stamps, .lead = lead};
    g_autoptr(wy_readings) rates = wy_readings_read(&spec, error);
    if (!rates)
        return NULL;
    if (!lay(stated, name, rates, period, notes, error))
        return wy_fail_under(error, stated->node);
    wy_readings_doubt_unit(rates, &spec, notes);
    wy_result_add_source(notes, (wy_source){name, stated->file, rates->sha256, "user"});
    return g_steal_pointer(&rates);
}
