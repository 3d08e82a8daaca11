#include "sim/scenario/pool_dates.h"

#include <inttypes.h>

typedef struct {
    const wy_yaml *node;
    const char *date;
    int64_t nodes;
} wave_keys;

typedef struct {
    const wy_yaml *node;
    const char *start, *end;
    int64_t nodes;
} maintenance_keys;

static const wy_section wave_section = {
    sizeof(wave_keys),
    (const wy_key[]){
        {WY_KEY(wave_keys, date, TEXT), "The local date, or date and time.", .required = true},
        {WY_KEY(wave_keys, nodes, INTEGER), "How many nodes.", .max = WY_MOST_NODES, .required = true},
        {0},
    }};

static const wy_section maintenance_section = {
    sizeof(maintenance_keys),
    (const wy_key[]){
        {WY_KEY(maintenance_keys, start, TEXT), "The local date, or date and time.", .required = true},
        {WY_KEY(maintenance_keys, end, TEXT), "Exclusive.", .required = true},
        {WY_KEY(maintenance_keys, nodes, INTEGER), "How many nodes; by default, all.", .max = WY_MOST_NODES},
        {0},
    }};

const wy_key wy_pool_date_keys[] = {
    {WY_KEY(wy_pool_dates, deployments, SECTION), "Nodes that enter service.", WY_LIST_OF, .section = &wave_section},
    {WY_KEY(wy_pool_dates, retirements, SECTION), "Nodes that leave service for good. They drain first.", WY_LIST_OF,
     .section = &wave_section},
    {WY_KEY(wy_pool_dates, maintenance, SECTION), "Windows in which nodes are drained, out of service and off.",
     WY_LIST_OF, .section = &maintenance_section},
    {0},
};

static bool add_waves(const wy_site *site, wy_items waves, int sign, GArray *changes, GError **error)
{
    for (size_t i = 0; i < waves.count; i++) {
        const wave_keys *wave = wy_item(waves, const wave_keys *, i);
        wy_tick at;
        if (!wy_site_read_time(site, wave->node, "date", &at, error))
            return false;
        wy_changes_add(changes, at, sign * wave->nodes);
    }
    return true;
}

bool wy_site_read_pool_dates(const wy_site *site, const wy_yaml *pool, int64_t first_nodes, const wy_pool_dates *dates,
                             wy_stairs *nodes, GError **error)
{
    g_autoptr(GArray) changes = wy_changes_new();
    if (!add_waves(site, dates->deployments, 1, changes, error) ||
        !add_waves(site, dates->retirements, -1, changes, error))
        return false;
    g_auto(wy_stairs) installed = wy_stairs_new(first_nodes, changes);
    for (const wy_stair *stair = installed.stairs; stair < installed.stairs + installed.count; stair++)
        if (stair->amount < 0 || stair->amount > WY_MOST_NODES)
            return wy_fail_at(error, wy_keys_place(pool, stair->amount < 0 ? "retirements" : "deployments"),
                              "pool %s would have %" PRId64 " nodes from %s; keep it from 0 to %d", pool->key,
                              stair->amount, wy_time_text(site->period.start_utc + stair->from).text, WY_MOST_NODES);

    for (size_t i = 0; i < dates->maintenance.count; i++) {
        const maintenance_keys *window = wy_item(dates->maintenance, const maintenance_keys *, i);
        wy_tick from, to;
        if (!wy_site_read_span(site, window->node, &from, &to, error))
            return false;
        int64_t most = wy_stairs_most(&installed, from, to), drained = window->nodes == WY_UNSET ? most : window->nodes;
        if (drained > most)
            return wy_fail_at(error, window->node,
                              "the window drains %" PRId64 " nodes, but pool %s then has %" PRId64
                              "; leave nodes out to drain all",
                              drained, pool->key, most);
        wy_changes_add(changes, from, -drained);
        wy_changes_add(changes, to, drained);
    }
    wy_stairs in_service = wy_stairs_new(first_nodes, changes);
    for (size_t i = 0; i <= in_service.count; i++) /* windows may overlap */
        in_service.stairs[i].amount = MAX(in_service.stairs[i].amount, 0);
    *nodes = in_service;
    return true;
}
