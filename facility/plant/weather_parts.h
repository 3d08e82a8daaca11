/* What the readers of weather files share. */
#pragma once

#include "facility/plant/weather.h"
#include "readers/time/times.h"

enum { WY_MOST_WEATHER_ROWS = 10000000 };

/* Read in C, per cent and Pa. */
typedef enum { WY_DRY_BULB, WY_DEW_POINT, WY_HUMIDITY, WY_WET_BULB, WY_PRESSURE, WY_AIR_MEASURES } wy_air_measure;

/* Those after the plain table are known by their headings. */
typedef enum {
    WY_EPW_WEATHER,
    WY_TMY3_WEATHER,
    WY_NSRDB_WEATHER,
    WY_TABLE_WEATHER,
    WY_POWER_WEATHER,
    WY_PVGIS_WEATHER,
    WY_ISD_WEATHER,
    WY_LCD_WEATHER,
} wy_weather_format;

typedef struct {
    const wy_zone *zone; /* these two are as the user stated them, or NULL */
    const char *time_name;
    bool may_lack_moisture; /* as in wy_weather_file */
    int time;
    struct {
        int column;          /* WY_NO_COLUMN if there is none */
        double gain, offset; /* the gain is NAN while the unit is unknown */
    } measures[WY_AIR_MEASURES];
    wy_air_measure moisture;  /* the first of dew point, humidity and wet bulb that has a column */
    wy_weather_format format; /* as far as the headings tell */
} wy_weather_columns;

/* A table's check_header, which fills in the wy_weather_columns at `data`. */
bool wy_weather_columns_find(void *data, const char *const *names, GError **error);

/* Gives a measure the unit that is written `name`. False if it has no such unit. */
bool wy_weather_columns_set_unit(wy_weather_columns *columns, wy_air_measure measure, const char *name);

/* Takes the units that the headings lack from the lines above them, or else those of the NSRDB if it is its file. */
bool wy_weather_columns_settle_units(wy_weather_columns *columns, const wy_table *table, bool is_nsrdb, GError **error);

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
    wy_tick offset;   /* from UTC, of a file that keeps one clock all year */
    wy_label station; /* of NOAA's first row */
} wy_weather_reader;

/* Takes a clock that the file says is `hours` ahead of UTC, unless the key timezone says otherwise. */
void wy_weather_take_clock(wy_weather_reader *r, double hours);

/* For the formats that are known by their headings. If `names` are those of one, fills in all but the units. */
void wy_weather_agency_find(wy_weather_columns *columns, const char *const *names);
/* Takes the units, the clock and the elevation, before the first row. */
bool wy_weather_agency_open(wy_weather_reader *r, GError **error);
/* Sets whether the row holds a reading, and is no summary or legend. */
bool wy_weather_agency_row(wy_weather_reader *r, bool *is_reading, GError **error);
/* Reads a cell that is not empty. NAN if it is marked as missing or suspect. */
bool wy_weather_agency_number(const wy_weather_reader *r, int column, double *value, GError **error);

/* Tells the format, takes what stands above the rows, and leaves `table` before the first. The caller frees that. */
bool wy_weather_open(wy_weather_reader *r, GError **error);

/* Returns the rows as wy_air with their start in UTC, in the file's order, and describes the file in `about`. */
GArray *wy_weather_rows(const wy_weather_file *file, wy_weather *about, GError **error);
