/* The keys that say how to read a file of rows. Each section that names such a file includes those that apply to it,
 * and hands them on to its reader as they are. */
#pragma once

#include <math.h>

#include "core/keys/keys.h"
#include "core/names.h"
#include "readers/table/bytes.h"
#include "readers/time/timestamp.h"

/* Which end of its interval a row's time marks. Unstated, it is the start unless the file shows otherwise. */
typedef enum { WY_STAMPS_UNSTATED = -1, WY_STAMPS_START, WY_STAMPS_END } wy_stamps;

/* How to fill a gap: along a straight line, with the value before, or with zero. */
typedef enum { WY_FILL_NONE = -1, WY_FILL_LINEAR, WY_FILL_HOLD, WY_FILL_ZERO } wy_fill;
/* "linear", "hold", "zero", NULL */
extern const char *const wy_fill_names[];

/* wy_file_key_table describes the fields. One that is not stated is NULL, false, negative or NAN. */
typedef struct {
    const char *file, *sheet, *time;
    const wy_yaml *where;
    int time_unit; /* an index into wy_time_unit_names */
    const wy_zone *timezone;
    wy_date_order date_order;
    const char *column, *unit, *id_column, *start;
    wy_stamps stamps;
    wy_tick step;
    wy_fill fill;
    bool other_year, is_register;
    double rollover, multiplier;

    /* These are no keys. wy_file_keys_within() sets them. */
    const char *lead;          /* of the settings that messages name, as wy_setting takes it */
    const wy_zone *usual_zone; /* of times for which neither `timezone` nor the file gives one */
} wy_file_keys;

extern const wy_key wy_file_key_table[];
/* The `alternative` of the key `time`, for a key that excludes it. */
enum { WY_INSTEAD_OF_TIME = 100 };

/* A row of a key table that stands for `sheet`, `where` and the named keys, which fill the wy_file_keys `field` of the
 * struct `owner`. */
#define WY_INCLUDE_FILE_KEYS(owner, field, ...) \
    WY_INCLUDE(owner, field, wy_file_key_table, "sheet", "where", __VA_ARGS__)
/* Opens a row for the key `file`, in a section that describes it in its own words. */
#define WY_OWN_FILE_KEY(owner, field) .name = "file", .offset = offsetof(owner, field), .type = WY_KEY_PATH

/* Keys of which only the given fields are stated. */
#define WY_FILE_KEYS(...) \
    ((wy_file_keys){.time_unit = -1, \
                    .date_order = WY_DATES_UNSTATED, \
                    .stamps = WY_STAMPS_UNSTATED, \
                    .step = WY_UNSET, \
                    .fill = WY_FILL_NONE, \
                    .rollover = NAN, \
                    .multiplier = NAN, \
                    __VA_ARGS__})

/* Returns the `stated` keys with their `lead` and `usual_zone`, which it borrows. */
static inline wy_file_keys wy_file_keys_within(wy_file_keys stated, const char *lead, const wy_zone *usual_zone)
{
    stated.lead = lead;
    stated.usual_zone = usual_zone;
    return stated;
}

/* The zone of times for which the file gives none. */
static inline const wy_zone *wy_file_zone(const wy_file_keys *keys)
{
    return keys->timezone ? keys->timezone : keys->usual_zone;
}

/* What a table or another reader opens for these keys. */
static inline wy_input wy_file_input(const wy_file_keys *keys)
{
    return (wy_input){keys->file, .select = {keys->sheet, keys->where, keys->lead}};
}
