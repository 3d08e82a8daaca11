#include "sim/scenario/scheduling.h"

#include "sim/scenario/budget/windows.h"

typedef struct wy_scheduler_keys {
    const wy_yaml *node;
    int policy;
    int64_t backfill_depth;
    wy_budget_keys budget;
    wy_power_rule power_rule;
} scheduler_keys;

static const char *const policy_names[] = {"fifo", "easy", "sjf", NULL};
static const wy_policy *const policies[] = {&wy_fifo, &wy_easy, &wy_sjf};

static const wy_key keys[] = {
    {WY_KEY(scheduler_keys, policy, CHOICE),
     "fifo lets nothing pass the head of the queue; easy backfills around the head's reservation; sjf starts the "
     "shortest limit first.",
     .choices = policy_names, .fallback = "fifo"},
    {WY_KEY(scheduler_keys, backfill_depth, INTEGER), "How many jobs behind the head one pass of easy looks at.",
     .unit = "jobs", .max = 100000, .fallback = "500"},
    {WY_INCLUDE(scheduler_keys, budget, wy_budget_key_table, "power_budget_kw", "power_windows", "power_at")},
    {WY_KEY(scheduler_keys, power_rule, CHOICE),
     "Whether a job counts against the budget with its trace's peak or its mean.",
     .choices = (const char *const[]){"peak", "mean", NULL}, .fallback = "peak"},
    {0},
};

const wy_section wy_scheduler_section = {sizeof(scheduler_keys), keys};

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
    return wy_site_read_budget(site, &scheduler->budget, scheduler->node, error);
}
