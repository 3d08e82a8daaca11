#include "sim/scenario/serving/serving.h"

#include <inttypes.h>

#include "sim/scenario/hardware/limit_keys.h"
#include "sim/scenario/serving/parts.h"
#include "workloads/limits.h"

static const wy_section stream_section = {
    sizeof(wy_stream_keys),
    (const wy_key[]){
        {WY_KEY(wy_stream_keys, pool, TEXT),
         "The pool that it runs in, which then takes no jobs. It may be left out if the fleet has only one."},
        {WY_KEY(wy_stream_keys, nodes, INTEGER),
         "Its nodes in that pool. Streams that state none share what the others leave.", .min = 1, .max = WY_MOST_NODES,
         .alternative = 3},
        {WY_KEY(wy_stream_keys, node_share, NUMBER),
         "Its weight in sharing those nodes, so that it follows the pool's size. If none states one, they are equal.",
         .min = 1e-9, .max = 1e12, .alternative = 3},
        {WY_KEY(wy_stream_keys, share, NUMBER),
         "Its weight in the demand, among the streams without a log. If none states one, they are equal.", .max = 1e12,
         .alternative = 1},
        {WY_KEY(wy_stream_keys, log, SECTION), "Takes its demand from a log of requests or a table of rates.",
         .section = &wy_request_log_section, .alternative = 1},
        {WY_KEY(wy_stream_keys, curve, SECTION), "The power, latency and tokens of one instance against its rate.",
         .section = &wy_curve_section, .required = true},
        {WY_KEY(wy_stream_keys, limit_per_s, NUMBER), "The most requests a second that one instance is given.",
         .min = 1e-6, .max = WY_MOST_CURVE_VALUE, .alternative = 2},
        {WY_KEY(wy_stream_keys, latency_target, DURATION),
         "Sets the limit to the highest rate up to which the curve's latency meets this.", .min = 1, .max = WY_DAY,
         .alternative = 2},
        {WY_KEY(wy_stream_keys, latency_of, CHOICE), "Which latency the target is for.",
         .choices = (const char *const[]){"mean", "p90", NULL}, .fallback = "mean"},
        {WY_KEY(wy_stream_keys, min_instances, INTEGER), "Instances that are kept warm, whatever the demand.",
         .max = WY_MOST_INSTANCES, .fallback = "0"},
        {WY_KEY(wy_stream_keys, headroom, FRACTION), "Instances are started for the rate x (1 + headroom).", .max = 4,
         .fallback = "0"},
        {0},
    }};

const wy_section wy_serving_section = {
    sizeof(wy_serving_keys),
    (const wy_key[]){
        {WY_KEY(wy_serving_keys, utilization, FRACTION),
         "Scales the demand until the streams without a log use this share of their nodes, on average.", .max = 1,
         .alternative = 1},
        {WY_KEY(wy_serving_keys, rate_per_s, NUMBER), "Scales it to so many requests a second, on average.",
         .max = 1e12, .alternative = 1},
        {WY_KEY(wy_serving_keys, week, SECTION), "How requests follow the local hour of the week; flat if unset.",
         .section = &wy_week_section},
        {WY_KEY(wy_serving_keys, season, SECTION), "How requests follow the day of the year; flat if unset.",
         .section = &wy_season_section},
        {WY_KEY(wy_serving_keys, burstiness, FLAG), "Lets that demand stray from minute to minute, by the seed.",
         .fallback = "false"},
        {WY_KEY(wy_serving_keys, burst_size, FRACTION),
         "How far it strays, as a coefficient of variation. The default matches the ServeGen rates.", .max = 4,
         .fallback = "0.1"},
        {WY_KEY(wy_serving_keys, burst_memory, DURATION),
         "The time in which a burst fades by a factor of e. The default matches them too.", .max = WY_WEEK,
         .fallback = "10min"},
        {WY_KEY(wy_serving_keys, streams, SECTION), "The kinds of requests, by name.", WY_MAP_OF,
         .section = &stream_section, .required = true},
        {0},
    }};

static bool limit_by_latency(const wy_stream_keys *stated, wy_stream *stream, GError **error)
{
    const wy_yaml *place = wy_keys_place(stated->node, "latency_target");
    wy_curve_quantity quantity = stated->latency_of ? WY_P90_LATENCY_S : WY_LATENCY_S;
    const wy_line *latency = &stream->curve->lines[quantity], *power = &stream->curve->lines[WY_MEAN_W];
    if (!latency->count)
        return wy_fail_at(error, place, "the curve of stream %s has no %s; add it, or set limit_per_s", stream->name,
                          wy_quantity_names[quantity]);
    double reach = wy_line_reach(latency, wy_seconds(stated->latency_target));
    if (!(reach > 0))
        return wy_fail_at(error, place, "stream %s takes %g s even at its lowest rate; set a longer latency_target",
                          stream->name, latency->values[0]);
    /* Nothing is known beyond the end of either line. */
    double known = latency->rates[latency->count - 1];
    if (power->count > 1)
        known = MIN(known, power->rates[power->count - 1]);
    stream->limit_per_s = MIN(reach, known);
    return known > 0 || wy_fail_at(error, place, "the curve of stream %s has %s only at a rate of 0; add higher rates",
                                   stream->name, wy_quantity_names[quantity]);
}

