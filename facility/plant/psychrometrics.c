#include "facility/plant/psychrometrics.h"

#include <gsl/gsl_errno.h>
#include <math.h>

#include "core/roots.h"

typedef struct {
    double dry_bulb_c, humidity_ratio, pressure_pa;
} moist_air;

double wy_standard_pressure_pa(double elevation_m)
{
    return 101325 * pow(1 - 2.25577e-5 * elevation_m, 5.2559);
}

double wy_saturation_pa(double temperature_c)
{
    double t = temperature_c + 273.15;
    if (temperature_c <= 0.01)
        return exp(-5.6745359e3 / t + 6.3925247 +
                   t * (-9.677843e-3 + t * (6.2215701e-7 + t * (2.0747825e-9 - t * 9.484024e-13))) +
                   4.1635019 * log(t));
    return exp(-5.8002206e3 / t + 1.3914993 + t * (-4.8640239e-2 + t * (4.1764768e-5 - t * 1.4452093e-8)) +
               6.5459673 * log(t));
}

static double humidity_ratio(double vapour_pa, double pressure_pa)
{
    return 0.621945 * vapour_pa / (pressure_pa - vapour_pa);
}

/* How much more water the air would hold than it does, if this were its wet bulb. */
static double excess_humidity(double wet_c, void *data)
{
    const moist_air *air = data;
    double saturated = humidity_ratio(wy_saturation_pa(wet_c), air->pressure_pa);
    double sensible = 1.006 * (air->dry_bulb_c - wet_c), vapour = 1.86 * air->dry_bulb_c;
    double implied = wet_c >= 0 ? ((2501 - 2.326 * wet_c) * saturated - sensible) / (2501 + vapour - 4.186 * wet_c)
                                : ((2830 - 0.24 * wet_c) * saturated - sensible) / (2830 + vapour - 2.1 * wet_c);
    return implied - air->humidity_ratio;
}

double wy_wet_bulb_c(double dry_bulb_c, double vapour_pa, double pressure_pa)
{
    moist_air air = {dry_bulb_c, humidity_ratio(vapour_pa, pressure_pa), pressure_pa};
    if (excess_humidity(dry_bulb_c, &air) <= 0)
        return dry_bulb_c;

    /* The driest air in range is 62 K from its wet bulb. Air that cannot exist gets the upper bound. */
    wy_root_search wet = {excess_humidity, &air, dry_bulb_c - 70, dry_bulb_c};
    return wy_root_find(&wet, 1e-3, 0) ? wet.root : dry_bulb_c;
}
