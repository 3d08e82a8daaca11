#include "sim/run/kept_loads.h"

#include <string.h>

#include "sim/run/supply.h"

struct wy_kept_loads {
    size_t count;
    wy_cache *cache;
    wy_cache_refs *refs;
};

static bool has_key_within(const wy_yaml *node, const char *key)
{
    bool has = g_strcmp0(node->key, key) == 0;
    for (size_t i = 0; i < wy_yaml_count(node) && !has; i++)
        has = has_key_within(wy_yaml_at(node, i), key);
    return has;
}

/* The top-level keys on which the load does not depend; NULL ends them. The scheduler may follow a signal of prices or
 * emissions, and keep a budget at the meter. */
typedef struct {
    const char *keys[7];
} later_sections;

static later_sections later_sections_of(const wy_yaml *scenario)
{
    later_sections later = {{"storage", "grid", "title"}};
    size_t count = 3;
    const wy_yaml *at = wy_yaml_get(wy_yaml_get(scenario, "scheduler"), "power_at");
    if (!at || g_strcmp0(at->text, "it") == 0)
        later.keys[count++] = "facility";
    if (!has_key_within(scenario, "signal") && !has_key_within(scenario, "defer")) {
        later.keys[count++] = "tariff";
        later.keys[count++] = "emissions";
    }
    return later;
}

bool wy_key_acts_after_load(const wy_yaml *scenario, const char *key)
{
    g_autofree char *section = g_strndup(key, strcspn(key, "."));
    later_sections later = later_sections_of(scenario);
    return g_strv_contains(later.keys, section);
}

wy_kept_loads *wy_kept_loads_new(size_t count)
{
    wy_kept_loads *loads = g_new(wy_kept_loads, 1);
    *loads = (wy_kept_loads){count, wy_cache_new(WY_KEPT_LOAD_BYTES)};
    loads->refs = wy_cache_refs_new(loads->cache);
    return loads;
}

void wy_kept_loads_free(wy_kept_loads *loads)
{
    if (!loads)
        return;
    wy_cache_refs_free(loads->refs);
    wy_cache_free(loads->cache);
    g_free(loads);
}

/* The ticks, and some series of minutes: the load, its causes and its parts. */
static size_t bytes_of(const wy_site *site)
{
    size_t series = 8 + site->fleet.pool_count + site->scheduler.tenants.count;
    return (wy_supply_takes_ticks(site) ? (size_t)site->period.length * sizeof(float) : 0) +
           (size_t)wy_steps(site->period.length, WY_MINUTE) * series * sizeof(double);
}

bool wy_kept_loads_fit(const wy_kept_loads *loads, const wy_site *site)
{
    return loads && bytes_of(site) <= WY_KEPT_LOAD_BYTES / loads->count;
}

typedef struct {
    const wy_site *site;
    const wy_run_options *options;
} request;

static void *simulate(const void *data, size_t *bytes, GError **error)
{
    const request *asked = data;
    *bytes = bytes_of(asked->site);
    return wy_it_run_to_keep(asked->site, wy_supply_takes_ticks(asked->site), asked->options, error);
}

const wy_it_run *wy_kept_load(const wy_site *site, const wy_run_options *options, GError **error)
{
    static const wy_loader loader = {simulate, (GDestroyNotify)wy_it_run_free};
    later_sections later = later_sections_of(site->notes->scenario);
    g_autofree char *text = wy_section_text(site->notes->scenario, later.keys);
    return wy_cache_get(options->kept_loads->refs, &loader, &(request){site, options}, error, "%d %s",
                        wy_supply_takes_ticks(site), text);
}
