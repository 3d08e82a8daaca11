#include "sim/scenario/budget/windows.h"

#include <math.h>

#include "sim/scenario/budget/signal_keys.h"
#include "sim/scenario/recurring.h"

typedef struct {
    const wy_yaml *node;
    double kw;
    const char *start, *end;
    wy_items months, days;
    const char *from, *to;
    wy_tick notice;
    const wy_readings_keys *signal;
    int64_t top_hours;
    double above;
} window_keys;

enum { MOST_WINDOWS = 1000, MOST_SIGNALS = 20, MOST_NOTICES = 100000 };
#define BUDGET_KW .unit = "kW", .max = 1e8

static const wy_section window_section = {
    sizeof(window_keys),
    (const wy_key[]){
        {WY_KEY(window_keys, kw, NUMBER), "The budget within the window, in kW.", BUDGET_KW, .required = true},
        {WY_KEY(window_keys, start, TEXT), "The local date, or date and time, from which it applies."},
        {WY_KEY(window_keys, end, TEXT), "When it ceases to."},
        WY_MONTHS_KEY(window_keys),
        WY_DAYS_KEY(window_keys),
        {WY_KEY(window_keys, from, TEXT), "The local time at which it opens on each such day.", .fallback = "'00:00'"},
        {WY_KEY(window_keys, to, TEXT), "When it closes; on the next day, if that is not after `from`.",
         .fallback = "'24:00'"},
        {WY_KEY(window_keys, notice, DURATION),
         "How long before each opening the scheduler learns of it; by default, it knows from the start."},
        {WY_KEY(window_keys, signal, SECTION), "Opens it only while this is high, within the times above.",
         .section = &wy_signal_section},
        {WY_KEY(window_keys, top_hours, INTEGER), "High are so many clock hours with the highest mean signal.",
         .max = 1e6, .alternative = 1},
        {WY_KEY(window_keys, above, NUMBER),
         "High is above this: a price for a kWh, an emission factor in kg/MWh, or a value in a file's own unit.",
         .alternative = 1},
        {0},
    }};

const wy_key wy_budget_key_table[] = {
    {WY_KEY(wy_budget_keys, power_budget_kw, NUMBER),
     "The most that the site may draw, idle nodes and serving included, outside the windows.", BUDGET_KW},
    {WY_KEY(wy_budget_keys, power_windows, SECTION),
     "Times with another budget. Where windows overlap, the lowest holds.", WY_LIST_OF, .section = &window_section},
    {WY_KEY(wy_budget_keys, power_at, CHOICE),
     "Whether the budgets are of the IT load or at the utility meter, before any storage; by default, it.",
     .choices = wy_power_at_names},
    {0},
};

const wy_term wy_window_terms[] = {
    {"power_budget.at", "", "Held at", "it or meter."},
    {"power_budget.window_hours", "h", "Hours in windows", "The time in which some window is open."},
    {"power_budget.windows", "windows", "Windows", "How many stretches that time falls into."},
    {0},
};

typedef struct {
    const wy_site *site;
    GArray *windows;     /* of wy_budget_window */
    GHashTable *signals; /* by the text of their keys */
} window_list;

static void clear_window(void *window)
{
    wy_stairs_clear(&((wy_budget_window *)window)->open);
}

static const wy_signal *find_signal(const window_list *list, const window_keys *stated, GError **error)
{
    g_autofree char *text = wy_yaml_text(stated->signal->node);
    const wy_signal *signal = g_hash_table_lookup(list->signals, text);
    if (signal)
        return signal;
    if (g_hash_table_size(list->signals) == MOST_SIGNALS)
        return wy_fail_at(error, stated->signal->node, "the windows follow more than %d signals; use fewer",
                          MOST_SIGNALS);
    g_autofree char *name = g_strdup_printf("scheduler.power_windows.%u.signal", list->windows->len - 1);
    signal = wy_site_read_signal(list->site, stated->signal, name, error);
    g_hash_table_insert(list->signals, g_steal_pointer(&text), (void *)signal);
    return signal;
}

/* Narrows `open` to the times at which the window's signal is high. */
static bool follow_signal(const window_list *list, const window_keys *stated, wy_stairs *open, GError **error)
{
    bool is_ranked = stated->top_hours != WY_UNSET, has_rule = is_ranked || !isnan(stated->above);
    if (has_rule != (stated->signal != NULL))
        return wy_fail_at(error, stated->node,
                          has_rule ? "the window has top_hours or above, but no signal; add `signal: prices`, or a file"
                                   : "the window has a signal, but not when that is high; add top_hours or above");
    if (!has_rule)
        return true;
    const wy_signal *signal = find_signal(list, stated, error);
    if (!signal)
        return false;
    g_auto(wy_stairs) within = *open;
    *open = is_ranked ? wy_signal_top_hours(signal, (size_t)stated->top_hours, &within)
                      : wy_signal_above(signal, stated->above, &within);
    if (is_ranked)
        wy_result_mention(list->site->notes,
                          "the top hours of a signal are picked with hindsight; to be sure of them, a "
                          "real site must curtail in more");
    else if (open->count == 1)
        wy_result_warn(list->site->notes,
                       "window %u never opens, as its signal is not above %g in its hours; the signal's values reach "
                       "%g, and prices are for a kWh",
                       list->windows->len - 1, stated->above, signal->largest);
    return true;
}

