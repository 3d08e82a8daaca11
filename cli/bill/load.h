/* The LOAD of `wattyear bill`: a stored run or a meter file. */
#pragma once

#include "facility/accounts/billed_load.h"

/* The options' values as they were typed; NULL for one that was not given. */
typedef struct {
    char *timezone;
    char *start, *step, *column, *unit, *time, *load_timezone, *date_order, *stamps, *fill; /* for a meter file */
} wy_load_options;

void wy_load_options_clear(wy_load_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_load_options, wy_load_options_clear)

typedef struct {
    wy_billed_load billed;
    bool has_zone; /* the user or the run stated the time zone */

    wy_zone *zone; /* these three hold what `billed` borrows */
    wy_result *run;
    wy_readings *readings;
} wy_bill_input;

/* Reads the load, and describes it in `result`: its period, source, figures, gaps and series. */
bool wy_bill_input_read(wy_bill_input *load, const char *path, const wy_load_options *options, wy_result *result,
                        GError **error);
void wy_bill_input_clear(wy_bill_input *load);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_bill_input, wy_bill_input_clear)
