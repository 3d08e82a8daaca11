/* Charges on a site's load in the hours in which the whole system peaks, such as ERCOT's four and PJM's five. */
#pragma once

#include "facility/accounts/tariff/tariff.h"

/* Which of a year's intervals are its peaks. */
typedef struct {
    unsigned months; /* bit 1 is January */
    int days;        /* the highest interval of so many working days; 0 for that of each month */
} wy_peak_rule;

/* The part of the calendar in which the peaks of a period are sought: from the first of `months` to the last, in the
 * local years in which the period touches one. Its length is 0 if there is none. */
wy_period wy_peak_season(const wy_period *period, unsigned months);

/* Finds each year's peaks in the `system` load, which covers `season`, and adds those within `period` to the charge.
 * Working days are Monday to Friday, without NERC's holidays and the tariff's. Returns how many lie outside it. */
size_t wy_coincident_find(wy_coincident *charge, wy_peak_rule rule, const wy_tariff *tariff, const wy_readings *system,
                          const wy_period *season, const wy_period *period);
