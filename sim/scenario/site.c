#include "sim/scenario/site.h"

#include "readers/time/timestamp.h"
#include "workloads/limits.h"

const wy_term wy_site_terms[] = {
    {"provenance.name", "", "Scenario", "The name of the built-in scenario, or of the file."},
    {"provenance.title", "", "Title", "The scenario's `title`, if it has one."},
    {"provenance.seed", "1", "Seed", "The seed of every random stream."},
    {"provenance.policy", "", "Policy",
     "Says so if a function took the place of scheduler.policy. The command then does not repeat the run."},
    {"provenance.command", "", "Command", "The command that gives this result, from the folder in which it was run."},
    {0},
};

typedef struct {
    void *object;
    GDestroyNotify destroy;
} kept_object;

wy_site *wy_site_new_empty(wy_cache *cache, int threads)
{
    wy_site *site = g_new(wy_site, 1);
    *site = (wy_site){.notes = wy_result_new(),
                      .threads = threads,
                      .inputs = wy_cache_refs_new(cache),
                      .owned = g_ptr_array_new_with_free_func(g_free),
                      .kept = g_array_new(FALSE, FALSE, sizeof(kept_object))};
    return site;
}

void *wy_site_keep(const wy_site *site, void *object, GDestroyNotify destroy)
{
    if (object)
        g_array_append_vals(site->kept, &(kept_object){object, destroy}, 1);
    return object;
}

void wy_site_free(wy_site *site)
{
    if (!site)
        return;
    for (guint i = site->kept->len; i > 0; i--) {
        const kept_object *kept = &g_array_index(site->kept, kept_object, i - 1);
        kept->destroy(kept->object);
    }
    g_array_unref(site->kept);
    for (size_t i = 0; i < site->fleet.pool_count; i++)
        wy_stairs_clear(&site->fleet.pools[i].nodes);
    wy_stairs_clear(&site->fleet.other_milliwatts);
    wy_stairs_clear(&site->fleet.other_rated_milliwatts);
    g_free(site->fleet.pools);
    for (size_t i = 0; site->fleet.pool_traces && i < wy_pool_trace_count(&site->fleet); i++)
        wy_pool_trace_clear(&site->fleet.pool_traces[i]);
    g_free(site->fleet.pool_traces);
    wy_stairs_clear(&site->budget.stated);
    wy_stairs_clear(&site->budget.for_it);
    wy_budget_clear(&site->budget.for_jobs);
    wy_cache_refs_free(site->inputs);
    g_ptr_array_unref(site->owned);
    wy_result_free(site->notes);
    g_free(site);
}

bool wy_site_read_time(const wy_site *site, const wy_yaml *section, const char *key, wy_tick *tick, GError **error)
{
    const wy_yaml *node = wy_yaml_get(section, key);
    if (!wy_timestamp_parse(node->text, site->zone, WY_DATES_UNSTATED, tick, NULL))
        return wy_fail_at(
            error, node,
            "%s is \"%s\", which is not one certain date from %d to %d; write it as 2018-01-31 or 2018-01-31T14:00",
            key, node->text, WY_FIRST_YEAR, WY_LAST_YEAR);
    *tick -= site->period.start_utc;
    return true;
}

bool wy_site_read_span(const wy_site *site, const wy_yaml *section, wy_tick *from, wy_tick *to, GError **error)
{
    if ((wy_yaml_get(section, "start") && !wy_site_read_time(site, section, "start", from, error)) ||
        (wy_yaml_get(section, "end") && !wy_site_read_time(site, section, "end", to, error)))
        return false;
    if (*to > *from)
        return true;
    const wy_yaml *start = wy_yaml_get(section, "start"), *end = wy_yaml_get(section, "end");
    return wy_fail_at(error, end->line && !start->line ? start : end,
                      "the end (%s) is not after the start (%s); the end is exclusive, so set a later one", end->text,
                      start->text);
}
