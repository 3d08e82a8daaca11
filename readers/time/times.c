#include "readers/time/times.h"

#include <math.h>
#include <string.h>

#include "core/keys/idle.h"
#include "core/units.h"
#include "readers/excerpt.h"
#include "readers/table/numeral.h"
#include "readers/time/state.h"
#include "readers/time/zone_names.h"

/* Seconds since 1970, from 1980 to 2199. */
#define LEAST_EPOCH_S 315532800.0
#define MOST_EPOCH_S 7258118400.0
#define SENTENCE_ON_TIMES "(note: *)?(all |the )*(times|time.?stamps|hours(.ending)?) (are|in|mark|represent|indicate) "
enum { MOST_ROW_ZONES = 100 };

static const char *heading_of(const wy_times *times, int column)
{
    return column >= 0 && column < times->width ? wy_table_names(times->table)[column] : "";
}

static wy_time_column *column_at(wy_times *times, int index)
{
    bool is_headed = index >= 0 && index < times->width;
    wy_time_column **known = &times->columns[is_headed ? index : times->width];
    if (!*known) {
        const char *name = heading_of(times, index);
        int unit = times->keys.time_unit;
        wy_time_column *column = *known = g_new0(wy_time_column, 1);
        column->heading =
            is_headed ? wy_time_heading_of(wy_table_names(times->table), index) : wy_time_heading_of(WY_NAMES(""), 0);
        column->unit_s = wy_time_unit_s(unit < 0 ? wy_heading_split(name).unit : wy_time_unit_names[unit]);
        g_autofree char *names =
            g_strjoin(" ", heading_of(times, column->heading.at[WY_DATE_PART]), name, column->heading.usual_zone, NULL);
        column->named_zone = wy_zone_within(names, &column->is_loosely_named);
        if (!column->named_zone && !times->unknown_zone && wy_fits("(?-i:[([][A-Z]{2,3}T[])])", name))
            times->unknown_zone = g_strdup(name);
    }
    (*known)->index = index;
    return *known;
}

static void warn_of_unknown_zone(wy_times *times, const char *text)
{
    const wy_file_keys *keys = &times->keys;
    if (!keys->timezone && !times->warning)
        times->warning = g_strdup_printf(
            "%s names the zone \"%s\", which is not known, so its times are read in %s; set %s if they are not",
            keys->file, wy_excerpt_of(text).text, wy_zone_name(keys->usual_zone),
            wy_setting(keys->lead, times->zone_key).text);
}

/* Open-Meteo keeps its offset all year, whatever zone it names beside it. The NSRDB gives hours. */
static void read_preamble(wy_times *times)
{
    g_autofree char *seconds = wy_table_preamble(times->table, "utc_offset_seconds");
    g_autofree char *text = seconds
                                ? g_strdup(seconds)
                                : wy_table_preamble(times->table, "time.?(zone|base)|tz|utc.?offset|times? (are )?in");
    g_autofree char *sentence = wy_table_preamble(times->table, SENTENCE_ON_TIMES);
    times->is_said_to_end = sentence && wy_fits("\\bend(s|ing)?\\b", sentence) && !wy_fits("start|begin", sentence);
    if (sentence && !text)
        times->named_zone = wy_zone_within(sentence, &times->is_loosely_named);
    wy_numeral number;
    if (!text)
        return;
    if (wy_numeral_scan(text, &number) && !*number.rest && (seconds || fabs(number.value) < 15))
        times->named_zone = wy_zone_at_offset(number.value * (seconds ? 1 : 3600));
    else
        times->named_zone = strchr("+-", *text) ? wy_zone_of_row(text) : wy_zone_within(text, &times->is_loosely_named);
    if (!times->named_zone && !wy_fits("^local", text))
        times->unknown_zone = g_steal_pointer(&text);
}

wy_times *wy_times_new(wy_table *table, const wy_file_keys *keys)
{
    int width = (int)g_strv_length((GStrv)wy_table_names(table));
    wy_times *times = g_malloc0(sizeof *times + ((size_t)width + 1) * sizeof(wy_time_column *));
    times->table = table;
    times->keys = *keys;
    times->zone_key = "timezone";
    read_preamble(times);
    times->date_above = wy_table_preamble(table, ".*LMPs?\\b.*"); /* MISO's stands under its title */
    times->row_zones = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    times->width = width;
    return times;
}

void wy_times_free(wy_times *times)
{
    if (!times)
        return;
    for (int i = 0; i <= times->width; i++) {
        wy_zone_free(times->columns[i] ? times->columns[i]->named_zone : NULL);
        g_free(times->columns[i]);
    }
    g_hash_table_unref(times->row_zones);
    wy_zone_free(times->named_zone);
    g_free(times->warning);
    g_free(times->date_above);
    g_free(times->unknown_zone);
    g_free(times);
}

