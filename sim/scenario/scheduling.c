#include "sim/scenario/scheduling.h"

#include <math.h>

#include "scheduler/control/budget.h"
#include "sim/scenario/recurring.h"

typedef struct {
    const wy_yaml *node;
    double kw;
    const char *start, *end;
    wy_items months, days;
    const char *from, *to;
} window_keys;

typedef struct wy_scheduler_keys {
    const wy_yaml *node;
    int policy;
    int64_t backfill_depth;
    double power_budget_kw;
    wy_items power_windows;
    wy_power_rule power_rule;
} scheduler_keys;

static const char *const policy_names[] = {"fifo", "easy", "sjf", NULL};
static const wy_policy *const policies[] = {&wy_fifo, &wy_easy, &wy_sjf};

/* Stands for no budget outside the windows of a scenario that has only windows: 1 TW. */
#define UNBOUNDED_MILLIWATTS INT64_C(1000000000000000)

enum { MOST_WINDOWS = 1000 };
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
        {0},
    }};

static const wy_key keys[] = {
    {WY_KEY(scheduler_keys, policy, CHOICE),
     "fifo lets nothing pass the head of the queue; easy backfills around the head's reservation; sjf starts the "
     "shortest limit first.",
     .choices = policy_names, .fallback = "fifo"},
    {WY_KEY(scheduler_keys, backfill_depth, INTEGER), "How many jobs behind the head one pass of easy looks at.",
     .unit = "jobs", .max = 100000, .fallback = "500"},
    {WY_KEY(scheduler_keys, power_budget_kw, NUMBER),
     "A job starts only if it keeps the IT load, idle nodes included, within this until its limit.", BUDGET_KW},
    {WY_KEY(scheduler_keys, power_windows, SECTION),
     "Times with another budget. Where windows overlap, the lowest holds.", WY_LIST_OF, .section = &window_section},
    {WY_KEY(scheduler_keys, power_rule, CHOICE),
     "Whether a job counts against the budget with its trace's peak or its mean.",
     .choices = (const char *const[]){"peak", "mean", NULL}, .fallback = "peak"},
    {0},
};

const wy_section wy_scheduler_section = {sizeof(scheduler_keys), keys};

static bool read_window(const wy_site *site, const window_keys *stated, wy_budget_window *window, GError **error)
{
    wy_hours_set hours;
    if (!wy_hours_set_read(stated->node, stated->months, stated->days, &hours, error))
        return false;
    *window = (wy_budget_window){.milliwatts = llround(stated->kw * 1e6),
                                 .start = -WY_NEVER,
                                 .end = WY_NEVER,
                                 .months = hours.months,
                                 .weekdays = hours.days,
                                 .opens = hours.from,
                                 .closes = hours.to};
    return wy_site_read_span(site, stated->node, &window->start, &window->end, error);
}

bool wy_site_read_scheduler(wy_site *site, GError **error)
{
    const scheduler_keys *scheduler = site->settings->scheduler;
    site->scheduler = (wy_scheduler_spec){.period = &site->period,
                                          .fleet = &site->fleet,
                                          .policy = policies[scheduler->policy],
                                          .backfill_depth = (size_t)scheduler->backfill_depth,
                                          .power_rule = scheduler->power_rule,
                                          .seed = site->settings->seed,
                                          .step = MIN(site->settings->step, WY_MINUTE)};
    wy_items stated = scheduler->power_windows;
    if (isnan(scheduler->power_budget_kw) && !stated.count)
        return true;
    if (stated.count > MOST_WINDOWS)
        return wy_fail_at(error, stated.node,
                          "there are more than %d windows; use days and months for those that recur", MOST_WINDOWS);
    g_autofree wy_budget_window *windows = g_new(wy_budget_window, stated.count);
    for (size_t i = 0; i < stated.count; i++)
        if (!read_window(site, wy_item(stated, const window_keys *, i), &windows[i], error))
            return false;
    int64_t usual =
        isnan(scheduler->power_budget_kw) ? UNBOUNDED_MILLIWATTS : llround(scheduler->power_budget_kw * 1e6);
    wy_stairs *budget = wy_site_keep(site, g_new(wy_stairs, 1), g_free);
    *budget = wy_budget_stairs(&site->period, usual, windows, stated.count);
    site->scheduler.budget_milliwatts = wy_site_keep(site, budget, (GDestroyNotify)wy_stairs_clear);
    return true;
}
