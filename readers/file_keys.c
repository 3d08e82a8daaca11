#include "readers/file_keys.h"

#include "core/units.h"

const char *const wy_fill_names[] = {"linear", "hold", "zero", NULL};

#define KEY(field, kind) WY_KEY(wy_file_keys, field, kind)

const wy_key wy_file_key_table[] = {
    {KEY(file, PATH), "A table of times and values, at even intervals.", .required = true},
    {KEY(sheet, TEXT), "The sheet of an .xlsx file, or the file in a .zip file. By default, the only one."},
    {KEY(where, ANY), "{COLUMN: VALUE}: keeps only the rows that have these values, or one of a list of them."},
    {KEY(column, TEXT), "The column of values, or a part of its name; or a meter's channel. By default, the only one "
                        "with a fitting unit."},
    {KEY(unit, TEXT), "Of the values, such as kW, kWh, USD/MWh or g/kWh. By default, what the file says."},
    {KEY(id_column, TEXT), "The column that names each row's meter, if rows take turns."},
    {KEY(time, TEXT), "The column of times. By default, the one that is named like it.",
     .alternative = WY_INSTEAD_OF_TIME},
    {KEY(time_unit, CHOICE), "Of times that are numbers. By default, what the file says, or else seconds.",
     .choices = wy_time_unit_names},
    {KEY(timezone, ZONE), "Of times without an offset. By default, what the file says, or else the period's."},
    {KEY(date_order, CHOICE), "How to read a date such as 01/02/2024.", .choices = wy_date_order_names},
    {KEY(stamps, CHOICE),
     "Which end of its interval a time marks. By default the start, unless the file shows the end.",
     .choices = (const char *const[]){"start", "end", NULL}},
    {KEY(start, TEXT), "When the first value starts, in a file that has no times."},
    {KEY(step, DURATION), "The length of an interval, such as 15min.", .min = 1, .max = WY_LONGEST},
    {"register", offsetof(wy_file_keys, is_register), WY_KEY_FLAG, "Whether the readings are a running total."},
    {KEY(rollover, NUMBER), "The reading at which a register shows 0 again.", .min = 1, .max = 1e20},
    {KEY(multiplier, NUMBER), "What the readings are multiplied by, such as a transformer's ratio.", .min = -1e9,
     .max = 1e9},
    {KEY(fill, CHOICE), "How to estimate the values in a gap.", .choices = wy_fill_names},
    {KEY(other_year, FLAG),
     "Lets times that the file lacks take the same weekday and hour of its nearest year, with a warning."},
    {0},
};
