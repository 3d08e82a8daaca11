#include "facility/plant/parts.h"

#include <glib.h>
#include <math.h>

/* An extended curve could reach zero. */
#define LEAST_EXTENDED_CAPACITY 0.25

void wy_equipment_size(wy_equipment *equipment, double design_kw)
{
    if (equipment->units && isnan(equipment->rating_kw))
        equipment->rating_kw = equipment->sizing_factor * design_kw / equipment->units;
}

void wy_power_stage_fit(wy_power_stage *stage, size_t count, const double *loads, const double *efficiencies)
{
    double losses[WY_MOST_EFFICIENCY_POINTS] = {0};
    for (size_t i = 0; i < count; i++)
        losses[i] = loads[i] * (1 / efficiencies[i] - 1);
    double no_load = count > 1 ? losses[0] - loads[0] * (losses[1] - losses[0]) / (loads[1] - loads[0]) : 0;

    double load = 0, loss = CLAMP(no_load, 0, losses[0]);
    for (size_t i = 0; i < count; i++) {
        stage->pieces[i].until = loads[i];
        stage->pieces[i].rate = (losses[i] - loss) / (loads[i] - load);
        stage->pieces[i].fixed = loss - stage->pieces[i].rate * load;
        load = loads[i];
        loss = losses[i];
    }
    stage->pieces[count].fixed = 0;
    stage->pieces[count].rate = 1 / efficiencies[count - 1] - 1;
    stage->count = count + 1;
}

static double biquadratic(const double *c, double x, double y)
{
    return c[0] + x * (c[1] + x * c[2]) + y * (c[3] + y * c[4] + x * c[5]);
}

wy_chiller_point wy_chiller_at(const wy_chillers *chillers, double chilled_c, double condenser_c)
{
    double x = MIN(chilled_c, chillers->max_chilled_c);
    double y = CLAMP(condenser_c, chillers->min_condenser_c, chillers->max_condenser_c);
    double capacity = biquadratic(chillers->capacity_curve, x, y), eir = biquadratic(chillers->eir_curve, x, y);
    if (condenser_c > y) {
        double extended = biquadratic(chillers->capacity_curve, x, condenser_c);
        capacity = CLAMP(extended, LEAST_EXTENDED_CAPACITY * capacity, capacity);
        eir = fmax(eir, biquadratic(chillers->eir_curve, x, condenser_c));
    }
    return (wy_chiller_point){capacity, capacity * eir / chillers->cop};
}

double wy_chillers_kw(const wy_chillers *chillers, wy_chiller_point point, double heat_kw)
{
    if (heat_kw <= 0)
        return 0;
    double needed = heat_kw / (chillers->equipment.rating_kw * point.capacity);
    int installed = wy_equipment_installed(&chillers->equipment);
    double running = needed < installed ? ceil(needed) : installed;

    /* Below its least load a chiller cycles, and above its greatest the work is done as if there were more. */
    double load = CLAMP(needed / running, chillers->min_part_load, 1);
    return needed / load * chillers->equipment.rating_kw * point.power * wy_chiller_part_power(chillers, load);
}