void wy_times_name_zone_key(wy_times *times, const char *key)
{
    times->zone_key = key;
}

const wy_zone *wy_times_zone(wy_times *times, int column)
{
    const wy_zone *named = column_at(times, column)->named_zone;
    named = named ? named : times->named_zone;
    return named && !times->keys.timezone ? named : wy_file_zone(&times->keys);
}

bool wy_times_mark_ends(wy_times *times, int column)
{
    const wy_time_column *known = column_at(times, column);
    return !known->has_range &&
           (known->heading.names_end || times->is_said_to_end || (known->has_hour_24 && !known->has_hour_0));
}

const char *wy_times_warning(const wy_times *times)
{
    return times->warning;
}

void wy_times_mention_keys(const wy_times *times, wy_result *notes)
{
    const wy_file_keys *keys = &times->keys;
    bool has_numbers = !times->has_read_date && times->has_read_number;
    wy_key_mention(has_numbers && keys->timezone, notes, keys->lead, "timezone", "the times are numbers");
    wy_key_mention(has_numbers && keys->date_order != WY_DATES_UNSTATED, notes, keys->lead, "date_order",
                   "the times are numbers");
    wy_key_mention(times->has_read_date && !times->has_read_number && keys->time_unit >= 0, notes, keys->lead,
                   "time_unit", "the times are dates");
}

bool wy_times_is_date(wy_times *times, int column)
{
    if (wy_times_is_split(times, column_at(times, column)))
        return true;
    const char *text = wy_table_text(times->table, column);
    int digits = 0;
    for (const char *at = text; *at; at++)
        digits += g_ascii_isdigit(*at);
    wy_numeral numeral;
    return digits >= 4 && (!wy_numeral_scan(text, &numeral) || (*numeral.rest && isnan(wy_time_unit_s(numeral.rest))));
}

/* Sets `*zone` to the one that the file gives for the present row, if it gives one. */
static bool find_named_zone(wy_times *times, const wy_time_column *column, const wy_zone **zone, GError **error)
{
    int at = column->heading.at[WY_ZONE_PART];
    *zone = column->named_zone ? column->named_zone : times->named_zone;
    if (column->named_zone || at == WY_NO_COLUMN || wy_table_is_missing(times->table, at))
        return true;
    const char *text = wy_table_text(times->table, at);
    if (!g_hash_table_contains(times->row_zones, text)) {
        if (g_hash_table_size(times->row_zones) == MOST_ROW_ZONES)
            return wy_fail_cell(error, times->table, at, "is one of over %d zones; write the times in UTC",
                                MOST_ROW_ZONES);
        g_hash_table_insert(times->row_zones, g_strdup(text), wy_zone_of_row(text));
    }
    *zone = g_hash_table_lookup(times->row_zones, text);
    if (!*zone)
        warn_of_unknown_zone(times, text);
    return true;
}

static bool read_clock(wy_times *times, wy_time_column *column, const wy_zone *zone, wy_moment *moment, GError **error)
{
    const char *text = wy_table_text(times->table, column->index);
    if (column->index == WY_NO_COLUMN && times->date_above)
        return wy_timestamp_read(times->date_above, zone, &(wy_date_order){WY_MONTH_FIRST}, NULL, moment, error) ||
               wy_fail_in_row(error, times->table);
    if (wy_known_days_read(&times->known_days, text, zone, moment))
        return true;
    return wy_times_is_split(times, column)
               ? wy_times_read_split(times, column, zone, moment, error)
               : wy_times_read_text(times, column, column->index, text, zone, moment, error);
}

/* The key timezone overrules a file that contradicts it. */
static bool settle_zone(wy_times *times, wy_time_column *column, const wy_zone *named, wy_moment *moment,
                        GError **error)
{
    const wy_file_keys *keys = &times->keys;
    bool is_loose =
        named == column->named_zone ? column->is_loosely_named : named == times->named_zone && times->is_loosely_named;
    if (!moment->clock || (!keys->timezone && (!is_loose || times->warning)))
        return true;
    wy_tick utc = wy_moment_utc(moment);
    if (keys->timezone && wy_zone_offset(keys->timezone, utc) == wy_zone_offset(named, utc))
        return true;
    int month = wy_civil_at(NULL, utc).month;
    if (!times->warning && keys->timezone)
        times->warning = g_strdup_printf("%s says that its times are in %s, but they are read in %s, as %s states",
                                         keys->file, wy_zone_name(named), wy_zone_name(keys->timezone),
                                         wy_setting(keys->lead, times->zone_key).text);
    else if (!times->warning && month >= 4 && month <= 10)
        times->warning = g_strdup_printf(
            "%s names a winter time and has rows in summer, which are read in %s; if they are an hour off, set %s",
            keys->file, wy_zone_name(named), wy_setting(keys->lead, times->zone_key).text);
    return !keys->timezone || read_clock(times, column, keys->timezone, moment, error);
}

