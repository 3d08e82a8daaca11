/* The rows of a weather file, between reading them and laying them on a period. */
#pragma once

#include "facility/plant/weather.h"

enum { WY_MOST_WEATHER_ROWS = 10000000 };

/* Returns the rows as wy_air with their start in UTC, in the file's order, and describes the file in `about`. */
GArray *wy_weather_rows(const wy_weather_file *file, wy_weather *about, GError **error);
