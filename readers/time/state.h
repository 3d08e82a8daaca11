/* What the files of the reader of times share. */
#pragma once

#include "readers/time/known_days.h"
#include "readers/time/times.h"

#define WY_HOUR_US (WY_HOUR * WY_MICROSECONDS_PER_TICK)

/* What a column's heading and its rows so far have shown. */
typedef struct {
    int index;
    wy_time_heading heading;
    double unit_s;       /* of numbers; NAN if nothing states it */
    wy_zone *named_zone; /* by its heading, or NULL */
    bool is_loosely_named;
    bool is_plain; /* the file says nothing of its zone, so a usual timestamp takes the short cut */
    bool has_hour_0, has_hour_24, has_range;
    bool flags_summer; /* its flag of the repeated hour has turned out to mean summer time */

    bool has_sought_hhmm, is_hhmm; /* its times of day have no colon */

    /* For numbered hours. */
    bool has_sought_hours;
    int first_hour;      /* 0, or 1 if hours go by their ends */
    int parts_of_hour;   /* 2, 4 or 12, if a column numbers them */
    wy_tick changed_day; /* the last local day on which the clocks changed... */
    uint32_t day_hours;  /* ...and a bit for each number that it has */
} wy_time_column;

struct wy_times {
    wy_table *table;
    wy_file_keys keys; /* date_order becomes the one that the dates show */
    const char *zone_key;
    bool has_sought_order;
    bool has_read_date, has_read_number;
    wy_zone *named_zone; /* by the lines above the header, or NULL */
    bool is_loosely_named;
    bool is_said_to_end;   /* those lines say that the times end their intervals */
    char *unknown_zone;    /* what they or a heading name, if it is none */
    char *date_above;      /* of all the rows, or NULL */
    GHashTable *row_zones; /* by the cells of a column of zones */
    char *warning;
    wy_known_days known_days;
    int width;
    wy_time_column *columns[]; /* each is NULL until it is asked for; the last stands for any beyond the header */
};

/* Reads the timestamp or range `text`, whose date comes from the column `date`, and settles the order of day and month
 * if it must. */
bool wy_times_read_text(wy_times *times, wy_time_column *column, int date, const char *text, const wy_zone *zone,
                        wy_moment *moment, GError **error);

/* Settles `is_hhmm` by this row and those to come. */
bool wy_times_seek_hhmm(wy_times *times, wy_time_column *column, GError **error);
/* Whether the row's time is spread over several columns. */
bool wy_times_is_split(const wy_times *times, const wy_time_column *column);
/* Reads such a time, as the clocks of `zone` show it. */
bool wy_times_read_split(wy_times *times, wy_time_column *column, const wy_zone *zone, wy_moment *moment,
                         GError **error);
