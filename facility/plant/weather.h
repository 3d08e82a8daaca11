/* The outdoor air over a period, from a file or from a stated climate. */
#pragma once

#include "readers/file_keys.h"

typedef struct {
    wy_tick from; /* it holds until the next one */
    double dry_bulb_c, wet_bulb_c;
} wy_air;

typedef struct {
    GArray *air; /* of wy_air, the first from 0; one more, at WY_NEVER, ends it */

    const char *format;  /* "EPW", "TMY3", "NSRDB", "NASA POWER", "PVGIS", "ISD", "LCD", "table" or "climate" */
    char *station;       /* NULL if the file names none */
    char *warning;       /* of how its times were read, or NULL */
    bool is_typical;     /* the file shows that it stands for any year, if it holds no more than one */
    char *sha256;        /* NULL for a climate */
    wy_tick offset;      /* the station's standard time less UTC */
    int64_t missing;     /* cells of the file that had no value, and were filled in */
    double filled_hours; /* of the period, for which the file had no row */
} wy_weather;

void wy_weather_free(wy_weather *weather);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_weather, wy_weather_free)

/* The air that holds at `tick`. */
const wy_air *wy_weather_at(const wy_weather *weather, wy_tick tick);

/* The dry bulb follows two cosines, and the dew point keeps its distance from the day's mean. */
typedef struct {
    double mean_c;
    double yearly_swing_k, daily_swing_k; /* from the mean to the highest */
    double warmest_day, warmest_hour;     /* of the year from 1, and of the day in standard time */
    double dew_point_below_k;
    double elevation_m;
} wy_climate;

wy_weather *wy_weather_of_climate(const wy_climate *climate, const wy_period *period);

/* EPW and TMY3 state all but the file's name themselves. */
typedef struct {
    wy_file_keys source;
    double elevation_m;     /* gives the pressure where there is none */
    bool is_typical;        /* the rows stand for any year */
    bool may_lack_moisture; /* its wet bulb is then its dry bulb */
} wy_weather_file;

/* Reads a file of any of the formats that docs/model/facility.md describes. It fails unless the file
 * covers the period. */
wy_weather *wy_weather_read(const wy_weather_file *file, const wy_period *period, GError **error);
