/* A tariff as a store's planner sees it: the period in slots, in each of which a kWh has one price and the same demand
 * charges apply. Energy is priced at its last tier, and taxes are left out. */
#pragma once

#include "facility/accounts/tariff/tariff.h"

/* A month's demand charges with the same hours share a cap on the load. Further ones are not planned for. */
enum { WY_MOST_CAPS = 6, WY_MOST_CAPPED_CHARGES = 16 };

typedef struct {
    size_t first, end; /* minutes of the period */
    double hours;
    double rate;       /* for a kWh, by the tariff's calendar */
    double market;     /* what `prices` add, which is not known before its time */
    double coincident; /* what coincident charges add, which is known only afterwards */
    size_t month;
    unsigned caps; /* a bit for each of the month's caps that covers it */
} wy_slot;

typedef struct {
    const wy_charge *charge;
    size_t cap;
    double scale;    /* of its rates: for a part month, daily rates and escalation */
    double least_kw; /* the least demand that the contract bills */
} wy_capped_charge;

typedef struct {
    size_t first, end; /* slots */
    int number;        /* in the year, from 1 */
    size_t cap_count, charge_count;
    wy_capped_charge charges[WY_MOST_CAPPED_CHARGES];
    double rates[WY_MOST_CAPS]; /* the most that a kW of each cap can cost */
} wy_slot_month;

typedef struct {
    const wy_tariff *tariff;
    wy_tick length; /* of the period */
    size_t slots_per_day;
    size_t count, month_count;
    wy_slot *slots;
    wy_slot_month *months;
} wy_slots;

/* It borrows the tariff. Fails if memory runs out. */
wy_slots *wy_slots_new(const wy_tariff *tariff, const wy_period *period, GError **error);
void wy_slots_free(wy_slots *slots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_slots, wy_slots_free)

/* The mean over a slot of the period's one-minute `kw`, each counted up to `most_kw`. */
double wy_slot_mean(const wy_slots *slots, size_t slot, const double *kw, double most_kw);
