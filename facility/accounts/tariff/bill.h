/* A tariff applied to a draw, month by local month. docs/model/tariffs.md states the rules. No amount is rounded, and
 * one that rests on an unknown demand is NAN. */
#pragma once

#include "facility/accounts/tariff/week.h"

/* The amount is quantity x rate x share. */
typedef struct {
    size_t month; /* its index in the bill */
    wy_cost_kind kind;
    char *name;
    double quantity;
    const char *unit;
    double rate, share, amount;
    wy_tick peak_utc; /* when the billed peak fell; WY_NEVER for other lines, and for a demand that no reading set */
} wy_bill_line;

typedef struct {
    wy_tick from;
    double share; /* of the month that the draw covers */
    double kwh;
    wy_peak peak;
    double billing_kw; /* that peak under the ratchet and the contract */
    double costs[WY_COST_KINDS], total;
} wy_bill_month;

typedef struct {
    const wy_tariff *tariff;
    const wy_billed_load *draw;
    GArray *months; /* of wy_bill_month */
    GArray *lines;  /* of wy_bill_line */
    double kwh, peak_kw;
    double costs[WY_COST_KINDS], total;
    bool uses_demand;
} wy_bill;

/* The bill borrows both. */
wy_bill *wy_bill_new(const wy_tariff *tariff, const wy_billed_load *draw);
void wy_bill_free(wy_bill *bill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_bill, wy_bill_free)
