#include "readers/time/headings.h"

#include <math.h>
#include <string.h>

#include "core/names.h"
#include "core/units.h"
#include "readers/time/zone_names.h"

#define MARKET "(delivery|oper(ating)?|opr|trad(e|ing)|market)"
#define HOUR "^(" MARKET ".?)?(hour|hr|hh)(.?of.?day)?( ?[([].*)?$|^he$|(hour|hr).?(end|beg|start)"
#define PERIOD "^(settlement|trading).?period$"

enum { PLAIN_RANKS = 4, LIKELY = PLAIN_RANKS, IN_ANOTHER_ZONE, DATE, DAY, MONTH, NO_TIME = 100 };
/* Zones take a millisecond each to load. */
enum { MOST_ZONES_COMPARED = 4 };

/* Lower is plainer; -1 if the heading is not plain. */
static int plainness(const char *name)
{
    static const char *const stems[] = {"timestamp", "time", "datetime", "t", "elapsed", "elapsedtime", "date", NULL};
    wy_heading heading = wy_heading_split(name);
    if (!*heading.stem)
        return isnan(wy_time_unit_s(heading.unit)) ? -1 : (int)G_N_ELEMENTS(stems);
    int rank = wy_name_index(stems, heading.stem);
    bool has_zone = rank < 0 && strstr(heading.stem, "time") &&
                    wy_fits("^(local)?(date)?time(stamp)?(utc\\d*|gmt\\d*|local|[ecmp][sp]t|ce?s?t)?$", heading.stem);
    return has_zone ? PLAIN_RANKS - 1 : rank;
}

bool wy_is_time_heading(const char *name)
{
    return plainness(name) >= 0;
}

static bool is_date_heading(const char *name)
{
    return strpbrk(name, "dD") &&
           wy_fits("^(?!.*time).*((?<![a-z])|" MARKET "|read|usage|(?-i:(?<=[a-z])(?=D)))date|^" MARKET
                   ".?(day|dt)$|^(datum|fecha|dato)$",
                   name);
}

static int rank_of(const char *name, bool must_be_plain)
{
    int plain = plainness(name);
    if (must_be_plain || (plain >= 0 && plain < PLAIN_RANKS))
        return plain < 0 ? NO_TIME : plain;
    if (is_date_heading(name))
        return DATE;
    if (wy_fits("(?<!run|up|down)time(?!.?zone)|date|^(ts|t|utc|period|interval)$|(interval|period|delivery).?(start|"
                "beg|end|from)|"
                "^start|^(valid.?)?from( ?[([].*)?$|^mtu(?![a-z])|^(hour|hr|hh|hhmm)$|^" MARKET
                ".?(hour|hr|period)( ?[([].*)?$|^he$|(hour|hr).?(end|beg|start)|^hour.?utc$|^last.changed$|" PERIOD
                "|^(datum )?von$|^(uhr)?zeit(stempel|punkt)?$|^hora$",
                name) &&
        !wy_fits("repeated", name))
        return LIKELY;
    return wy_fits("^(day|dy|dd)$", name) ? DAY : wy_fits("^month$", name) ? MONTH : NO_TIME;
}

static bool names_another_zone(const char *name, const wy_zone *stated)
{
    g_autoptr(wy_zone) named = wy_zone_within(name, &(bool){0});
    wy_tick january = wy_days_since_epoch(2020, 1, 1) * WY_DAY;
    return named && wy_zone_standard_offset(named, january) != wy_zone_standard_offset(stated, january);
}

static int first_match(const char *const *names, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    for (int i = 0; names[i]; i++)
        if (g_regex_match(regex, names[i], 0, NULL))
            return i;
    return WY_NO_COLUMN;
}

int wy_time_column_among(const char *const *names, const wy_zone *stated, bool must_be_plain)
{
    int found = WY_NO_COLUMN;
    for (int i = 0, best = NO_TIME, compared = 0; names[i]; i++) {
        if (strchr("0123456789-", *names[i])) /* spares the patterns on each row of a wide file */
            continue;
        int rank = rank_of(names[i], must_be_plain);
        if (stated && rank <= LIKELY && compared++ < MOST_ZONES_COMPARED && names_another_zone(names[i], stated))
            rank = IN_ANOTHER_ZONE;
        if (rank == LIKELY && !g_ascii_strcasecmp(names[i], "interval") && first_match(names, "interval.?end") >= 0)
            rank = IN_ANOTHER_ZONE; /* SPP's is an end too, and does not say so */
        if (rank < best) {
            best = rank;
            found = i;
        }
    }
    return found;
}

