/* The parts of a workbook's result. */
#pragma once

#include "facility/accounts/billed_load.h"
#include "facility/audit/workbook/spans.h"

/* The whole site in one scenario. Each is NAN where it rests on a blank. */
typedef struct {
    double it_mwh, facility_mwh;
    double known_mwh;          /* the IT energy that does not */
    wy_stairs peak_milliwatts; /* likewise, of all groups at once */
    wy_citation unknown;       /* the first row that leaves the IT energy unknown */
} wy_plan_totals;

/* Why the IT energy is absent, or else why the facility's would be. The caller frees it. */
char *wy_plan_why_absent(const wy_plan_totals *totals);
/* The facility's peak as supplied for that very scenario, or NAN. */
double wy_supplied_peak_kw(const wy_workbook *book, wy_case scenario);
/* Whether any meter of the group has a reading in the period. */
bool wy_group_is_metered(const wy_workbook *book, const wy_group *group);

/* Sets `cost.*` and `emissions.*`, or says why they are absent. */
bool wy_report_charges(const wy_workbook *book, wy_case scenario, const wy_plan_totals *totals, wy_result *result,
                       GError **error);
/* Why the scenario can have no bill, or NULL. */
const char *wy_why_no_bill(const wy_workbook *book, wy_case scenario);
/* The bill of a scenario that can have one. The tariff's demand_kw holds only if it has the load of base. */
void wy_report_rates(const wy_workbook *book, wy_case scenario, const wy_billed_load *draw, bool has_base_load,
                     wy_result *result);

/* These tell of the base scenario, whose totals they are given. */
void wy_report_breakdowns(const wy_workbook *book, const wy_plan_totals *base, wy_result *result);
void wy_report_sensitivity(const wy_workbook *book, const wy_plan_totals *base, wy_workbook_steps steps,
                           wy_result *result);
void wy_report_actuals(const wy_workbook *book, wy_result *result);
/* After the breakdowns. */
void wy_report_gaps(const wy_workbook *book, wy_result *result);

/* Adds a row to one of the lists of gaps, with the place and the owner of `row`. */
void wy_add_gap(wy_frame *list, wy_citation row, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds the table `evidence` to the result that owns `gaps`, and to those what the citations lack. */
void wy_report_evidence(const GArray *citations, wy_frame *gaps);
