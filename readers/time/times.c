#include "readers/time/times.h"

#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "readers/table/numeral.h"
#include "readers/time/known_days.h"

/* Seconds since 1970, from 1980 to 2199. */
#define LEAST_EPOCH_S 315532800.0
#define MOST_EPOCH_S 7258118400.0
#define HOUR_US (WY_HOUR * WY_MICROSECONDS_PER_TICK)

/* What a column's heading and its rows so far have shown. */
typedef struct {
    int date;
    bool names_end, names_hour;
    bool has_hour_0, has_hour_24;
    wy_zone *named_zone;
    double unit_s;
} time_column;

struct wy_times {
    wy_table *table;
    wy_file_keys keys; /* date_order becomes the one that the dates show */
    bool has_sought_order;
    wy_known_days known_days;
    int width;
    time_column *columns[]; /* each is NULL until it is asked for; the last stands for any beyond the header */
};

/* Lower is plainer; -1 if the heading is not plain. */
static int plainness(const char *name)
{
    wy_heading heading = wy_heading_split(name);
    const char *const *stems = WY_NAMES("timestamp", "time", "datetime", "t", "elapsed", "elapsedtime", "date", "");
    return *heading.stem || !isnan(wy_time_unit_s(heading.unit)) ? wy_name_index(stems, heading.stem) : -1;
}

bool wy_is_time_heading(const char *name)
{
    return plainness(name) >= 0;
}

static bool is_date_heading(const char *name)
{
    return strcasestr(name, "date") && wy_fits("^(?!.*time).*(?<![a-z])date", name);
}

int wy_time_column_among(const char *const *names, bool must_be_plain)
{
    static const char *const like_a_time = "(?<!run|up|down)time(?!.?zone)|date|^(ts|t|utc|hour|day|month|period|"
                                           "interval)$|(interval|period|hour).?(start|beg|end)|^start";
    enum { LIKELY = 4, DATE = 100, NONE };
    int found = WY_NO_COLUMN;
    for (int i = 0, best = NONE; names[i]; i++) {
        if (strchr("0123456789-", *names[i])) /* spares the patterns on each row of a wide file */
            continue;
        int rank = plainness(names[i]);
        if (!must_be_plain && (rank < 0 || rank >= LIKELY))
            rank = is_date_heading(names[i]) ? DATE : wy_fits(like_a_time, names[i]) ? LIKELY : -1;
        if (rank >= 0 && rank < best) {
            best = rank;
            found = i;
        }
    }
    return found;
}

int wy_date_column_among(const char *const *names, int column)
{
    for (int i = 0; names[i]; i++)
        if (is_date_heading(names[i]))
            return i == column ? WY_NO_COLUMN : i;
    return WY_NO_COLUMN;
}

/* The zone in a heading such as "Time (GMT+8)", or NULL. */
static wy_zone *zone_in(const char *name)
{
    g_auto(GStrv) parts = g_regex_split_simple("(?<![a-z])(?:UTC|GMT)(?![a-z]) ?(?:([+-]) ?(\\d\\d?):?(\\d\\d)?)?",
                                               name, G_REGEX_CASELESS, 0);
    guint count = g_strv_length(parts); /* the groups that matched, between what precedes and what follows */
    wy_label zone = {"UTC"};
    if (count > 3)
        g_snprintf(zone.text, sizeof zone.text, "%s%s%s:%s", parts[1], parts[2][1] ? "" : "0", parts[2],
                   count > 4 ? parts[3] : "00");
    return count > 1 ? wy_zone_new(zone.text, NULL) : NULL;
}

static const char *heading_of(const wy_times *times, int column)
{
    return column >= 0 && column < times->width ? wy_table_names(times->table)[column] : "";
}

static time_column *column_at(wy_times *times, int column)
{
    time_column **known = &times->columns[column >= 0 && column < times->width ? column : times->width];
    if (*known)
        return *known;
    const char *name = heading_of(times, column);
    int date = wy_date_column_among(wy_table_names(times->table), column), unit = times->keys.time_unit;
    wy_zone *zone = zone_in(name);
    *known = g_new(time_column, 1);
    **known = (time_column){date, wy_fits("(?<![a-z])end|(?-i:End)", name), strcasestr(name, "hour"),
                            .named_zone = zone ? zone : zone_in(heading_of(times, date)),
                            wy_time_unit_s(unit < 0 ? wy_heading_split(name).unit : wy_time_unit_names[unit])};
    return *known;
}

wy_times *wy_times_new(wy_table *table, const wy_file_keys *keys)
{
    int width = (int)g_strv_length((GStrv)wy_table_names(table));
    wy_times *times = g_malloc0(sizeof *times + ((size_t)width + 1) * sizeof(time_column *));
    times->table = table;
    times->keys = *keys;
    times->width = width;
    return times;
}

void wy_times_free(wy_times *times)
{
    for (int i = 0; times && i <= times->width; i++) {
        wy_zone_free(times->columns[i] ? times->columns[i]->named_zone : NULL);
        g_free(times->columns[i]);
    }
    g_free(times);
}

