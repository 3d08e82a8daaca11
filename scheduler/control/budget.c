#include "scheduler/control/budget.h"

wy_stairs wy_window_openings(const wy_period *period, const wy_window_hours *hours, wy_tick beyond)
{
    wy_tick first = MAX(hours->start, -period->warmup), last = MIN(hours->end, period->length + beyond);
    wy_tick closes = hours->closes + (hours->closes <= hours->opens ? WY_DAY : 0);
    g_autoptr(GArray) changes = wy_changes_new();
    for (wy_tick midnight = (wy_floor_div(period->start_utc + first, WY_DAY) - 2) * WY_DAY;
         midnight < period->start_utc + last + WY_DAY; midnight += WY_DAY) {
        wy_civil day = wy_civil_at(NULL, midnight);
        wy_tick from = wy_zone_to_utc(period->zone, midnight + hours->opens) - period->start_utc;
        wy_tick to = wy_zone_to_utc(period->zone, midnight + closes) - period->start_utc;
        from = MAX(from, hours->start);
        to = MIN(to, hours->end);
        if (from < to && hours->months >> day.month & 1 && hours->weekdays >> day.weekday & 1) {
            wy_changes_add(changes, from, 1);
            wy_changes_add(changes, to, -1);
        }
    }
    return wy_stairs_new(0, changes);
}

/* Appends to a list of wy_stair, unless the amount is that of the last. */
static void add_stair(GArray *stairs, wy_tick from, int64_t amount)
{
    if (!stairs->len || g_array_index(stairs, wy_stair, stairs->len - 1).amount != amount)
        g_array_append_vals(stairs, &(wy_stair){from, amount}, 1);
}

/* Makes `*stairs` of such a list, which it frees. */
static void replace_stairs(wy_stairs *stairs, GArray *list)
{
    size_t count = list->len;
    g_array_append_vals(list, &(wy_stair){WY_NEVER, g_array_index(list, wy_stair, count - 1).amount}, 1);
    wy_stairs_clear(stairs);
    *stairs = (wy_stairs){count, (wy_stair *)g_array_free(list, FALSE)};
}

/* Lays a window over `budget`, in which INT64_MAX stands for no window so far. */
static void apply_window(wy_stairs *budget, const wy_stairs *open, int64_t milliwatts)
{
    GArray *list = wy_changes_new();
    const wy_stair *old = budget->stairs, *window = open->stairs;
    for (wy_tick at = -WY_NEVER; at < WY_NEVER; at = MIN(old[1].from, window[1].from)) {
        old += old[1].from == at;
        window += window[1].from == at;
        add_stair(list, at, window->amount > 0 ? MIN(old->amount, milliwatts) : old->amount);
    }
    replace_stairs(budget, list);
}

/* A notice only ever lowers the plan, so a window above the usual budget is planned on from the start. */
static wy_stairs stairs_of(int64_t usual, const wy_budget_window *windows, size_t count, bool is_plan)
{
    wy_stairs budget = wy_stairs_new(INT64_MAX, NULL);
    for (const wy_budget_window *window = windows; count && window < windows + count; window++)
        apply_window(&budget, &window->open,
                     is_plan && window->notice >= 0 ? MAX(window->milliwatts, usual) : window->milliwatts);
    GArray *list = wy_changes_new();
    for (const wy_stair *stair = budget.stairs; stair->from < WY_NEVER; stair++)
        add_stair(list, stair->from, stair->amount == INT64_MAX ? usual : stair->amount);
    replace_stairs(&budget, list);
    return budget;
}

static int by_announcement(const void *a, const void *b)
{
    wy_tick first = ((const wy_budget_notice *)a)->at, second = ((const wy_budget_notice *)b)->at;
    return (first > second) - (first < second);
}

static void add_notice(GArray *notices, wy_budget_notice notice)
{
    wy_budget_notice *last = notices->len ? &g_array_index(notices, wy_budget_notice, notices->len - 1) : NULL;
    if (last && last->at == notice.at && last->to == notice.from && last->milliwatts == notice.milliwatts)
        last->to = notice.to;
    else
        g_array_append_val(notices, notice);
}

