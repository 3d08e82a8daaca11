#include "sim/scenario/grid/grid.h"

#include "sim/scenario/accounts/contract_keys.h"
#include "sim/scenario/grid/rules.h"

typedef struct wy_grid_keys {
    const wy_yaml *node;
    wy_items contract, rules;
} grid_keys;

const wy_section wy_grid_section = {
    sizeof(grid_keys),
    (const wy_key[]){
        {WY_KEY(grid_keys, contract, SECTION),
         "The most that the site may draw, in phases. It is held against one-minute means after storage.", WY_LIST_OF,
         .section = &wy_phase_section},
        {WY_KEY(grid_keys, rules, SECTION), "Limits on how fast the load at the meter may change, by name.", WY_MAP_OF,
         .section = &wy_rule_section},
        {0},
    }};

static void say_what_is_seen(const wy_site *site)
{
    if (site->facility.model == WY_NO_FACILITY)
        wy_result_warn(site->notes, "there is no facility, so storage and grid act on the IT load, without cooling or "
                                    "losses; add facility.plant");
    if (site->facility.model == WY_STATED_PUE)
        wy_result_warn(site->notes,
                       "a stated PUE gives no power over time, so storage and grid act on the IT load%s; describe "
                       "facility.plant",
                       isnan(site->facility.peak_overhead_kw) ? "" : " plus peak_overhead_kw");
}

bool wy_site_read_grid(wy_site *site, GError **error)
{
    const grid_keys *stated = site->settings->grid;
    site->grid.is_stated = site->settings->storage.count || (stated && (stated->contract.count || stated->rules.count));
    if (site->grid.is_stated)
        say_what_is_seen(site);
    if (!stated)
        return true;
    if (stated->contract.node && site->grid.contract.count)
        return wy_fail_at(error, stated->contract.node,
                          "grid.contract and facility.contract_kw both state the contract; remove one, or set "
                          "facility.contract_kw to null if it is inherited");
    return wy_contract_from_keys(stated->contract, site->zone, &site->grid.contract, error) &&
           wy_site_read_rules(site, stated->rules, error);
}
