/* The LOAD of `wattyear bill`: a stored run or a meter file. */
#pragma once

#include "facility/accounts/billed_load.h"
#include "readers/series/readings.h"

/* The struct of wy_meter_flag_section. */
typedef struct {
    const wy_yaml *node;
    wy_file_keys source;
    const wy_zone *timezone; /* the tariff's */
    wy_items contract;
} wy_load_options;

/* The flags that say how to read a meter file, for wy_key_flags_parse(). */
extern const wy_section wy_meter_flag_section;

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
