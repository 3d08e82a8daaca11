/* The figures, tables and series of the facility. */
#pragma once

#include "facility/plant/facility.h"

extern const wy_term wy_facility_terms[], wy_plant_terms[], wy_plant_series_terms[];

/* Why a facility's peak can be absent. */
#define WY_NO_STATED_PEAK \
    "a PUE is a ratio of energies and gives no peak; state facility.peak_overhead_kw, or describe facility.plant"

/* Sets `facility.*` and `facility_monthly`, if there is a facility. */
void wy_report_facility(const wy_facility_load *load, wy_result *result);

/* Sets those of its figures that tell of a sized plant's parts: overhead, cooling, water, ratings and limits. */
void wy_report_plant_parts(const wy_plant *plant, const wy_plant_totals *totals, wy_result *result);

/* Adds the series of a plant's weather, if the step of the result's axis is a minute or more. */
bool wy_report_weather_series(const wy_plant *plant, wy_result *result, GError **error);

/* Audits share these two with a run. The caller has declared wy_facility_terms. */

/* Sets the energies, PUE and DCiE of `ticks` of the period: all of it, or the part that meters saw. */
void wy_report_facility_energy(const wy_period *period, wy_tick ticks, double it_mwh, double facility_mwh, double pue,
                               wy_result *result);
/* Appends the row of `facility_monthly` for the month in which `from` lies. */
void wy_put_facility_month(wy_frame *frame, const wy_period *period, wy_tick from, double it_mwh, double facility_mwh);