/* "End Time" goes with "End Date", and otherwise with the first date. */
static int date_for(const char *const *names, int column)
{
    g_autofree char *lower = g_ascii_strdown(names[column], -1);
    g_autoptr(GString) twin = g_string_new(lower);
    int date = g_string_replace(twin, "time", "date", 1) ? wy_column_among(names, twin->str) : WY_NO_COLUMN;
    for (int i = 0; date == WY_NO_COLUMN && names[i]; i++)
        date = is_date_heading(names[i]) ? i : date;
    return is_date_heading(names[column]) ? WY_NO_COLUMN : date;
}

wy_time_heading wy_time_heading_of(const char *const *names, int column)
{
    static const char *const patterns[WY_TIME_PARTS] = {
        [WY_YEAR_PART] = "^(year|yr|yyyy)$",
        [WY_MONTH_PART] = "^(month|mo|mon|mm)$",
        [WY_DAY_PART] = "^(day|dy|dd|day.?of.?month)$",
        [WY_MINUTE_PART] = "^(minute|mi)$",
        [WY_INTERVAL_PART] = "^(delivery.?)?interval$",
        [WY_REPEATED_PART] = "^repeated.?hour|^dst.?flag$",
        [WY_ZONE_PART] = "^(time.?zone|tz|utc.?offset)$",
    };
    const char *name = names[column];
    wy_time_heading heading = {
        {date_for(names, column)},
        wy_fits("(?<![a-z])end|(?-i:End)|(hour|interval|period)end|^time.to$|^he$|^(delivery.?hour|opr.?hr)$", name),
        wy_fits(HOUR, name),
        WY_DATES_UNSTATED,
        .names_period = wy_fits(PERIOD, name)};
    /* AEMO's times end their intervals, on a clock without summer time. */
    if (g_str_equal(name, "SETTLEMENTDATE") && first_match(names, "^(region(id)?|duid)$") >= 0) {
        heading.names_end = true;
        heading.usual_zone = "UTC+10";
    }
    /* So do the EIA's hours, in UTC. Its days have a column of zones. */
    if (g_str_equal(name, "period") && first_match(names, "^(respondent|subba|fromba)$") >= 0 &&
        first_match(names, "^timezone$") < 0) {
        heading.names_end = true;
        heading.usual_zone = "UTC";
    }
    /* AESO writes the date and the number of the hour in one cell. */
    if (g_str_equal(name, "Date (HE)"))
        heading = (wy_time_heading){{column}, true, true, WY_MONTH_FIRST, "America/Edmonton"};
    for (int part = WY_YEAR_PART; part < WY_TIME_PARTS; part++)
        heading.at[part] = first_match(names, patterns[part]);
    int *at = heading.at;
    if (at[WY_DATE_PART] != WY_NO_COLUMN || at[WY_YEAR_PART] == WY_NO_COLUMN || at[WY_MONTH_PART] == WY_NO_COLUMN ||
        (at[WY_DAY_PART] == WY_NO_COLUMN && column != at[WY_MONTH_PART]))
        at[WY_YEAR_PART] = at[WY_MONTH_PART] = at[WY_DAY_PART] = WY_NO_COLUMN;
    if (!heading.names_hour)
        at[WY_MINUTE_PART] = at[WY_INTERVAL_PART] = WY_NO_COLUMN;
    if (wy_fits("^mtu", name))
        heading.usual_order = WY_DAY_FIRST;
    else if (first_match(
                 names, "^(ptid|pnode_id|settlement.?point.*|repeated.?hour.?flag|datetime_(beginning|ending)_ept)$") >=
             0)
        heading.usual_order = WY_MONTH_FIRST;
    return heading;
}

bool wy_is_time_part(const wy_time_heading *heading, int column)
{
    for (int part = 0; part < WY_TIME_PARTS; part++)
        if (heading->at[part] == column)
            return true;
    return false;
}
