/* The keys `pool`, `nodes` and `node_share` of the streams. */
#include <inttypes.h>

#include "scheduler/serving/node_shares.h"
#include "sim/scenario/pools.h"
#include "sim/scenario/serving/parts.h"

static double weight_of(const wy_stream_keys *stated)
{
    if (stated->nodes != WY_UNSET)
        return 0;
    return isnan(stated->node_share) ? 1 : stated->node_share;
}

/* Divides pool `index` among the streams that run in it, if any do. */
static bool share_pool(wy_site *site, size_t index, GError **error)
{
    wy_pool *pool = &site->fleet.pools[index];
    wy_node_claims all = {0};
    const wy_stream_keys *lacking = NULL;
    bool has_shares = false;
    for (size_t i = 0; i < site->serving->stream_count; i++) {
        if (site->serving->streams[i].pool != index)
            continue;
        const wy_stream_keys *stated = wy_stream_keys_at(site, i);
        wy_node_claim claim = {&site->serving->streams[i], MAX(stated->nodes, 0), weight_of(stated)};
        all.claims[all.count++] = claim;
        all.nodes += claim.nodes;
        all.weight += claim.weight;
        lacking = stated->nodes == WY_UNSET && isnan(stated->node_share) ? stated : lacking;
        has_shares = has_shares || !isnan(stated->node_share);
    }
    if (!all.count)
        return true;
    if (lacking && has_shares)
        return wy_fail_at(error, lacking->node,
                          "stream %s has no node_share, as others in its pool do; give it one, or nodes",
                          lacking->node->key);
    int64_t most = wy_stairs_most(&pool->nodes, 0, site->period.length);
    if (all.nodes > most)
        return wy_fail_at(error, wy_keys_place(wy_yaml_get(site->settings->fleet.node, pool->name), "nodes"),
                          "pool %s has %" PRId64 " nodes, but its streams take %" PRId64
                          "; enlarge it, lower serving.streams.%s.nodes, or give node_share in place of nodes",
                          pool->name, most, all.nodes, all.claims[0].stream->name);
    if (all.nodes < most && all.weight == 0)
        wy_result_mention(site->notes,
                          "%" PRId64 " of the %" PRId64 " nodes of pool %s belong to no stream, so they always idle",
                          most - all.nodes, most, pool->name);
    pool->is_closed = true;
    wy_share_nodes(&pool->nodes, site->period.length, &all);
    return true;
}

static bool find_pool(const wy_site *site, size_t index, GError **error)
{
    const wy_stream_keys *stated = wy_stream_keys_at(site, index);
    wy_stream *stream = &site->serving->streams[index];
    int16_t pool = 0;
    if (!stated->pool && site->fleet.pool_count > 1)
        return wy_fail_at(error, stated->node, "stream %s does not say which pool it runs in; set its pool",
                          stream->name);
    if (stated->pool && !wy_site_find_pool(site, wy_yaml_get(stated->node, "pool"), &pool, error))
        return false;
    stream->pool = (uint16_t)pool;
    stream->node_gpus = site->fleet.pools[pool].hardware.gpus;
    return true;
}

bool wy_site_share_nodes(wy_site *site, GError **error)
{
    for (size_t i = 0; i < site->serving->stream_count; i++)
        if (!find_pool(site, i, error))
            return false;
    for (size_t pool = 0; pool < site->fleet.pool_count; pool++)
        if (!share_pool(site, pool, error))
            return false;
    return true;
}
