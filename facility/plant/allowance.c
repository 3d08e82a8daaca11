#include "facility/plant/allowance.h"

/* Which leaves a part in a hundred million of the limit unused. Chillers that start and stop make the plant's draw
 * jump, so a quicker method could not be relied on. */
enum { HALVINGS = 27 };

double wy_plant_allowance_kw(const wy_plant *plant, double meter_kw, wy_tick tick, wy_tick *until)
{
    const wy_air *air = wy_plant_air(plant, MAX(tick, 0));
    if (air[1].from < WY_NEVER)
        *until = MIN(*until, wy_steps(air[1].from, WY_MINUTE) * WY_MINUTE);

    wy_conditions now = wy_plant_conditions(plant, air);
    double allowed_kw = 0, too_much_kw = meter_kw, readings[WY_READINGS] = {0};
    for (int i = 0; i < HALVINGS; i++) {
        double it_kw = (allowed_kw + too_much_kw) / 2;
        wy_plant_minute(plant, &now, it_kw, readings);
        *(readings[WY_UTILITY_KW] <= meter_kw ? &allowed_kw : &too_much_kw) = it_kw;
    }
    return allowed_kw;
}
