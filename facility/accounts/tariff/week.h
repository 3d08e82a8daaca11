/* The week of a tariff, cut into cells so short that no charge starts or ends within one. A month's load is gathered
 * into them once, and each charge then reads its own cells. */
#pragma once

#include "facility/accounts/billed_load.h"
#include "facility/accounts/tariff/tariff.h"

typedef struct {
    wy_tick grain; /* it divides an hour */
    size_t cells;  /* from Monday's midnight */
} wy_week;

wy_week wy_week_of(const wy_tariff *tariff);

/* Sets to `mark` each of the week's `marks` that is 0 and that `charge` covers in `month`, from 1. Returns how many. */
size_t wy_week_mark(wy_week week, const wy_charge *charge, int month, int mark, int *marks);

typedef struct {
    double kw;
    wy_tick utc; /* the start of the first window that reached it; WY_NEVER if there was none */
} wy_peak;

#define WY_NO_PEAK ((wy_peak){0, WY_NEVER})

typedef struct {
    double kwh;
    wy_peak peak; /* of the demand windows that start in the cell, without the draw's overhead */
} wy_week_cell;

/* Fills `cells` with the draw over [from, to). Demand windows are aligned to the local clock. */
void wy_week_fill(wy_week week, const wy_tariff *tariff, const wy_billed_load *draw, wy_tick from, wy_tick to,
                  wy_week_cell *cells);

/* The highest peak of the cells whose mark is set, or of all if `marks` is NULL. */
wy_peak wy_week_peak(wy_week week, const wy_week_cell *cells, const int *marks);

/* Whether any demand window starts in the hours of `charge`. */
bool wy_charge_has_demand_window(const wy_tariff *tariff, const wy_charge *charge);

/* Fails if some energy charge never applies, or if some hour has neither a charge nor a price series. `*culprit` is
 * then the charge's index, or -1. The message names no place. */
bool wy_tariff_check_hours(const wy_tariff *tariff, int *culprit, GError **error);
