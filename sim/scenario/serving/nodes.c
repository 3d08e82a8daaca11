/* The nodes of each stream, as its pool changes. */
#include <inttypes.h>

#include "sim/scenario/pools.h"
#include "sim/scenario/serving/parts.h"

/* The streams of one pool. */
typedef struct {
    size_t count;
    size_t members[WY_MOST_STREAMS];
    int64_t stated_nodes;
    double weights; /* of the streams that state no nodes */
} tenants;

static double weight_of(const wy_stream_keys *stated)
{
    if (stated->nodes != WY_UNSET)
        return 0;
    return isnan(stated->node_share) ? 1 : stated->node_share;
}

/* An instance runs for whole minutes, so a node counts only in those that it is in service throughout. */
static wy_stairs whole_minutes(const wy_stairs *nodes, wy_tick length)
{
    g_autoptr(GArray) changes = wy_changes_new();
    int64_t before = 0;
    for (wy_tick minute = 0; minute < length;) {
        const wy_stair *stair = &nodes->stairs[wy_stairs_find(nodes, minute)];
        wy_tick next = MAX(stair[1].from / WY_MINUTE * WY_MINUTE, minute + WY_MINUTE);
        int64_t least = stair->amount;
        for (; stair->from < MIN(minute + WY_MINUTE, length); stair++)
            least = MIN(least, stair->amount);
        wy_changes_add(changes, minute, least - before);
        before = least;
        minute = next;
    }
    return wy_stairs_new(0, changes);
}

/* Streams that state their nodes shrink in proportion when the pool has fewer. Rounding the running sum leaves no node
 * out. */
static void divide(const wy_site *site, const tenants *pool, int64_t nodes, int64_t *parts)
{
    int64_t taken = MIN(nodes, pool->stated_nodes), stated = 0, given = 0;
    double weights = 0;
    for (size_t i = 0; i < pool->count; i++) {
        const wy_stream_keys *own = wy_stream_keys_at(site, pool->members[i]);
        stated += MAX(own->nodes, 0);
        weights += weight_of(own);
        int64_t until = taken * stated / MAX(pool->stated_nodes, 1);
        if (weights > 0)
            until += llround((double)(nodes - taken) * (weights / pool->weights));
        parts[i] = until - given;
        given = until;
    }
}

static bool check_shares(const wy_site *site, const tenants *pool, GError **error)
{
    const wy_stream_keys *lacking = NULL;
    bool is_stated = false;
    for (size_t i = 0; i < pool->count; i++) {
        const wy_stream_keys *stated = wy_stream_keys_at(site, pool->members[i]);
        lacking = stated->nodes == WY_UNSET && isnan(stated->node_share) ? stated : lacking;
        is_stated = is_stated || !isnan(stated->node_share);
    }
    return !lacking || !is_stated ||
           wy_fail_at(error, lacking->node,
                      "stream %s has no node_share, as others in its pool do; give it one, or nodes",
                      lacking->node->key);
}

static bool share_pool(wy_site *site, wy_pool *pool, const tenants *own, GError **error)
{
    if (!check_shares(site, own, error))
        return false;
    int64_t most = wy_stairs_most(&pool->nodes, 0, site->period.length);
    if (own->stated_nodes > most)
        return wy_fail_at(error, wy_keys_place(wy_yaml_get(site->settings->fleet.node, pool->name), "nodes"),
                          "pool %s has %" PRId64 " nodes, but its streams take %" PRId64
                          "; enlarge it, lower serving.streams.%s.nodes, or give node_share in place of nodes",
                          pool->name, most, own->stated_nodes, site->serving->streams[own->members[0]].name);
    if (own->stated_nodes < most && own->weights == 0)
        wy_result_warn(site->notes,
                       "%" PRId64 " of the %" PRId64 " nodes of pool %s belong to no stream, so they always idle",
                       most - own->stated_nodes, most, pool->name);
    pool->is_closed = true;

    g_auto(wy_stairs) nodes = whole_minutes(&pool->nodes, site->period.length);
    size_t bytes = (nodes.count + 1) * sizeof(wy_stair);
    for (size_t i = 0; i < own->count; i++)
        site->serving->streams[own->members[i]].nodes = (wy_stairs){nodes.count, g_memdup2(nodes.stairs, bytes)};
    for (size_t stair = 0; stair <= nodes.count; stair++) {
        int64_t parts[WY_MOST_STREAMS];
        divide(site, own, nodes.stairs[stair].amount, parts);
        for (size_t i = 0; i < own->count; i++)
            site->serving->streams[own->members[i]].nodes.stairs[stair].amount = parts[i];
    }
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
    for (size_t pool = 0; pool < site->fleet.pool_count; pool++) {
        tenants own = {0};
        for (size_t i = 0; i < site->serving->stream_count; i++) {
            if (site->serving->streams[i].pool != pool)
                continue;
            const wy_stream_keys *stated = wy_stream_keys_at(site, i);
            own.members[own.count++] = i;
            own.stated_nodes += MAX(stated->nodes, 0);
            own.weights += weight_of(stated);
        }
        if (own.count && !share_pool(site, &site->fleet.pools[pool], &own, error))
            return false;
    }
    return true;
}
