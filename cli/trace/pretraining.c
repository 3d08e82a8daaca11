/* Pretraining traces for `trace info` and `trace export`: from flags, or by their name in a scenario. */
#include "cli/trace/trace.h"

#include "sim/scenario/traces/set.h"

bool wy_names_a_scenario(const char *operand)
{
    return g_str_has_suffix(operand, ".yaml") || g_str_has_suffix(operand, ".yml") ||
           wy_scenario_builtin(operand, NULL);
}

wy_trace *wy_scenario_pretraining(const char *name_or_path, const char *name, GError **error)
{
    g_autoptr(wy_scenario) scenario = wy_scenario_load(name_or_path, error);
    g_autoptr(wy_site) site = scenario ? wy_site_new(scenario, 1, error) : NULL;
    if (!site)
        return NULL;
    const wy_fleet *fleet = &site->fleet;
    wy_pretraining shape;
    for (size_t i = 0; name && i < site->settings->traces.count; i++) {
        if (!g_str_equal(wy_item_name(site->settings->traces, i), name) || !wy_site_pretraining(site, i, &shape))
            continue;
        size_t pool = fleet->pool_count - 1;
        for (size_t earlier = pool + 1; earlier-- > 0;)
            pool = fleet->pool_traces[wy_pool_trace_index(fleet, i, earlier)].trace ? earlier : pool;
        const wy_hardware *hardware = &fleet->pools[pool].hardware;
        if (!isnan(hardware->gpu_tdp_w))
            return wy_pretraining_trace(&shape, name, hardware->gpus, hardware, error);
    }
    return wy_fail(error,
                   "%s has no pretraining trace%s%s for a pool of GPUs; after the scenario, name one of its `traces`",
                   name_or_path, name ? " called " : "", name ? name : "");
}
