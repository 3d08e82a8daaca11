/* What the readers of weather files share. */
#pragma once

#include "facility/plant/weather.h"
#include "readers/time/times.h"

enum { WY_MOST_WEATHER_ROWS = 10000000 };

/* Read in C, per cent and Pa. */
typedef enum { WY_DRY_BULB, WY_DEW_POINT, WY_HUMIDITY, WY_WET_BULB, WY_PRESSURE, WY_AIR_MEASURES } wy_air_measure;

typedef struct {
    int time;
    struct {
        int column; /* WY_NO_COLUMN if there is none */
        double gain, offset;
    } measures[WY_AIR_MEASURES];
    wy_air_measure moisture; /* the first of dew point, humidity and wet bulb that has a column */
} wy_weather_columns;

/* A table's check_header, which fills in the wy_weather_columns at `data`. */
bool wy_weather_columns_find(void *data, const char *const *names, GError **error);

/* Returns the rows as wy_air with their start in UTC, in the file's order, and describes the file in `about`. */
GArray *wy_weather_rows(const wy_weather_file *file, wy_weather *about, GError **error);
