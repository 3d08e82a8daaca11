/* Inference serving: streams of requests, the instances that they need, and what those can serve.
 *
 * Requests are rates, never events. In each minute a stream runs ceil(rate / limit) instances, or as many as fit. They
 * share its rate evenly, and what exceeds their limits goes unserved. Nothing carries over to the next minute. */
#pragma once

#include <math.h>

#include "core/stairs.h"
#include "workloads/requests/curve.h"

enum { WY_MOST_STREAMS = 64, WY_MOST_INSTANCES = 1000000000 };

typedef struct {
    const char *name;
    uint16_t pool;
    wy_stairs nodes; /* its part of the pool, which changes only on whole minutes */
    int node_gpus;
    int64_t instance_gpus;

    double *demand; /* borrowed; scale x this is the requests a second of each minute */
    double scale;
    double limit_per_s; /* of one instance */
    double headroom;    /* instances are started for so much more than the rate, as a share of it */
    int64_t min_instances;

    wy_curve *curve;
    int32_t traces[WY_MOST_CURVE_POINTS]; /* of each point of the curve's power that the stream ever runs at */
} wy_stream;

/* The period is cut into spans over which no stream changes. They are whole minutes, but for a last short one. */
typedef struct wy_serving {
    wy_stream *streams;
    size_t stream_count;
    wy_tick *edges; /* span i lasts from edges[i] to edges[i + 1] */
    size_t span_count;
} wy_serving;

/* Sets the spans, once the streams have their nodes and demand. */
bool wy_serving_set_spans(wy_serving *serving, wy_tick length, GError **error);
void wy_serving_free(wy_serving *serving);

static inline double wy_stream_instance_nodes(const wy_stream *stream)
{
    return (double)stream->instance_gpus / stream->node_gpus;
}

/* How many of the stream's instances fit on `nodes` nodes. */
static inline double wy_stream_most_instances(const wy_stream *stream, int64_t nodes)
{
    int64_t instances = nodes * stream->node_gpus / stream->instance_gpus;
    return (double)instances;
}

/* A rate that fills its instances exactly must not start another for the sake of a rounding error. */
#define WY_RATE_SLACK (1 - 1e-12)

/* How many instances run at a demand of `per_s` requests a second. */
static inline double wy_stream_instances(const wy_stream *stream, double per_s, double most_instances)
{
    double wanted = ceil(per_s * ((1 + stream->headroom) * WY_RATE_SLACK / stream->limit_per_s));
    wanted = MAX(wanted, (double)stream->min_instances);
    return MIN(wanted, most_instances);
}

/* A stream during one span. */
typedef struct {
    double incoming_per_s, served_per_s;
    double instances;
    double each_per_s; /* the rate of one instance */
    int64_t nodes;
} wy_stream_state;

wy_stream_state wy_stream_at(const wy_stream *stream, wy_tick tick);

/* Power between two points of the curve is interpolated, by letting `upper_instances` play the trace of point
 * `lower` + 1 and the others that of point `lower`. */
typedef struct {
    size_t lower;
    double upper_instances;
} wy_instance_split;

wy_instance_split wy_stream_split(const wy_stream *stream, wy_stream_state state);
