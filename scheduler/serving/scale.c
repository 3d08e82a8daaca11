#include "scheduler/serving/scale.h"

#include "core/roots.h"
#include "core/simd.h"

typedef struct {
    const wy_serving *serving;
    uint64_t chosen;
    double target;
} search;

typedef struct {
    double busy_node_ticks, node_ticks;
    double filling_factor; /* from which every instance that has demand is at its limit */
} node_use;

WY_VECTORIZED static void add_stream(node_use *total, const wy_serving *serving, const wy_stream *stream, double factor)
{
    const wy_tick *edge = serving->edges, *last = edge + serving->span_count;
    double scale = stream->scale * factor;
    for (const wy_stair *stair = stream->nodes.stairs; edge < last; stair++) {
        double most_instances = wy_stream_most_instances(stream, stair->amount), instance_ticks = 0, least = INFINITY;
        wy_tick from = *edge;
        for (; edge < last && *edge < stair[1].from; edge++) {
            double demand = stream->demand[(uint64_t)*edge / WY_MINUTE];
            instance_ticks += wy_stream_instances(stream, scale * demand, most_instances) * (double)(edge[1] - edge[0]);
            least = demand > 0 && demand < least ? demand : least;
        }
        total->busy_node_ticks += instance_ticks * wy_stream_instance_nodes(stream);
        total->node_ticks += (double)stair->amount * (double)(*edge - from);
        if (stream->scale > 0)
            total->filling_factor = MAX(total->filling_factor, most_instances * stream->limit_per_s /
                                                                   (1 + stream->headroom) / (stream->scale * least));
    }
}

static node_use use_at(const search *goal, double factor)
{
    node_use total = {0};
    for (size_t i = 0; i < goal->serving->stream_count; i++)
        if (goal->chosen >> i & 1)
            add_stream(&total, goal->serving, &goal->serving->streams[i], factor);
    return total;
}

static double share_at(const search *goal, double factor)
{
    node_use total = use_at(goal, factor);
    return total.busy_node_ticks / total.node_ticks;
}

/* Whole instances make the share a staircase. A stair at the target counts as below it, so the root is its far end. */
static double share_above_target(double factor, void *goal)
{
    return share_at(goal, factor) - ((const search *)goal)->target - 1e-13;
}

static double find_factor(search *goal)
{
    double low = 1e-30, high = fmin(use_at(goal, 0).filling_factor, G_MAXDOUBLE);
    if (goal->target == 0 || high <= low)
        return 0;
    if (share_above_target(high, goal) <= 0)
        return high;
    if (share_above_target(low, goal) >= 0)
        return low;
    wy_root_search bracket = {share_above_target, goal, low, high};
    return wy_root_find(&bracket, 0, 1e-8) ? bracket.low : low;
}

double wy_serving_scale(wy_serving *serving, uint64_t chosen, double target)
{
    search goal = {serving, chosen, target};
    double factor = find_factor(&goal), share = share_at(&goal, factor);
    for (size_t i = 0; i < serving->stream_count; i++)
        if (chosen >> i & 1)
            serving->streams[i].scale *= factor;
    return share;
}
