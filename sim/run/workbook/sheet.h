/* One of the files that a run exports as a workbook. */
#pragma once

#include "core/result_parts.h"
#include "output/csv.h"
#include "sim/run/workbook.h"

typedef struct {
    const wy_site *site;
    const wy_result *result;
    wy_csv *csv;
} wy_export;

/* Writes a cell for each text between the commas. */
void wy_export_texts(const wy_export *out, const char *commas);
/* Writes a cell with the UTC time of a tick of the period. */
void wy_export_time(const wy_export *out, wy_tick tick);
/* Ends a row with the cells source_url, source_date, label and owner. */
void wy_export_end_row(const wy_export *out);
/* A number of one of the run's tables. */
double wy_export_cell(const wy_export *out, const char *table, const char *column, size_t row);

/* Each writes the rows of a file. */
void wy_export_inventory(const wy_export *out);
void wy_export_phases(const wy_export *out);
void wy_export_pue(const wy_export *out);
void wy_export_tariff(const wy_export *out);
