/* A stored run as the load shape that utilities and other energy tools ask for. docs/how-to/report.md gives the rules.
 */
#pragma once

#include "output/csv.h"

typedef struct {
    wy_tick step;
    bool in_standard_time;
    bool is_8760;     /* the hours of one calendar year in standard time, without 29 February; `step` must be an hour */
    const char *only; /* the one series to write, or NULL for every one in kW */
} wy_export_spec;

/* Writes the mean and the maximum of each power series over each step to `csv`, and returns what a reader of that file
 * must be told. On failure, the caller puts the path of the run in front of the message. */
wy_result *wy_export(const wy_result *run, wy_export_spec spec, wy_csv *csv, GError **error);
