/* It plans as foresight does, but on a forecast: the caps for a month that repeats the last four weeks, and each hour
 * the next day and a half. Between plans it holds each demand window under its cap, from the last minute's load. */
#include "facility/storage/bill_rule.h"

#include "facility/storage/caps.h"

enum { REPEATED_DAYS = 28, PLANNED_HOURS = 36 };
/* The share of the forecast cut in a peak that is given up, so that a worse month does not empty the store. */
#define CAUTION 0.2
/* The weight of the latest day in the usual market price at each time of day. */
#define LATEST_DAY 0.25

typedef struct {
    wy_setpoints setpoints;
    const wy_store *store;
    const wy_slots *all;
    wy_store_plan *plan;
    double *past_kw, *usual_prices; /* for each slot so far; the market's for each slot of a day */
    size_t slot;                    /* the present one */
    double cap_kw;                  /* on it */
    double jump_kw;                 /* the largest rise from one minute to the next so far */
    size_t replan_at, next_caps_at;
    double most_gain_kw; /* how fast it may have to recharge as the period ends */
} bill_rule;

static void tell(const bill_rule *self, size_t slot, double load_kw, double market)
{
    self->plan->slots[slot] =
        (wy_planned_slot){load_kw, MIN(load_kw, self->store->storage->power_kw), self->all->slots[slot].rate + market};
}

/* The latest past slot that lies a multiple of `lag` before `slot`, or of as many whole days or slots as have passed.
 */
static size_t repeated(const bill_rule *self, size_t slot, size_t lag)
{
    size_t now = self->slot, slots_per_day = self->all->slots_per_day;
    size_t passed = now < slots_per_day ? now : now - now % slots_per_day;
    lag = MAX(MIN(lag, passed), 1);
    return now - lag + (slot - now < lag ? slot - now : (slot - now) % lag);
}

static void choose_caps(const bill_rule *self, size_t month)
{
    const wy_slots *all = self->all;
    double kwh = self->store->kwh, full_kwh = self->store->storage->energy_kwh;
    wy_horizon horizon = {self->slot, all->months[month].end, kwh, MIN(kwh, full_kwh / 2), INFINITY};
    for (size_t slot = horizon.first; slot < horizon.end; slot++) {
        size_t like = repeated(self, slot, REPEATED_DAYS * all->slots_per_day);
        tell(self, slot, self->past_kw[like], all->slots[like].market);
    }
    wy_caps_choose(self->plan, month, month + 1, horizon);
    for (size_t cap = 0; cap < all->months[month].cap_count; cap++) {
        double *cap_kw = &self->plan->months[month].caps_kw[cap];
        *cap_kw += CAUTION * fmax(wy_caps_highest_load(self->plan, month, cap, horizon) - *cap_kw, 0);
    }
}

/* The load is forecast as the higher of a day and a week before. The present price holds until the next is due. */
static void plan_ahead(bill_rule *self)
{
    const wy_slots *all = self->all;
    const wy_storage *storage = self->store->storage;
    const wy_readings *prices = all->tariff->prices;
    size_t now = self->slot, slots_per_day = all->slots_per_day,
           end = MIN(now + PLANNED_HOURS * slots_per_day / 24, all->count);
    size_t held = MAX((size_t)MIN(prices ? prices->axis.step : WY_HOUR, WY_HOUR) * slots_per_day / WY_DAY, 1);
    self->replan_at = (now / held + 1) * held;
    double dearest = 0;
    for (size_t slot = now, time = now % slots_per_day; slot < end;
         slot++, time = time + 1 < slots_per_day ? time + 1 : 0) {
        double load_kw = MAX(self->past_kw[repeated(self, slot, slots_per_day)],
                             self->past_kw[repeated(self, slot, 7 * slots_per_day)]);
        bool is_usual = slot >= self->replan_at && time < now;
        tell(self, slot, load_kw, is_usual ? self->usual_prices[time] : all->slots[now].market);
        dearest = MAX(dearest, self->plan->slots[slot].price);
    }
    bool is_last = end == all->count;
    wy_horizon horizon = {now, end, self->store->kwh, is_last ? storage->start_kwh : storage->energy_kwh,
                          is_last ? INFINITY : dearest / storage->efficiency + 1e-6};
    wy_store_plan_solve(self->plan, horizon, true);
}