static bool read_limits(const wy_site *site, size_t index, GError **error)
{
    const wy_stream_keys *stated = wy_stream_keys_at(site, index);
    wy_stream *stream = &site->serving->streams[index];
    stream->headroom = stated->headroom;
    stream->min_instances = stated->min_instances;
    stream->limit_per_s = stated->limit_per_s;
    if (stated->latency_target != WY_UNSET && !limit_by_latency(stated, stream, error))
        return false;
    if (isnan(stream->limit_per_s))
        return wy_fail_at(error, stated->node,
                          "stream %s does not say how much an instance takes; set limit_per_s or latency_target",
                          stream->name);
    const wy_line *power = &stream->curve->lines[WY_MEAN_W];
    if (power->count > 1 && stream->limit_per_s > power->rates[power->count - 1])
        wy_result_warn(site->notes,
                       "stream %s has a limit of %g requests/s, but its curve ends at %g; the power there holds beyond",
                       stream->name, stream->limit_per_s, power->rates[power->count - 1]);

    int64_t nodes = wy_stairs_most(&stream->nodes, 0, site->period.length);
    double room = wy_stream_most_instances(stream, nodes);
    if (room < 1 || room > WY_MOST_INSTANCES)
        return wy_fail_at(error, wy_keys_place(stated->node, "nodes"),
                          "the %" PRId64 " nodes of stream %s hold %.0f instances of %" PRId64
                          " GPUs; give it room for 1 to %d",
                          nodes, stream->name, room, stream->instance_gpus, WY_MOST_INSTANCES);
    if ((double)stream->min_instances > room)
        return wy_fail_at(error, wy_keys_place(stated->node, "min_instances"),
                          "stream %s has room for %.0f instances; keep no more than that warm", stream->name, room);
    return true;
}

/* Under its pool's cap an instance does as much less as it is slowed down at its limit. The demand is set before, so it
 * is the same with the cap and without. */
static bool lower_limit_by_cap(wy_site *site, size_t index, GError **error)
{
    wy_stream *stream = &site->serving->streams[index];
    const wy_pool *pool = &site->fleet.pools[stream->pool];
    if (!(pool->hardware.limits.cap_w > 0))
        return true;
    wy_curve_position at = wy_line_find(&stream->curve->lines[WY_MEAN_W], stream->limit_per_s);
    double lost = 0;
    for (size_t upper = 0; upper <= (at.beyond > 0); upper++) {
        g_autoptr(wy_trace) trace = wy_site_instance_trace(site, index, at.point + upper, error);
        if (!trace)
            return false;
        wy_pool_trace plain = wy_pool_trace_of(trace, &pool->hardware);
        if (!wy_check_gpu_part(&plain, pool->name, wy_stream_keys_at(site, index)->node, error))
            return false;
        trace->keeps_pace = false;
        lost += (upper ? at.beyond : 1 - at.beyond) *
                (1 - 1 / wy_limited_levels_of(&plain, &pool->hardware, INFINITY).stretch);
    }
    if (lost > 0)
        wy_result_mention(site->notes,
                          "the cap lowers the limit of stream %s from %g to %.4g requests/s; its latencies are those "
                          "without a cap, and so too short",
                          stream->name, stream->limit_per_s, stream->limit_per_s * (1 - lost));
    stream->limit_per_s *= 1 - lost;
    return true;
}

bool wy_site_read_serving(wy_site *site, GError **error)
{
    if (!site->settings->serving)
        return true;
    wy_items streams = site->settings->serving->streams;
    if (streams.count < 1 || streams.count > WY_MOST_STREAMS)
        return wy_fail_at(error, streams.node, "serving has %zu streams; give it from 1 to %d", streams.count,
                          WY_MOST_STREAMS);
    site->serving = wy_site_keep(site, g_new(wy_serving, 1), (GDestroyNotify)wy_serving_free);
    *site->serving = (wy_serving){g_new0(wy_stream, streams.count), streams.count};
    for (size_t i = 0; i < streams.count; i++)
        site->serving->streams[i].name = wy_item_name(streams, i);

    if (!wy_site_share_nodes(site, error))
        return false;
    for (size_t i = 0; i < streams.count; i++)
        if (!wy_site_read_curve(site, i, error) || !read_limits(site, i, error))
            return false;
    if (!wy_site_read_requests(site, error))
        return false;
    for (size_t i = 0; i < streams.count; i++)
        if (!lower_limit_by_cap(site, i, error) || !wy_site_add_instance_traces(site, i, error))
            return false;
    return true;
}
