/* The parts of a plant, and what each draws. Beyond its rating a part keeps its full-load efficiency: nothing clips. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { WY_N, WY_N_PLUS_1, WY_2N } wy_redundancy;

/* Equal units. */
typedef struct {
    int units; /* N, without the spares; 0 if the plant has no such part */
    wy_redundancy redundancy;
    double rating_kw;     /* of one unit; NAN until it is sized */
    double sizing_factor; /* sizes it: N units carry this multiple of the design load */
} wy_equipment;

/* With the spares. */
static inline int wy_equipment_installed(const wy_equipment *equipment)
{
    return equipment->redundancy == WY_2N ? 2 * equipment->units
                                          : equipment->units + (equipment->redundancy == WY_N_PLUS_1);
}

static inline double wy_equipment_kw(const wy_equipment *equipment)
{
    return equipment->units * equipment->rating_kw;
}

/* Gives the bank a rating, unless it has one. */
void wy_equipment_size(wy_equipment *equipment, double design_kw);

enum { WY_MOST_EFFICIENCY_POINTS = 16 };

/* PDUs, UPS or transformers. All that are installed share the load. */
typedef struct {
    wy_equipment equipment;
    size_t count;
    struct {
        double until;       /* this piece holds up to this share of the installed rating */
        double fixed, rate; /* loss = fixed x installed rating + rate x output */
    } pieces[WY_MOST_EFFICIENCY_POINTS + 1];
} wy_power_stage;

/* Fits the losses to `count` points of a data sheet, in rising order of load. They are straight between the points,
 * follow the first line down to no load, and keep the last efficiency above the last. */
void wy_power_stage_fit(wy_power_stage *stage, size_t count, const double *loads, const double *efficiencies);

/* The index of the piece that holds at an output. */
static inline size_t wy_power_stage_piece(const wy_power_stage *stage, double output_kw)
{
    double installed_kw = wy_equipment_installed(&stage->equipment) * stage->equipment.rating_kw;
    size_t i = 0;
    while (i + 1 < stage->count && output_kw > stage->pieces[i].until * installed_kw)
        i++;
    return i;
}

/* What the stage loses at an output. */
static inline double wy_power_stage_loss_kw(const wy_power_stage *stage, double output_kw)
{
    if (!stage->equipment.units)
        return 0;
    double installed_kw = wy_equipment_installed(&stage->equipment) * stage->equipment.rating_kw;
    size_t i = wy_power_stage_piece(stage, output_kw);
    return stage->pieces[i].fixed * installed_kw + stage->pieces[i].rate * output_kw;
}

/* Fans or pumps of variable speed. */
typedef struct {
    double power_kw;    /* at full speed; NAN until they are sized */
    double power_share; /* sizes them: this share of the heat that they are rated to move */
    double min_speed;
} wy_fan_or_pump;

/* The cube law, as EnergyPlus has it for fans and pumps. `flow` is a share of the rated flow. */
static inline double wy_fan_or_pump_kw(const wy_fan_or_pump *mover, double flow)
{
    double speed = flow > mover->min_speed ? flow : mover->min_speed;
    return mover->power_kw * (speed < 1 ? speed * speed * speed : speed);
}

/* EnergyPlus's Chiller:Electric:EIR. The curves of temperature are a + b x + c x^2 + d y + e y^2 + f x y, for leaving
 * chilled water at x and entering condenser water at y. */
typedef struct {
    wy_equipment equipment; /* rated in kW of heat */
    double cop;
    double capacity_curve[6], eir_curve[6];
    double part_load_curve[4]; /* a cubic */
    double min_part_load;
    double max_chilled_c, min_condenser_c, max_condenser_c; /* where the curves hold */
} wy_chillers;

/* One chiller at full load, as multiples of its rating. */
typedef struct {
    double capacity, power;
} wy_chiller_point;

/* Above max_condenser_c the curves are extended, but may not improve. */
wy_chiller_point wy_chiller_at(const wy_chillers *chillers, double chilled_c, double condenser_c);

/* The share of full power at a share of full load. */
static inline double wy_chiller_part_power(const wy_chillers *chillers, double load)
{
    const double *c = chillers->part_load_curve;
    return c[0] + load * (c[1] + load * (c[2] + load * c[3]));
}

/* The fewest that can carry `heat_kw` share it. */
double wy_chillers_kw(const wy_chillers *chillers, wy_chiller_point point, double heat_kw);