static bool add_window(const window_list *list, const window_keys *stated, GError **error)
{
    wy_hours_set set;
    if (!wy_hours_set_read(stated->node, stated->months, stated->days, &set, error))
        return false;
    wy_window_hours hours = {-WY_NEVER, WY_NEVER, set.months, set.days, set.from, set.to};
    if (!wy_site_read_span(list->site, stated->node, &hours.start, &hours.end, error))
        return false;
    /* A job that starts as late as WY_REJECT_HORIZON allows must still meet a whole week of the windows. */
    wy_budget_window window = {llround(stated->kw * 1e6),
                               wy_window_openings(&list->site->period, &hours, 2 * WY_REJECT_HORIZON + WY_DAY),
                               stated->notice};
    g_array_append_val(list->windows, window);
    if (!wy_stairs_most(&window.open, 0, list->site->period.length))
        wy_result_mention(list->site->notes,
                          "window %u does not open within the period; check its dates, months and days",
                          list->windows->len - 1);
    return follow_signal(list, stated, &g_array_index(list->windows, wy_budget_window, list->windows->len - 1).open,
                         error);
}

static void note_windows(const wy_site *site, const wy_budget_window *windows, size_t count)
{
    g_autoptr(GArray) changes = wy_changes_new();
    for (size_t i = 0; i < count; i++)
        wy_changes_add_stairs(changes, &windows[i].open, 1);
    g_auto(wy_stairs) open = wy_stairs_new(0, changes);
    wy_tick ticks = 0, length = site->period.length;
    int64_t stretches = 0;
    for (const wy_stair *stair = &open.stairs[wy_stairs_find(&open, 0)]; stair->from < length; stair++) {
        ticks += stair->amount > 0 ? MIN(stair[1].from, length) - MAX(stair->from, 0) : 0;
        stretches += stair->amount > 0 && (stair->from <= 0 || stair[-1].amount == 0);
    }
    wy_result_declare(site->notes, wy_window_terms);
    wy_result_set_text(site->notes, wy_power_at_names[site->budget.at], "power_budget.at");
    wy_result_set(site->notes, wy_hours(ticks), "power_budget.window_hours");
    wy_result_set_count(site->notes, stretches, "power_budget.windows");
}

bool wy_site_read_budget(wy_site *site, const wy_budget_keys *stated, const wy_yaml *scheduler, GError **error)
{
    wy_items items = stated->power_windows;
    if (isnan(stated->power_budget_kw) && !items.count) {
        if (stated->power_at == WY_AT_METER)
            wy_result_warn(site->notes,
                           "scheduler.power_at does nothing without a budget; set power_budget_kw or power_windows");
        return true;
    }
    if (items.count > MOST_WINDOWS)
        return wy_fail_at(error, items.node, "there are more than %d windows; use days and months for those that recur",
                          MOST_WINDOWS);
    g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(wy_budget_window));
    g_array_set_clear_func(windows, clear_window);
    g_autoptr(GHashTable) signals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0, notices = 0; i < items.count; i++) {
        if (!add_window(&(window_list){site, windows, signals}, wy_item(items, const window_keys *, i), error))
            return false;
        const wy_budget_window *window = &g_array_index(windows, wy_budget_window, i);
        notices += window->notice < 0 ? 0 : window->open.count / 2;
        if (notices > MOST_NOTICES)
            return wy_fail_at(error, wy_keys_place(scheduler, "power_windows"),
                              "the windows open at notice more than %d times; use fewer", MOST_NOTICES);
    }

    wy_site_budget *budget = &site->budget;
    const wy_budget_window *all = (const wy_budget_window *)windows->data;
    budget->at = stated->power_at == WY_AT_METER ? WY_AT_METER : WY_AT_IT;
    budget->for_jobs =
        wy_budget_of(isnan(stated->power_budget_kw) ? WY_UNBOUNDED_MILLIWATTS : llround(stated->power_budget_kw * 1e6),
                     all, items.count);
    budget->stated = wy_stairs_copy(&budget->for_jobs.held);
    site->scheduler.budget = &budget->for_jobs;
    note_windows(site, all, items.count);
    return true;
}
