/* Finds the columns of a weather table by their names, which end with their units. */
#pragma once

#include "readers/time/times.h"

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
