/* The cost is convex in the caps, with creases along which a search by one cap at a time would stall. Nelder and
 * Mead's simplex follows them. */
#include "facility/storage/caps.h"

#include <gsl/gsl_multimin.h>

enum { MOST_MONTHS = 2, STEPS_FOR_EACH_CAP = 60 };
/* Of the most by which the store can move a peak. */
#define PRECISION 2e-4

typedef struct {
    const wy_store_plan *plan;
    size_t first, end;
    wy_horizon horizon;
    double billed_kw[MOST_MONTHS][WY_MOST_CAPPED_CHARGES]; /* the least that each charge bills */
    double floors_kw[MOST_MONTHS][WY_MOST_CAPS];           /* below which a cap saves nothing */
} search;

static double ratchet_kw(const wy_store_plan *plan, size_t month)
{
    const wy_ratchet *ratchet = &plan->all->tariff->ratchet;
    double billed_kw = ratchet->minimum_kw;
    for (size_t back = 1; back <= (size_t)ratchet->lookback; back++) {
        double peak_kw = back > month ? ratchet->earlier_kw[back - month - 1] : 0;
        for (size_t cap = 0; back <= month && cap < plan->all->months[month - back].cap_count; cap++)
            peak_kw = fmax(peak_kw, plan->months[month - back].caps_kw[cap]);
        billed_kw = fmax(billed_kw, peak_kw * wy_ratchet_share(ratchet, plan->all->months[month].number, (int)back));
    }
    return billed_kw;
}

static void find_floors(search *self, size_t month)
{
    const wy_slot_month *own = &self->plan->all->months[month];
    double *billed_kw = self->billed_kw[month - self->first], *floors_kw = self->floors_kw[month - self->first];
    double ratcheted_kw = ratchet_kw(self->plan, month);
    for (size_t cap = 0; cap < own->cap_count; cap++)
        floors_kw[cap] = INFINITY;
    for (size_t i = 0; i < own->charge_count; i++) {
        const wy_capped_charge *charge = &own->charges[i];
        billed_kw[i] = fmax(charge->least_kw, self->plan->months[month].reached_kw[charge->cap]);
        if (wy_charge_is_ratcheted(self->plan->all->tariff, charge->charge))
            billed_kw[i] = fmax(billed_kw[i], ratcheted_kw);
        floors_kw[charge->cap] = fmin(floors_kw[charge->cap], billed_kw[i]);
    }
}

/* Sets the caps, and returns their demand charges. A cap below its floor is raised, at a cost that leads back up. */
static double set_caps(const search *self, const gsl_vector *caps_kw)
{
    double cost = 0;
    for (size_t month = self->first, at = 0; month < self->end; month++) {
        const wy_slot_month *own = &self->plan->all->months[month];
        double *kw = self->plan->months[month].caps_kw;
        for (size_t cap = 0; cap < own->cap_count; cap++) {
            double asked_kw = gsl_vector_get(caps_kw, at++);
            kw[cap] = fmax(asked_kw, self->floors_kw[month - self->first][cap]);
            cost += (kw[cap] - asked_kw) * own->rates[cap];
        }
        for (size_t i = 0; i < own->charge_count; i++) {
            const wy_capped_charge *charge = &own->charges[i];
            double billed_kw = fmax(kw[charge->cap], self->billed_kw[month - self->first][i]);
            cost += wy_tiers_sum(charge->charge->tiers, billed_kw) * charge->scale;
        }
    }
    return cost;
}

static double cost_of(const gsl_vector *caps_kw, void *data)
{
    const search *self = data;
    double demand = set_caps(self, caps_kw);
    /* GSL aborts on a cost that is not finite. */
    return fmax(fmin(demand + wy_store_plan_solve(self->plan, self->horizon, false), G_MAXDOUBLE), -G_MAXDOUBLE);
}

double wy_caps_highest_load(const wy_store_plan *plan, size_t month, size_t cap, wy_horizon horizon)
{
    const wy_slot_month *own = &plan->all->months[month];
    double most_kw = 0;
    for (size_t i = MAX(own->first, horizon.first); i < MIN(own->end, horizon.end); i++)
        if (plan->all->slots[i].caps >> cap & 1)
            most_kw = MAX(most_kw, plan->slots[i].load_kw);
    return most_kw;
}

/* Moves `caps_kw` downhill, with a first step of `step_kw`. */
static void descend(search *self, gsl_vector *caps_kw, double step_kw, double precision_kw)
{
    size_t count = caps_kw->size;
    double steps_kw[MOST_MONTHS * WY_MOST_CAPS];
    gsl_vector_view steps = gsl_vector_view_array(steps_kw, count);
    gsl_vector_set_all(&steps.vector, step_kw);
    gsl_multimin_function function = {cost_of, count, self};
    gsl_multimin_fminimizer *simplex = gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, count);
    bool goes_on = simplex && !gsl_multimin_fminimizer_set(simplex, &function, caps_kw, &steps.vector);
    for (size_t i = 0; goes_on && i < STEPS_FOR_EACH_CAP * count; i++) {
        if (gsl_multimin_fminimizer_iterate(simplex))
            break;
        gsl_vector_memcpy(caps_kw, simplex->x);
        goes_on = simplex->size > precision_kw;
    }
    gsl_multimin_fminimizer_free(simplex);
}

void wy_caps_choose(const wy_store_plan *plan, size_t first, size_t end, wy_horizon horizon)
{
    search self = {plan, first, end, horizon};
    double caps_kw[MOST_MONTHS * WY_MOST_CAPS], highest_kw = 0;
    size_t count = 0;
    for (size_t month = first; month < end; month++) {
        find_floors(&self, month);
        for (size_t cap = 0; cap < plan->all->months[month].cap_count; cap++) {
            double load_kw = wy_caps_highest_load(plan, month, cap, horizon), own = plan->months[month].caps_kw[cap];
            caps_kw[count++] = isfinite(own) ? own : fmax(load_kw, self.floors_kw[month - first][cap]);
            highest_kw = fmax(highest_kw, load_kw);
        }
    }
    if (!count)
        return;
    const wy_storage *storage = plan->storage;
    double reach_kw =
        fmin(fmin(storage->power_kw, highest_kw), storage->energy_kwh * (double)plan->all->slots_per_day / 24);
    gsl_vector_view caps = gsl_vector_view_array(caps_kw, count);
    if (reach_kw > 0)
        descend(&self, &caps.vector, -reach_kw / 4, PRECISION * reach_kw);
    if (reach_kw > 0 && count > 1) /* a simplex can collapse before the bottom */
        descend(&self, &caps.vector, reach_kw / 32, PRECISION * reach_kw);
    set_caps(&self, &caps.vector);
}