/* ERCOT's DSTFlag marks the second round of the repeated hour. Elsewhere, a flag of that name may mark summer time. */
static void follow_flag(const wy_times *times, wy_time_column *column, wy_moment *moment)
{
    const char *flag = wy_table_text(times->table, column->heading.at[WY_REPEATED_PART]);
    bool is_set = *flag && strchr("YyTt1", *flag);
    column->flags_summer |= is_set && !moment->repeat;
    if (*flag && !column->flags_summer) {
        moment->utc_us += is_set ? moment->repeat * WY_MICROSECONDS_PER_TICK : 0;
        moment->repeat = 0;
    }
}

static bool read_date(wy_times *times, wy_time_column *column, wy_moment *moment, GError **error)
{
    const wy_zone *named;
    if (!find_named_zone(times, column, &named, error) ||
        !read_clock(times, column, named ? named : wy_file_zone(&times->keys), moment, error) ||
        (named && !settle_zone(times, column, named, moment, error)))
        return false;
    if (!named && times->unknown_zone && moment->clock == times->keys.usual_zone)
        warn_of_unknown_zone(times, times->unknown_zone);
    if (!times->has_read_date && !times->warning && !column->heading.names_end &&
        times->keys.stamps == WY_STAMPS_UNSTATED && g_str_equal(heading_of(times, column->index), "period") &&
        wy_fits("T\\d\\d(-\\d\\d)?$", wy_table_text(times->table, column->index)))
        times->warning = g_strdup_printf("%s has times like the EIA's, which end their hours in UTC; if it is theirs, "
                                         "keep its column \"respondent\"",
                                         times->keys.file);
    if (column->heading.at[WY_REPEATED_PART] != WY_NO_COLUMN)
        follow_flag(times, column, moment);
    column->is_plain = !named && column->heading.at[WY_ZONE_PART] == WY_NO_COLUMN &&
                       column->heading.at[WY_REPEATED_PART] == WY_NO_COLUMN;
    return true;
}

bool wy_times_date(wy_times *times, int column, wy_moment *moment, GError **error)
{
    wy_time_column *known = column >= 0 && column < times->width ? times->columns[column] : NULL;
    if (!known || !known->is_plain ||
        !wy_known_days_read(&times->known_days, wy_table_text(times->table, column), wy_file_zone(&times->keys),
                            moment)) {
        known = column_at(times, column);
        if (!read_date(times, known, moment, error))
            return false;
    }
    times->has_read_date = true;
    known->has_hour_0 |= moment->time_of_day_us == 0;
    known->has_hour_24 |= moment->time_of_day_us == 24 * WY_HOUR_US;
    return true;
}

bool wy_times_number(wy_times *times, int column, double *seconds, bool *has_unit, GError **error)
{
    const char *unit;
    times->has_read_number = true;
    if (!wy_table_quantity(times->table, column, seconds, &unit, error))
        return false;
    double unit_s = *unit ? wy_time_unit_s(unit) : column_at(times, column)->unit_s;
    *has_unit = !isnan(unit_s);
    *seconds *= *has_unit ? unit_s : 1;
    return *has_unit || !*unit ||
           wy_fail_cell(error, times->table, column,
                        "is not a number, with or without a unit of time; fix the cell or remove the row");
}

bool wy_times_moment(wy_times *times, int column, wy_moment *moment, GError **error)
{
    wy_time_column *known = column_at(times, column);
    if (!known->has_sought_hhmm && !wy_times_seek_hhmm(times, known, error))
        return false;
    if (column == WY_NO_COLUMN && !times->date_above)
        return wy_fail_row(error, times->table, "the row has no date; add a column of dates");
    if (column == WY_NO_COLUMN || strspn(wy_table_text(times->table, column), G_CSET_DIGITS) == strlen("20180131") ||
        wy_times_is_date(times, column))
        return wy_times_date(times, column, moment, error);
    double number;
    if (!wy_table_number(times->table, column, &number, NULL))
        return wy_fail_cell(error, times->table, column,
                            "is no time; fix the cell, or remove the row if it holds totals or units");
    double seconds = number < MOST_EPOCH_S ? number : number / 1000;
    if (seconds < LEAST_EPOCH_S || seconds >= MOST_EPOCH_S)
        return wy_fail_cell(error, times->table, column,
                            "is neither a date nor seconds or milliseconds since 1970; write it like 2018-01-31 14:30, "
                            "and format a spreadsheet's serial dates as dates");
    *moment = (wy_moment){llround(seconds * WY_SECOND) * WY_MICROSECONDS_PER_TICK};
    return true;
}
