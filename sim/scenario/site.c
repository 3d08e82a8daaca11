#include "sim/scenario/site.h"

#include "sim/scenario/accounts/accounts.h"
#include "sim/scenario/accounts/tariff_file.h"
#include "sim/scenario/facility/facility.h"
#include "sim/scenario/jobs/demand.h"
#include "sim/scenario/other_it.h"
#include "sim/scenario/period.h"
#include "sim/scenario/pools.h"
#include "sim/scenario/scheduling.h"
#include "sim/scenario/serving/serving.h"
#include "scheduler/trace_figures.h"

const wy_term wy_site_terms[] = {
    {"provenance.name", "", "Scenario", "The name of the built-in scenario, or of the file."},
    {"provenance.seed", "1", "Seed", "The seed of every random stream."},
    {"provenance.command", "", "Command", "The command that gives this result, from the folder in which it was run."},
    {0},
};

static void note_provenance(wy_site *site, const wy_scenario *scenario)
{
    g_autofree char *command = g_strconcat("wattyear run ", scenario->words->str, NULL);
    wy_result_declare(site->notes, wy_site_terms);
    wy_result_set_text(site->notes, scenario->name, "provenance.name");
    wy_result_set_count(site->notes, site->settings->seed, "provenance.seed");
    wy_result_set_text(site->notes, command, "provenance.command");
}

wy_site *wy_site_new(const wy_scenario *scenario, int threads, GError **error)
{
    g_autoptr(wy_site) site = g_new(wy_site, 1);
    *site = (wy_site){.notes = wy_result_new(), .threads = threads, .owned = g_ptr_array_new_with_free_func(g_free)};
    site->inputs = wy_cache_refs_new(scenario->cache);
    wy_result_absorb(site->notes, scenario->notes);
    wy_yaml *tree = site->notes->scenario = wy_yaml_copy(scenario->tree);
    if (!wy_pools_expand_hardware(tree, site->notes, error) || !wy_tariff_expand(tree, site->notes, error))
        return NULL;
    site->settings = wy_keys_bind(&wy_settings_section, tree, site->owned, error);
    if (!site->settings || !wy_keys_find_files(&wy_settings_section, tree, error))
        return NULL;
    note_provenance(site, scenario);

    if (!wy_site_read_period(site, error) || !wy_site_read_other_it(site, error) || !wy_site_read_pools(site, error) ||
        !wy_site_read_facility(site, error) || !wy_site_read_accounts(site, error) ||
        !wy_site_read_budget(site, error) || !wy_site_read_traces(site, error) || !wy_site_read_serving(site, error) ||
        !wy_site_read_demand(site, error))
        return NULL;
    wy_site_make_pool_traces(site);
    wy_site_note_traces(site);
    return g_steal_pointer(&site);
}

void wy_site_free(wy_site *site)
{
    if (!site)
        return;
    wy_demand_free(site->demand);
    wy_serving_free(site->serving);
    wy_trace_set_free(site->traces);
    wy_stairs_clear(&site->budget_milliwatts);
    for (size_t i = 0; i < site->fleet.pool_count; i++)
        wy_stairs_clear(&site->fleet.pools[i].nodes);
    wy_stairs_clear(&site->fleet.other_milliwatts);
    wy_stairs_clear(&site->fleet.other_rated_milliwatts);
    g_free(site->fleet.pools);
    g_free(site->fleet.pool_traces);
    g_free(site->plant);
    wy_weather_free(site->weather);
    wy_accounts_free(site->accounts);
    wy_zone_free(site->zone);
    wy_cache_refs_free(site->inputs);
    g_ptr_array_unref(site->owned);
    wy_result_free(site->notes);
    g_free(site);
}
