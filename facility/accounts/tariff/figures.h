/* Bills as figures, tables and warnings. */
#pragma once

#include "facility/accounts/tariff/bill.h"

/* Where their unit says "currency", a result has the tariff's. */
extern const wy_term wy_cost_terms[], wy_tariff_comparison_terms[];
/* Of the load that `wattyear bill` was given. */
extern const wy_term wy_billed_load_terms[];

/* Declares terms whose unit may say "currency". */
void wy_declare_in_currency(wy_result *result, const wy_term *terms, const char *currency);

/* Sets `cost.*` and the tables `cost_monthly` and `cost_lines`. */
void wy_report_bill(const wy_bill *bill, wy_result *result);

/* For bills of one draw in one currency: sets `cost.by_tariff.KEY.*`, the table `tariffs`, and those two tables with a
 * column `tariff`. The keys are different valid names. */
void wy_report_bills(const wy_bill *const *bills, const char *const *keys, size_t count, wy_result *result);

/* Warns of what the tariff leaves out or assumes, which needs no load. `key` may be NULL. */
void wy_report_tariff_notes(const wy_tariff *tariff, const char *key, wy_result *result);