static void close_slot(bill_rule *self)
{
    const wy_slot *slot = &self->all->slots[self->slot];
    self->past_kw[self->slot] = wy_slot_mean(self->all, self->slot, self->store->before_kw, INFINITY);
    double *usual = &self->usual_prices[self->slot % self->all->slots_per_day];
    *usual += (slot->market - *usual) * (self->slot < self->all->slots_per_day ? 1 : LATEST_DAY);
    double kw = wy_slot_mean(self->all, self->slot, self->store->after_kw, INFINITY);
    /* A jump in the last minute lifts a window above its cap. If the cap followed such peaks, it would creep upwards.
     */
    for (size_t i = MAX(slot->first, 1); i < slot->end; i++)
        self->jump_kw = MAX(self->jump_kw, self->store->before_kw[i] - self->store->before_kw[i - 1]);
    wy_planned_month *month = &self->plan->months[slot->month];
    for (size_t cap = 0; slot->caps >> cap; cap++)
        if (slot->caps >> cap & 1) {
            month->reached_kw[cap] = MAX(month->reached_kw[cap], kw);
            month->caps_kw[cap] = MAX(month->caps_kw[cap], kw - self->jump_kw / (double)(slot->end - slot->first));
        }
}

/* While the past is short, the caps are chosen again whenever it has doubled. */
static void open_slot(bill_rule *self)
{
    const wy_slots *all = self->all;
    size_t now = ++self->slot, month = all->slots[now].month;
    bool is_new_month = now == all->months[month].first;
    for (size_t cap = 0; is_new_month && cap < WY_MOST_CAPS; cap++)
        self->plan->months[month - 1].caps_kw[cap] = self->plan->months[month - 1].reached_kw[cap];
    if (now == self->next_caps_at || is_new_month) {
        choose_caps(self, month);
        self->next_caps_at = now < REPEATED_DAYS * all->slots_per_day / 2 ? 2 * now : 0;
        self->replan_at = now;
    }
    if (now >= self->replan_at)
        plan_ahead(self);
    self->cap_kw = wy_store_plan_cap(self->plan, now);
}

/* The flow that would end the slot with its mean at the cap, if the load stayed as in the last minute. */
static double room_kw(const bill_rule *self, size_t minute)
{
    const wy_slot *slot = &self->all->slots[self->slot];
    double cap_kw = self->cap_kw, spare_kw = 0;
    if (isinf(cap_kw))
        return cap_kw;
    for (size_t i = slot->first; i < minute; i++)
        spare_kw += cap_kw - self->store->after_kw[i];
    return cap_kw + spare_kw / (double)(slot->end - minute) - self->store->before_kw[minute - 1];
}

static double next_setpoint(wy_setpoints *setpoints, size_t minute, double kwh)
{
    bill_rule *self = (bill_rule *)setpoints;
    if (minute == self->all->slots[self->slot].end) {
        close_slot(self);
        open_slot(self);
    }
    const wy_storage *storage = self->store->storage;
    const wy_planned_slot *slot = &self->plan->slots[self->slot];
    wy_tick left = self->all->length - (wy_tick)minute * WY_MINUTE, ticks = MIN(left, WY_MINUTE);
    double hours = wy_hours(ticks), to_aim_kw = (slot->aim_kwh - kwh) / (hours * storage->efficiency);
    double flow_kw = fmin(slot->sells ? slot->flow_kw : CLAMP(to_aim_kw, 0, storage->power_kw), room_kw(self, minute));
    double lacking_kwh = storage->start_kwh - self->most_gain_kw * wy_hours(left - ticks) - kwh;
    return fmax(flow_kw, lacking_kwh / hours * (lacking_kwh > 0 ? 1 / storage->efficiency : storage->efficiency));
}

static void free_rule(wy_setpoints *setpoints)
{
    bill_rule *self = (bill_rule *)setpoints;
    wy_store_plan_free(self->plan);
    g_free(self->past_kw);
    g_free(self->usual_prices);
    g_free(self);
}

wy_setpoints *wy_bill_rule_new(const wy_store *store, const wy_slots *slots, GError **error)
{
    const wy_storage *storage = store->storage;
    wy_store_plan *plan = wy_store_plan_new(storage, slots, error);
    if (!plan)
        return NULL;
    /* Under a demand charge, recharging in haste would set a new peak. */
    double most_gain_kw = fmin(storage->power_kw * storage->efficiency,
                               slots->months[slots->month_count - 1].cap_count ? storage->energy_kwh / 24 : INFINITY);
    bill_rule *self = g_new(bill_rule, 1);
    *self = (bill_rule){{next_setpoint, free_rule},
                        store,
                        slots,
                        plan,
                        g_new(double, slots->count),
                        g_new0(double, slots->slots_per_day),
                        .cap_kw = INFINITY,
                        .next_caps_at = 1,
                        .most_gain_kw = most_gain_kw};
    return &self->setpoints;
}
