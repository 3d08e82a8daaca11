/* The `facility` of a scenario: a stated PUE or a plant, and what a run reports of it. */
#pragma once

#include "facility/plant/plant.h"
#include "output/csv.h"
#include "sim/scenario/site.h"

extern const wy_section wy_facility_section;

/* Replaces facility.plant.base with the built-in plant that it names, under the keys that stand beside it. Call it
 * after every change to the tree, so that the next change can also remove what was built in. It also refuses points
 * of efficiency that have the wrong shape. */
bool wy_facility_expand(wy_yaml *scenario, GError **error);

/* Sets the site's plant and weather, if it has them. */
bool wy_site_read_facility(wy_site *site, GError **error);

/* Fails unless the site has a plant, for the sake of `purpose`, which starts the message. */
bool wy_site_needs_plant(const wy_site *site, const char *purpose, GError **error);

/* Adds the facility, if there is one, to a result that has the `it.*` figures of the one-minute `it_kw`. With a plant,
 * `*facility_kw` receives the utility meter's mean for each minute, for g_free, and `meters`, unless NULL, a row of
 * readings for each step. Otherwise `*facility_kw` is left alone. */
bool wy_site_report_facility(const wy_site *site, const double *it_kw, int threads, wy_csv *meters, wy_result *result,
                             double **facility_kw, GError **error);

/* Adds the series of that report, if there is a plant. */
bool wy_site_report_facility_series(const wy_site *site, const double *facility_kw, wy_result *result, GError **error);
