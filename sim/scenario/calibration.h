/* The section `calibration`, in which `wattyear calibrate` leaves its constant and how well the fit predicted. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_calibration_section;
extern const wy_term wy_calibration_terms[];

/* Adds the offset to the fleet's other equipment, and notes the held-out errors. The pools must have been read. */
bool wy_site_read_calibration(wy_site *site, GError **error);
