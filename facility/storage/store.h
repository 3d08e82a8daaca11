/* One store as a stage: it acts on the load that reaches it, and carries its charge from stretch to stretch. */
#pragma once

#include "facility/load/step_series.h"
#include "facility/storage/smooth.h"

/* Tells a store what to draw in each minute, in turn: kW, below zero to discharge. `kwh` is its charge as that minute
 * starts. */
typedef struct wy_setpoints wy_setpoints;
struct wy_setpoints {
    double (*next)(wy_setpoints *setpoints, size_t minute, double kwh);
    void (*free)(wy_setpoints *setpoints);
};

typedef struct {
    const wy_storage *storage;
    /* The mean of each minute before the store. It is borrowed, and final up to the stretch at hand. */
    const double *before_kw;
    double *after_kw;        /* the same after it, filled in as it runs */
    wy_setpoints *setpoints; /* to cut the bill; set by the caller, and freed with the store */

    double kwh;                         /* its charge now */
    double charged_kwh, discharged_kwh; /* at the terminals */
    double most_charge_kw, most_discharge_kw;
    double top_kwh, deepest_kwh; /* its highest charge so far, and its largest fall from such a high */
    wy_tick short_ticks[WY_SHORTFALLS];
    wy_tick first_short[WY_SHORTFALLS]; /* the start of the first minute with any */
    wy_step_series charge;

    wy_smoother *smoother;
} wy_store;

/* For a period of `length` ticks in samples of `step`, whose charge is to be stored at `stored_step`. A store that
 * smooths does nothing unless `step` divides its `within`. Fails if memory runs out. */
wy_store *wy_store_new(const wy_storage *storage, const double *before_kw, wy_tick length, wy_tick step,
                       wy_tick stored_step, GError **error);
void wy_store_free(wy_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_store, wy_store_free)

/* For how long it has fallen short of its task, for any reason. */
static inline wy_tick wy_store_short_ticks(const wy_store *store)
{
    return store->short_ticks[WY_EMPTY] + store->short_ticks[WY_FULL] + store->short_ticks[WY_TOO_WEAK];
}

/* Turns the next stretch of the load before the store into that after it, in place. */
void wy_store_take(wy_store *store, wy_stretch stretch);
