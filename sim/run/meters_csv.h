/* meters.csv: what each meter of a plant's meter plan would read. */
#pragma once

#include "facility/plant/facility.h"
#include "output/csv.h"

/* Writes the header, and a row of means for each `step`, which is whole minutes. The facility has a plant. */
void wy_meters_csv_write(const wy_facility_load *load, wy_tick step, wy_csv *csv);
