/* The days, hours and months by which the rows of a weekly or seasonal shape are labelled. */
#pragma once

#include "readers/table/table.h"

/* Each is -1 if the row does not say. */
typedef struct {
    int weekday; /* 0 is Monday */
    int hour;    /* as written, from 0 to 24 */
    int month;   /* 0 is January */
} wy_row_place;

/* Reads the labels of the present row from its cells other than `value`: names such as Sunday or Jul, dates, and
 * numbers under a heading `hour` or `month`. */
wy_row_place wy_row_place_of(const wy_table *table, int value);