const wy_zone *wy_times_zone(wy_times *times, int column)
{
    const wy_zone *named = column_at(times, column)->named_zone;
    return named ? named : wy_file_zone(&times->keys);
}

bool wy_times_mark_ends(wy_times *times, int column)
{
    const time_column *known = column_at(times, column);
    return known->names_end || (known->has_hour_24 && !known->has_hour_0);
}

static bool is_numbered_hour(const time_column *known, const char *text)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    return known->names_hour && known->date != WY_NO_COLUMN && digits && digits <= 2 && !text[digits];
}

/* As in 14:30 and 2 PM. */
static bool is_time_of_day(const char *text)
{
    const char *rest = text + strspn(text, G_CSET_DIGITS);
    return *rest == ':' || (rest > text && (!g_ascii_strcasecmp(rest, " AM") || !g_ascii_strcasecmp(rest, " PM")));
}

bool wy_times_is_date(wy_times *times, int column)
{
    const char *text = wy_table_text(times->table, column);
    const time_column *known = column_at(times, column);
    if (is_numbered_hour(known, text) || (known->date != WY_NO_COLUMN && is_time_of_day(text)))
        return true;
    int digits = 0;
    for (const char *at = text; *at; at++)
        digits += g_ascii_isdigit(*at);
    wy_numeral numeral;
    return digits >= 4 && (!wy_numeral_scan(text, &numeral) || (*numeral.rest && isnan(wy_time_unit_s(numeral.rest))));
}

static bool shows_order(void *order, const char *cell)
{
    wy_date_order shown = WY_DATES_UNSTATED;
    if (wy_timestamp_read(cell, NULL, &shown, NULL, &(wy_moment){0}, NULL))
        *(wy_date_order *)order = shown;
    return *(wy_date_order *)order != WY_DATES_UNSTATED;
}

/* Reads `text`, which has its date from the column `date`. */
static bool read_text(wy_times *times, int date, const char *text, const wy_zone *zone, wy_moment *moment,
                      GError **error)
{
    wy_date_order *order = &times->keys.date_order;
    if (wy_timestamp_read(text, zone, order, NULL, moment, NULL))
        return true;
    if (*order == WY_DATES_UNSTATED && !times->has_sought_order &&
        wy_timestamp_parse(text, zone, WY_DAY_FIRST, &(wy_tick){0}, NULL)) {
        times->has_sought_order = true;
        if (!wy_table_preview(times->table, date, shows_order, order, error))
            return false;
    }
    if (wy_timestamp_read(text, zone, order, times->keys.lead, moment, error))
        return true;
    g_prefix_error(error, "in column \"%s\", ", wy_excerpt_of(heading_of(times, date)).text);
    return wy_fail_in_row(error, times->table);
}

/* Grid operators number a day's hours by their ends. It is the start that the clocks are sure to show. */
static bool read_numbered_hour(wy_times *times, int column, wy_moment *moment, GError **error)
{
    const time_column *known = column_at(times, column);
    int hour = (int)g_ascii_strtoll(wy_table_text(times->table, column), NULL, 10) - known->names_end;
    if (hour < 0 || hour > 23)
        return wy_fail_cell(error, times->table, column,
                            "is no hour of the day; number them from 0 to 23, or from 1 to 24 under \"Hour ending\", "
                            "and write an hour that the clocks repeat twice");
    g_autofree char *text = g_strdup_printf("%s %02d:00", wy_table_text(times->table, known->date), hour);
    if (!read_text(times, known->date, text, wy_times_zone(times, column), moment, error))
        return false;
    moment->repeat = wy_clock_repeat(moment->clock, wy_moment_utc(moment));
    moment->utc_us += known->names_end ? HOUR_US : 0;
    return true;
}

bool wy_times_date(wy_times *times, int column, wy_moment *moment, GError **error)
{
    time_column *known = column_at(times, column);
    const wy_zone *zone = wy_times_zone(times, column);
    const char *text = wy_table_text(times->table, column);
    if (!wy_known_days_read(&times->known_days, text, zone, moment)) {
        if (is_numbered_hour(known, text))
            return read_numbered_hour(times, column, moment, error);
        bool needs_date = known->date != WY_NO_COLUMN && is_time_of_day(text);
        g_autofree char *joined =
            needs_date ? g_strjoin(" ", wy_table_text(times->table, known->date), text, NULL) : NULL;
        if (!read_text(times, joined ? known->date : column, joined ? joined : text, zone, moment, error))
            return false;
        moment->repeat = wy_clock_repeat(moment->clock, wy_moment_utc(moment));
    }
    known->has_hour_0 |= moment->time_of_day_us == 0;
    known->has_hour_24 |= moment->time_of_day_us == 24 * HOUR_US;
    return true;
}

bool wy_times_number(wy_times *times, int column, double *seconds, bool *has_unit, GError **error)
{
    const char *unit;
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
    if (strspn(wy_table_text(times->table, column), G_CSET_DIGITS) == strlen("20180131") ||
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
