/* An energy plan in six CSV files, with the evidence for each input. What is blank stays unknown: a figure that needs
 * it is absent, and `gaps` names it. docs/how-to/workbook.md describes the files. */
#pragma once

#include "core/result.h"
#include "readers/time/timestamp.h"

typedef enum {
    WY_SCENARIO_FILE,
    WY_INVENTORY_FILE,
    WY_PHASES_FILE,
    WY_PUE_FILE, /* this one and those after it are optional */
    WY_TARIFF_FILE,
    WY_TELEMETRY_FILE,
    WY_WORKBOOK_FILES,
} wy_workbook_file;

/* "scenario.csv" and so on, then NULL. */
extern const char *const wy_workbook_file_names[];

typedef struct wy_workbook wy_workbook;

/* `folder` may be an .xlsx file with a sheet for each file. The failure lists every problem, each on a line of its own
 * with its file and row. */
wy_workbook *wy_workbook_read(const char *folder, wy_date_order date_order, GError **error);
void wy_workbook_free(wy_workbook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_workbook, wy_workbook_free)

const wy_period *wy_workbook_period(const wy_workbook *book);

/* The changes whose effect is reported. */
typedef struct {
    double pue;
    double load;  /* a fraction of a group's maximum */
    double hours; /* NAN for none */
} wy_workbook_steps;

extern const wy_term wy_workbook_terms[], wy_breakdown_terms[], wy_sensitivity_terms[], wy_actual_terms[],
    wy_gap_terms[];

/* "capacity" and the five others, then NULL. Each is a table gaps.KIND. */
extern const char *const wy_gap_kinds[];

bool wy_workbook_report(const wy_workbook *book, wy_workbook_steps steps, wy_result *result, GError **error);
