#include "sim/studies/calibrate/classes.h"

#include <math.h>

#include "sim/scenario/pools.h"

static const char *const part_keys[WY_PARTS] = {"allocated_w", "busy_w", "power_scale"};

/* Returns those of `jobs` and the tenants that have a log. The caller frees the list. */
static GPtrArray *logged_sections(const wy_yaml *tree)
{
    GPtrArray *sections = g_ptr_array_new();
    const wy_yaml *tenants = wy_yaml_get(tree, "tenants");
    for (size_t i = 0; i <= wy_yaml_count(tenants); i++) {
        wy_yaml *jobs = i ? wy_yaml_at(tenants, i - 1) : wy_yaml_get(tree, "jobs");
        const wy_yaml *log = wy_yaml_get(jobs, "log");
        if (log && log->kind != WY_NULL && jobs->key)
            g_ptr_array_add(sections, jobs);
    }
    return sections;
}

static char *tenant_key(const wy_yaml *tree, const wy_yaml *jobs, const char *key)
{
    return g_strconcat(jobs == wy_yaml_get(tree, "jobs") ? "" : "tenants.", jobs->key, ".", key, NULL);
}

static bool is_stated(const wy_yaml *section, const char *key)
{
    const wy_yaml *value = wy_yaml_get(section, key);
    return value && value->kind != WY_NULL;
}

/* A key that would change what happened, and the value with which it does not, if there is one. */
typedef struct {
    const char *name, *harmless;
} planning_key;

static const planning_key tenant_plans[] = {
    {"priority", "0"}, {"preemptible", "false"}, {"quota_gpus"}, {"checkpoint"}, {"defer"}, {0}};
static const planning_key log_plans[] = {{"repeat"}, {"arrival_scale", "1"}, {0}};
static const planning_key pool_plans[] = {{"failures"}, {"speed", "1"}, {0}};
static const planning_key scheduler_plans[] = {{"power_steps", "hold"}, {"lowest_cap_w"}, {0}};

/* Removes those of `keys` that the section states, and says so. `lead` is its dotted name, with a dot at the end. */
static void leave_out(wy_yaml *section, const char *lead, const planning_key *keys, wy_result *notes)
{
    for (; keys->name; keys++) {
        if (!is_stated(section, keys->name))
            continue;
        const wy_yaml *value = wy_yaml_get(section, keys->name);
        if (value->kind == WY_LIST && wy_yaml_count(value) == 1)
            value = wy_yaml_at(value, 0);
        if (!keys->harmless || g_strcmp0(value->text, keys->harmless) != 0)
            wy_result_mention(notes,
                              "%s%s is left out of the fit and its scenario, as the log holds what really happened",
                              lead, keys->name);
        wy_yaml_remove(section, keys->name);
    }
}

wy_scenario *wy_scenario_as_run(const wy_scenario *scenario, GError **error)
{
    g_autoptr(wy_scenario) copy = wy_scenario_copy(scenario);
    const wy_yaml *period = wy_yaml_get(copy->tree, "period"), *pools = wy_yaml_get(copy->tree, "fleet");
    g_autoptr(GPtrArray) logged = logged_sections(copy->tree);
    if (!logged->len)
        return wy_fail(error, "%s has no log of jobs to set against the meter; name one with jobs.log", scenario->name);
    for (guint i = 0; i < logged->len; i++) {
        wy_yaml *jobs = logged->pdata[i];
        g_autofree char *lead = tenant_key(copy->tree, jobs, ""), *log = tenant_key(copy->tree, jobs, "log.");
        g_autofree char *replay = tenant_key(copy->tree, jobs, "log.replay");
        if (!wy_scenario_set(copy, replay, "as-run", error))
            return NULL;
        leave_out(jobs, lead, tenant_plans, copy->notes);
        leave_out(wy_yaml_get(jobs, "log"), log, log_plans, copy->notes);
    }
    for (size_t i = 0; i < wy_yaml_count(pools) && pools->kind == WY_MAP; i++) {
        g_autofree char *lead = g_strconcat("fleet.", wy_yaml_at(pools, i)->key, ".", NULL);
        leave_out(wy_yaml_at(pools, i), lead, pool_plans, copy->notes);
    }
    leave_out(wy_yaml_get(copy->tree, "scheduler"), "scheduler.", scheduler_plans, copy->notes);
    wy_yaml_remove(copy->tree, "calibration");
    bool has_period =
        (period && period->text) || is_stated(period, "span") || is_stated(period, "start") || is_stated(period, "end");
    return has_period || wy_scenario_set(copy, "period.span", "log", error) ? g_steal_pointer(&copy) : NULL;
}

bool wy_scenario_set_number(wy_scenario *scenario, const char *section, const char *key, double value, GError **error)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *name = g_strconcat(section, ".", key, NULL);
    return wy_scenario_set(scenario, name, g_ascii_formatd(text, sizeof text, "%.9g", value), error);
}

