#include "scheduler/control/budget.h"

#include "scheduler/dispatch.h"

/* Lays `window` over `budget`, in which INT64_MAX stands for no window so far. */
static void apply_window(wy_stairs *budget, const wy_stairs *open, int64_t milliwatts)
{
    wy_stair *stairs = g_new(wy_stair, budget->count + open->count + 1);
    const wy_stair *old = budget->stairs, *window = open->stairs;
    size_t count = 0;
    for (wy_tick at = -WY_NEVER; at < WY_NEVER; at = MIN(old[1].from, window[1].from)) {
        old += old[1].from == at;
        window += window[1].from == at;
        int64_t amount = window->amount > 0 ? MIN(old->amount, milliwatts) : old->amount;
        if (!count || amount != stairs[count - 1].amount)
            stairs[count++] = (wy_stair){at, amount};
    }
    stairs[count] = (wy_stair){WY_NEVER, stairs[count - 1].amount};
    wy_stairs_clear(budget);
    *budget = (wy_stairs){count, stairs};
}

/* Above zero while the window is open. */
static wy_stairs openings(const wy_period *period, const wy_budget_window *window)
{
    /* A job that starts as late as WY_REJECT_HORIZON allows must still meet a whole week of the windows. */
    wy_tick first = MAX(window->start, -period->warmup),
            last = MIN(window->end, period->length + 2 * WY_REJECT_HORIZON + WY_DAY);
    wy_tick closes = window->closes + (window->closes <= window->opens ? WY_DAY : 0);
    g_autoptr(GArray) changes = wy_changes_new();
    for (wy_tick midnight = (wy_floor_div(period->start_utc + first, WY_DAY) - 2) * WY_DAY;
         midnight < period->start_utc + last + WY_DAY; midnight += WY_DAY) {
        wy_civil day = wy_civil_at(NULL, midnight);
        wy_tick from = wy_zone_to_utc(period->zone, midnight + window->opens) - period->start_utc;
        wy_tick to = wy_zone_to_utc(period->zone, midnight + closes) - period->start_utc;
        from = MAX(from, window->start);
        to = MIN(to, window->end);
        if (from < to && window->months >> day.month & 1 && window->weekdays >> day.weekday & 1) {
            wy_changes_add(changes, from, 1);
            wy_changes_add(changes, to, -1);
        }
    }
    return wy_stairs_new(0, changes);
}

wy_stairs wy_budget_stairs(const wy_period *period, int64_t usual, const wy_budget_window *windows, size_t count)
{
    wy_stairs budget = wy_stairs_new(INT64_MAX, NULL);
    for (size_t i = 0; i < count; i++) {
        g_auto(wy_stairs) open = openings(period, &windows[i]);
        apply_window(&budget, &open, windows[i].milliwatts);
    }
    for (size_t i = 0; i <= budget.count; i++)
        if (budget.stairs[i].amount == INT64_MAX)
            budget.stairs[i].amount = usual;
    return budget;
}