/* Announces each opening, as far as it is below what is planned by then. */
static GArray *notices_of(const wy_stairs *planned, const wy_budget_window *windows, size_t count)
{
    g_autoptr(GArray) openings = g_array_new(FALSE, FALSE, sizeof(wy_budget_notice)), edges = wy_changes_new();
    for (const wy_budget_window *window = windows; count && window < windows + count; window++)
        for (const wy_stair *stair = window->open.stairs; window->notice >= 0 && stair->from < WY_NEVER; stair++) {
            wy_budget_notice opening = {stair->from - window->notice, stair->from, stair[1].from, window->milliwatts};
            wy_changes_add(edges, stair->from, 1);
            if (stair->amount > 0)
                g_array_append_val(openings, opening);
        }
    g_array_sort(openings, by_announcement);

    /* The plan, with a stair at every edge of an opening too. */
    for (const wy_stair *stair = planned->stairs; stair->from < WY_NEVER; stair++)
        wy_changes_add(edges, stair->from, 1);
    g_auto(wy_stairs) known = wy_stairs_new(0, edges);
    for (wy_stair *stair = known.stairs; stair->from < WY_NEVER; stair++)
        stair->amount = planned->stairs[wy_stairs_find(planned, stair->from)].amount;

    GArray *notices = g_array_new(FALSE, FALSE, sizeof(wy_budget_notice));
    for (guint i = 0; i < openings->len; i++) {
        wy_budget_notice opening = g_array_index(openings, wy_budget_notice, i);
        for (wy_stair *stair = &known.stairs[wy_stairs_find(&known, opening.from)]; stair->from < opening.to; stair++) {
            if (opening.milliwatts < stair->amount)
                add_notice(notices, (wy_budget_notice){opening.at, stair->from, stair[1].from, opening.milliwatts});
            stair->amount = MIN(stair->amount, opening.milliwatts);
        }
    }
    return notices;
}

wy_budget wy_budget_of(int64_t usual, const wy_budget_window *windows, size_t count)
{
    wy_budget budget = {stairs_of(usual, windows, count, false), stairs_of(usual, windows, count, true)};
    budget.notices = notices_of(&budget.planned, windows, count);
    return budget;
}

void wy_budget_clear(wy_budget *budget)
{
    wy_stairs_clear(&budget->held);
    wy_stairs_clear(&budget->planned);
    g_clear_pointer(&budget->notices, g_array_unref);
}

static void apply_to_stairs(wy_stairs *stairs, wy_budget_rule *rule, const void *data)
{
    GArray *list = wy_changes_new();
    for (const wy_stair *stair = stairs->stairs; stair->from < WY_NEVER; stair++)
        for (wy_tick at = stair->from, until; at < stair[1].from; at = until) {
            until = stair[1].from;
            add_stair(list, at,
                      stair->amount < WY_UNBOUNDED_MILLIWATTS ? rule(data, at, stair->amount, &until) : stair->amount);
        }
    replace_stairs(stairs, list);
}

void wy_budget_apply(wy_budget *budget, wy_budget_rule *rule, const void *data)
{
    apply_to_stairs(&budget->held, rule, data);
    if (budget->notices->len) {
        apply_to_stairs(&budget->planned, rule, data);
    } else {
        wy_stairs_clear(&budget->planned);
        budget->planned = wy_stairs_copy(&budget->held);
    }
    g_autoptr(GArray) stated = budget->notices;
    budget->notices = g_array_new(FALSE, FALSE, sizeof(wy_budget_notice));
    for (guint i = 0; i < stated->len; i++) {
        wy_budget_notice notice = g_array_index(stated, wy_budget_notice, i);
        for (wy_tick at = notice.from, until; at < notice.to; at = until) {
            until = notice.to;
            int64_t left = rule(data, at, notice.milliwatts, &until);
            add_notice(budget->notices, (wy_budget_notice){notice.at, at, until, left});
        }
    }
}
