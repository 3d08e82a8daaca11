/* What the readers of weather files share. */
#pragma once

#include "facility/plant/weather.h"
#include "readers/time/times.h"

enum { WY_MOST_WEATHER_ROWS = 10000000 };

/* Read in C, per cent and Pa. */
typedef enum { WY_DRY_BULB, WY_DEW_POINT, WY_HUMIDITY, WY_WET_BULB, WY_PRESSURE, WY_AIR_MEASURES } wy_air_measure;

typedef struct {
    const wy_zone *zone; /* these two are as the user stated them, or NULL */
    const char *time_name;
    bool may_lack_moisture; /* as in wy_weather_file */
    int time;
    struct {
        int column;          /* WY_NO_COLUMN if there is none */
        double gain, offset; /* the gain is NAN while the unit is unknown */
    } measures[WY_AIR_MEASURES];
    wy_air_measure moisture; /* the first of dew point, humidity and wet bulb that has a column */
} wy_weather_columns;

/* A table's check_header, which fills in the wy_weather_columns at `data`. */
bool wy_weather_columns_find(void *data, const char *const *names, GError **error);

/* Takes the units that the headings lack from the lines above them, or else those of the NSRDB if it is its file. */
bool wy_weather_columns_settle_units(wy_weather_columns *columns, const wy_table *table, bool is_nsrdb, GError **error);

typedef enum { WY_EPW_WEATHER, WY_TMY3_WEATHER, WY_NSRDB_WEATHER, WY_TABLE_WEATHER } wy_weather_format;
/* An EPW record has more fields than these, which are read. */
enum { WY_EPW_FIELDS = 10 };

typedef struct {
    const wy_weather_file *file;
    wy_weather *about;
    wy_weather_format format;
    double elevation_m;
    wy_table *table;
    wy_times *times;
    wy_weather_columns columns;
    double most_humidity;
} wy_weather_reader;

/* Tells the format, takes what stands above the rows, and leaves `table` before the first. The caller frees that. */
bool wy_weather_open(wy_weather_reader *r, GError **error);

/* Returns the rows as wy_air with their start in UTC, in the file's order, and describes the file in `about`. */
GArray *wy_weather_rows(const wy_weather_file *file, wy_weather *about, GError **error);
