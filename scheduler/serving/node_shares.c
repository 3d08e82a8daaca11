#include "scheduler/serving/node_shares.h"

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

void wy_share_nodes(const wy_stairs *pool_nodes, wy_tick length, const wy_node_claims *all)
{
    g_auto(wy_stairs) pool = whole_minutes(pool_nodes, length);
    for (size_t i = 0; i < all->count; i++)
        all->claims[i].stream->nodes =
            (wy_stairs){pool.count, g_memdup2(pool.stairs, (pool.count + 1) * sizeof(wy_stair))};
    for (size_t stair = 0; stair <= pool.count; stair++) {
        int64_t nodes = pool.stairs[stair].amount, taken = MIN(nodes, all->nodes), asked = 0, given = 0;
        double weight = 0;
        for (const wy_node_claim *claim = all->claims; claim < all->claims + all->count; claim++) {
            asked += claim->nodes;
            weight += claim->weight;
            /* Rounding the running sum leaves no node out. */
            int64_t until = taken * asked / MAX(all->nodes, 1);
            if (weight > 0)
                until += llround((double)(nodes - taken) * (weight / all->weight));
            claim->stream->nodes.stairs[stair].amount = until - given;
            given = until;
        }
    }
}
