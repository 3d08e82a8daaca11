/* The ways in which dates and times are written, before any calendar or zone gives them a meaning. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* One of the three parts of a date. */
typedef struct {
    int value;
    int digits; /* 0 for the name of a month */
} wy_date_part;

/* A timestamp as it was written. */
typedef struct {
    wy_date_part parts[3];
    bool is_dotted;
    int64_t time_us;
    bool has_offset;
    int offset_s;
    bool is_cst; /* which is China's as well as Chicago's */
} wy_spelling;

/* Returns false unless the whole of `text` is a date, with or without a time and an offset. */
bool wy_spelling_read(const char *text, wy_spelling *written);

/* These return the number of a name such as Jul or Sunday, where January and Monday are 1; or 0. */
int wy_month_named(const char *text);
int wy_weekday_named(const char *text);
