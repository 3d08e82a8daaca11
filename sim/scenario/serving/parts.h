/* The keys of `serving`, and the steps that turn them into streams. Private to this folder. */
#pragma once

#include "sim/scenario/shapes.h"

typedef struct wy_serving_keys {
    const wy_yaml *node;
    double utilization, rate_per_s;
    const wy_shape_keys *week, *season;
    bool burstiness;
    double burst_size;
    wy_tick burst_memory;
    wy_items streams;
} wy_serving_keys;

typedef struct {
    const wy_yaml *node;
    const char *pool;
    int64_t nodes;
    double node_share, share;
    const struct wy_request_log_keys *log;
    const struct wy_curve_keys *curve;
    double limit_per_s;
    wy_tick latency_target;
    int latency_of;
    int64_t min_instances;
    double headroom;
} wy_stream_keys;

extern const wy_section wy_curve_section, wy_request_log_section;

static inline const wy_stream_keys *wy_stream_keys_at(const wy_site *site, size_t index)
{
    return wy_item(site->settings->serving->streams, const wy_stream_keys *, index);
}

/* Gives every stream its pool and its nodes, and closes those pools to jobs. */
bool wy_site_share_nodes(wy_site *site, GError **error);

/* Sets the curve of a stream that has its pool, and the size of its instances. */
bool wy_site_read_curve(wy_site *site, size_t index, GError **error);

/* Sets the demand and scale of every stream, and cuts the period into the spans in which none changes. */
bool wy_site_read_requests(wy_site *site, GError **error);

/* Sets the demand and scale of a stream that has a log. */
bool wy_site_read_request_log(wy_site *site, size_t index, GError **error);

/* Adds to the site a trace of one instance for each point of the stream's curve that it ever runs at. */
bool wy_site_add_instance_traces(wy_site *site, size_t index, GError **error);

/* The trace of one instance at a point of the stream's curve. The caller frees it. */
wy_trace *wy_site_instance_trace(wy_site *site, size_t index, size_t point, GError **error);
