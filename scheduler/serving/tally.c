#include "scheduler/serving/tally.h"

typedef struct {
    double nodes, busy_nodes;
    double busy_w, idle_w, gpu_w;
} stream_power;

static void add_point(stream_power *total, const wy_stream *stream, const wy_fleet *fleet, size_t point,
                      double instances)
{
    if (instances <= 0)
        return;
    const wy_pool_trace *pool_trace =
        &fleet->pool_traces[wy_pool_trace_index(fleet, (size_t)stream->traces[point], stream->pool)];
    double nodes = instances * wy_stream_instance_nodes(stream);
    total->busy_w += nodes * pool_trace->mean_w;
    total->gpu_w += nodes * stream->node_gpus * pool_trace->gpu_mean_w;
}

static stream_power power_of(const wy_stream *stream, const wy_fleet *fleet, wy_stream_state state)
{
    stream_power total = {(double)state.nodes, state.instances * wy_stream_instance_nodes(stream)};
    total.idle_w = MAX(total.nodes - total.busy_nodes, 0) * fleet->pools[stream->pool].hardware.idle_w;
    wy_instance_split split = wy_stream_split(stream, state);
    add_point(&total, stream, fleet, split.lower, state.instances - split.upper_instances);
    add_point(&total, stream, fleet, split.lower + 1, split.upper_instances);
    return total;
}

double wy_stream_w(const wy_stream *stream, const wy_fleet *fleet, wy_stream_state state)
{
    stream_power power = power_of(stream, fleet, state);
    return power.busy_w + power.idle_w;
}

static wy_tally tally_span(const wy_stream *stream, const wy_fleet *fleet, wy_tick from, wy_tick length)
{
    wy_stream_state state = wy_stream_at(stream, from);
    const wy_hardware *node = &fleet->pools[stream->pool].hardware;
    stream_power power = power_of(stream, fleet, state);
    double ticks = (double)length, seconds = wy_seconds(length), served = state.served_per_s * seconds;
    wy_tally span = {.incoming = state.incoming_per_s * seconds,
                     .unserved = (state.incoming_per_s - state.served_per_s) * seconds,
                     .instance_ticks = state.instances * ticks,
                     .busy_node_ticks = power.busy_nodes * ticks,
                     .node_ticks = power.nodes * ticks,
                     .busy_w_ticks = power.busy_w * ticks,
                     .idle_w_ticks = power.idle_w * ticks,
                     .rated_w_ticks = power.busy_nodes * node->rated_w * ticks,
                     .gpu_w_ticks = power.gpu_w * ticks,
                     .tdp_w_ticks = power.busy_nodes * node->gpus * node->gpu_tdp_w * ticks,
                     .saturated_ticks = state.served_per_s < state.incoming_per_s ? length : 0,
                     .most_incoming_per_s = state.incoming_per_s,
                     .most_instances = state.instances,
                     .most_w = power.busy_w + power.idle_w};
    if (served > 0) {
        const wy_line *lines = stream->curve->lines;
        span.tokens = state.instances * wy_curve_tokens_per_s(stream->curve, state.each_per_s) * seconds;
        span.most_latency_s = wy_line_at(&lines[WY_LATENCY_S], state.each_per_s);
        span.latency_s = served * span.most_latency_s;
        span.p90_latency_s = served * wy_line_at(&lines[WY_P90_LATENCY_S], state.each_per_s);
        span.first_token_s = served * wy_line_at(&lines[WY_FIRST_TOKEN_S], state.each_per_s);
    }
    return span;
}

static inline void add_sums(wy_tally *total, const wy_tally *more)
{
    total->incoming += more->incoming;
    total->unserved += more->unserved;
    total->tokens += more->tokens;
    total->instance_ticks += more->instance_ticks;
    total->busy_node_ticks += more->busy_node_ticks;
    total->node_ticks += more->node_ticks;
    total->busy_w_ticks += more->busy_w_ticks;
    total->idle_w_ticks += more->idle_w_ticks;
    total->rated_w_ticks += more->rated_w_ticks;
    total->gpu_w_ticks += more->gpu_w_ticks;
    total->tdp_w_ticks += more->tdp_w_ticks;
    total->latency_s += more->latency_s;
    total->p90_latency_s += more->p90_latency_s;
    total->first_token_s += more->first_token_s;
    total->most_latency_s = MAX(more->most_latency_s, total->most_latency_s);
}

/* Of one span after another. */
static inline void add_extremes(wy_tally *total, const wy_tally *span)
{
    total->saturated_ticks += span->saturated_ticks;
    total->most_incoming_per_s = MAX(total->most_incoming_per_s, span->most_incoming_per_s);
    total->most_instances = MAX(total->most_instances, span->most_instances);
    total->most_w = MAX(total->most_w, span->most_w);
}

void wy_serving_tally(const wy_serving *serving, const wy_fleet *fleet, const double *it_kw, wy_tally *streams,
                      wy_tally *all, double *others_peak_kw)
{
    for (const wy_tick *edge = serving->edges; edge < serving->edges + serving->span_count; edge++) {
        wy_tally together = {0};
        for (size_t i = 0; i < serving->stream_count; i++) {
            wy_tally span = tally_span(&serving->streams[i], fleet, edge[0], edge[1] - edge[0]);
            add_sums(&streams[i], &span);
            add_extremes(&streams[i], &span);
            together.saturated_ticks = MAX(together.saturated_ticks, span.saturated_ticks);
            together.most_incoming_per_s += span.most_incoming_per_s;
            together.most_instances += span.most_instances;
            together.most_w += span.most_w;
        }
        add_extremes(all, &together);
        for (wy_tick at = edge[0]; it_kw && at < edge[1]; at += WY_MINUTE)
            *others_peak_kw = MAX(*others_peak_kw, it_kw[at / WY_MINUTE] - together.most_w / 1000);
    }
    for (size_t i = 0; i < serving->stream_count; i++)
        add_sums(all, &streams[i]);
}