bool wy_scenario_default_busy_w(wy_scenario *scenario, const wy_fleet *fleet, GError **error)
{
    const wy_yaml *pools = wy_yaml_get(scenario->tree, "fleet");
    for (size_t i = 0; i < wy_yaml_count(pools); i++) {
        const wy_yaml *pool = wy_yaml_at(pools, i);
        if (!pool->key || pool->kind != WY_MAP || is_stated(pool, "busy_w"))
            continue;
        g_autofree char *section = g_strconcat("fleet.", pool->key, NULL);
        if (!wy_scenario_set_number(scenario, section, "busy_w", fleet ? fleet->pools[i].hardware.idle_w : 0, error))
            return false;
    }
    return true;
}

static void free_class(void *data)
{
    wy_job_class *class = data;
    g_free(class->name);
    g_ptr_array_unref(class->sections);
    g_free(class);
}

/* Adds `section`, which it takes, to the class of that name, and returns the class. */
static wy_job_class *join_class(GPtrArray *classes, const char *name, char *section, int pool)
{
    wy_job_class *class = NULL;
    for (guint i = 0; i < classes->len && !class; i++)
        if (g_str_equal(((wy_job_class *)classes->pdata[i])->name, name))
            class = classes->pdata[i];
    if (!class) {
        class = g_new(wy_job_class, 1);
        *class = (wy_job_class){g_strdup(name), g_ptr_array_new_with_free_func(g_free), pool};
        g_ptr_array_add(classes, class);
    }
    g_ptr_array_add(class->sections, section);
    class->pool = class->pool == pool ? pool : WY_ANY_POOL;
    return class;
}

static void add_rules(const wy_site *site, const wy_yaml *jobs, GPtrArray *classes)
{
    const wy_yaml *tree = site->settings->node, *rules = wy_yaml_get(wy_yaml_get(jobs, "log"), "rules");
    g_autofree char *list = tenant_key(tree, jobs, "log.rules");
    g_autofree char *owner = jobs == wy_yaml_get(tree, "jobs") ? g_strdup("") : g_strconcat(jobs->key, "_", NULL);
    for (size_t i = 0; i < wy_yaml_count(rules); i++) {
        const wy_yaml *rule = wy_yaml_at(rules, i), *name = wy_yaml_get(rule, "class");
        int16_t pool;
        wy_site_find_pool(site, wy_yaml_get(is_stated(rule, "pool") ? rule : jobs, "pool"), &pool, NULL);
        g_autofree char *number = g_strdup_printf("%srule_%zu", owner, i);
        wy_job_class *class = join_class(classes, name ? name->text : number, g_strdup_printf("%s.%zu", list, i),
                                         site->fleet.pool_count == 1 ? 0 : pool);
        class->is_unnamed = !name;
        for (int part = 0; part < WY_PARTS; part++)
            class->states_watts |= is_stated(rule, part_keys[part]);
    }
}

GPtrArray *wy_job_classes(const wy_site *site, GError **error)
{
    const wy_fleet *fleet = &site->fleet;
    g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func(free_class);
    for (size_t i = 0; i < fleet->pool_count; i++)
        join_class(classes, fleet->pools[i].name, g_strconcat("fleet.", fleet->pools[i].name, NULL), (int)i);
    g_autoptr(GPtrArray) logged = logged_sections(site->settings->node);
    for (guint i = 0; i < logged->len; i++)
        add_rules(site, logged->pdata[i], classes);
    if (classes->len > WY_MOST_CLASSES)
        return wy_fail(
            error,
            "the pools and rules make %u classes of job, and a fit takes at most %d; give rules the same `class`",
            classes->len, WY_MOST_CLASSES);

    for (guint i = 0; i < classes->len; i++) {
        wy_job_class *class = classes->pdata[i];
        class->idle_w = INFINITY;
        for (int pool = 0; pool < (int)fleet->pool_count; pool++)
            if (class->pool == WY_ANY_POOL || class->pool == pool) {
                class->idle_w = fmin(class->idle_w, fleet->pools[pool].hardware.idle_w);
                class->rated_w = fmax(class->rated_w, fleet->pools[pool].hardware.rated_w);
            }
    }
    return g_steal_pointer(&classes);
}

bool wy_job_class_set(const wy_job_class *class, const double parts[WY_PARTS], wy_scenario *scenario, GError **error)
{
    double values[WY_PARTS] = {class->idle_w + parts[WY_ALLOCATED_PART],
                               class->idle_w + fmax(parts[WY_ALLOCATED_PART], 0) + parts[WY_BUSY_PART],
                               parts[WY_SCALE_PART]};
    for (guint i = 0; i < class->sections->len; i++)
        for (int part = 0; part < WY_PARTS; part++)
            if (!isnan(values[part]) &&
                !wy_scenario_set_number(scenario, class->sections->pdata[i], part_keys[part], values[part], error))
                return false;
    return true;
}
