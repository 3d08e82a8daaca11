#include "scheduler/serving/figures.h"

#include "scheduler/serving/tally.h"

/* A figure of all streams together, and of each. */
#define BOTH(name, unit, label, help) \
    {"serving." name, unit, label, help}, \
    { \
        "serving.by_stream.*." name, unit, label ", *", "The same for one stream." \
    }

const wy_term wy_serving_terms[] = {
    BOTH("incoming_per_s", "1/s", "Requests incoming", "The mean rate at which requests arrive."),
    BOTH("served_per_s", "1/s", "Requests served", "The mean rate at which they are served."),
    BOTH("unserved_per_s", "1/s", "Requests unserved", "The mean rate beyond what the instances' limits allow."),
    BOTH("peak_incoming_per_s", "1/s", "Peak of requests", "The highest rate of any minute."),
    BOTH("requests.incoming", "requests", "Incoming", "Requests over the period: served + unserved."),
    BOTH("requests.served", "requests", "Served", "Those that were served."),
    BOTH("requests.unserved", "requests", "Unserved", "Those that were not. They are dropped, and never retried."),
    BOTH("unserved_share", "1", "Share unserved", "Unserved / incoming requests."),
    BOTH("saturated_hours", "h", "Hours saturated", "Time during which some requests went unserved."),
    BOTH("latency_s", "s", "Latency", "The curve's mean time to a whole answer, averaged over the requests served."),
    BOTH("p90_latency_s", "s", "90th percentile latency",
         "The curve's 90th percentile of that time, averaged likewise."),
    BOTH("max_latency_s", "s", "Latency at worst", "The curve's mean time in the slowest minute."),
    BOTH("first_token_s", "s", "Time to first token", "The curve's mean, averaged over the requests served."),
    BOTH("instances.mean", "instances", "Instances in use", "The mean over the period."),
    BOTH("instances.max", "instances", "Most instances in use", "In any minute."),
    BOTH("utilization", "1", "Utilization of serving", "Node-time in use / node-time that the streams have."),
    BOTH("tokens", "tokens", "Output tokens", "The curve's output tokens a second, over all instances and minutes."),
    BOTH("energy_mwh", "MWh", "Energy of serving", "The energy of the streams' nodes, in use or idle."),
    BOTH("peak_kw", "kW", "Peak of serving", "Their highest one-minute mean."),
    BOTH("wh_per_request", "Wh", "Energy a request", "That energy / requests served."),
    BOTH("busy_wh_per_request", "Wh", "Energy a request, without idle nodes", "Counts only the nodes in use."),
    BOTH("j_per_token", "J", "Energy a token", "That energy / output tokens."),
    BOTH("busy_j_per_token", "J", "Energy a token, without idle nodes", "Counts only the nodes in use."),
    {"serving.by_stream.*.limit_per_s", "1/s", "Limit of *", "The most requests that one instance is given."},
    {"serving.by_stream.*.most_completed_per_s", "1/s", "Measured throughput of *",
     "The most requests that one instance completed at any rate of its curve. A higher limit overstates what is "
     "served."},
    {"duty_factor.by_stream.*.gpu", "1", "GPU duty factor of *", "duty_factor.gpu of one stream."},
    {"duty_factor.by_stream.*.node", "1", "Node duty factor of *", "duty_factor.node of one stream."},
    {"serving.others_peak_kw", "kW", "Peak of all but serving",
     "On a site with jobs: the highest one-minute mean of the IT power less that of the streams' nodes."},
    {"it.coincidence_factor", "1", "Coincidence factor",
     "On a site with jobs and serving: it.peak_kw / (serving.peak_kw + serving.others_peak_kw)."},
    {"serving_curves", "", "Curves of the streams", "Curve: one instance at each rate for which its power is given."},
    {"serving_curves.stream", "", "Stream", "Its name."},
    {"serving_curves.rate_per_s", "1/s", "Rate", "Requests a second."},
    {"serving_curves.mean_w", "W", "Power", "The mean, at the curve's own boundary."},
    {"serving_curves.j_per_token", "J", "Energy a token", "That power / output tokens a second."},
    {"serving_curves.latency_s", "s", "Latency", "The mean time to a whole answer."},
    {0},
};

typedef struct {
    wy_result *result;
    const char *prefix;
    bool has_served;
} scope;

static void set(const scope *of, const char *name, double value)
{
    wy_result_set(of->result, value, "%s.%s", of->prefix, name);
}

/* A figure that takes served requests, and the curves' `quantity` if it names one. */
static void set_served(const scope *of, const char *name, double value, const char *quantity)
{
    g_autofree char *reason =
        of->has_served ? g_strdup_printf("a stream's curve has no %s", quantity) : g_strdup("no request was served");
    wy_result_set_or(of->result, of->has_served ? value : NAN, reason, "%s.%s", of->prefix, name);
}

static void report_requests(const scope *of, const wy_tally *tally, double seconds, int64_t incoming, int64_t unserved)
{
    set(of, "incoming_per_s", tally->incoming / seconds);
    set(of, "served_per_s", (tally->incoming - tally->unserved) / seconds);
    set(of, "unserved_per_s", tally->unserved / seconds);
    set(of, "peak_incoming_per_s", tally->most_incoming_per_s);
    wy_result_set_count(of->result, incoming, "%s.requests.incoming", of->prefix);
    wy_result_set_count(of->result, incoming - unserved, "%s.requests.served", of->prefix);
    wy_result_set_count(of->result, unserved, "%s.requests.unserved", of->prefix);
    wy_result_set_or(of->result, tally->unserved / tally->incoming, "no request came", "%s.unserved_share", of->prefix);
    set(of, "saturated_hours", wy_hours(tally->saturated_ticks));
}

/* The counts are given, so that those of the streams add up to the total after rounding. */
static void report_tally(wy_result *result, const char *prefix, const wy_tally *tally, wy_tick length, int64_t incoming,
                         int64_t unserved)
{
    double served = tally->incoming - tally->unserved;
    scope of = {result, prefix, served > 0};
    report_requests(&of, tally, wy_seconds(length), incoming, unserved);
    set_served(&of, "latency_s", tally->latency_s / served, "latency_s");
    set_served(&of, "p90_latency_s", tally->p90_latency_s / served, "p90_latency_s");
    set_served(&of, "max_latency_s", isnan(tally->latency_s) ? NAN : tally->most_latency_s, "latency_s");
    set_served(&of, "first_token_s", tally->first_token_s / served, "first_token_s");
    set(&of, "instances.mean", tally->instance_ticks / (double)length);
    wy_result_set_count(result, (int64_t)tally->most_instances, "%s.instances.max", prefix);
    set(&of, "utilization", tally->busy_node_ticks / tally->node_ticks);

    double busy_j = tally->busy_w_ticks / WY_SECOND, all_j = busy_j + tally->idle_w_ticks / WY_SECOND;
    set_served(&of, "tokens", tally->tokens, "tokens_per_s");
    set(&of, "energy_mwh", all_j / 3.6e9);
    set(&of, "peak_kw", tally->most_w / 1000);
    set_served(&of, "wh_per_request", all_j / 3600 / served, "mean_w");
    set_served(&of, "busy_wh_per_request", busy_j / 3600 / served, "mean_w");
    set_served(&of, "j_per_token", all_j / tally->tokens, "tokens_per_s");
    set_served(&of, "busy_j_per_token", busy_j / tally->tokens, "tokens_per_s");
}

static void report_stream(const wy_stream *stream, const wy_tally *tally, wy_tick length, wy_result *result)
{
    g_autofree char *prefix = g_strconcat("serving.by_stream.", stream->name, NULL);
    report_tally(result, prefix, tally, length, llround(tally->incoming), llround(tally->unserved));
    wy_result_set(result, stream->limit_per_s, "%s.limit_per_s", prefix);
    wy_result_set_or(result, wy_line_most(&stream->curve->lines[WY_COMPLETED_PER_S]),
                     "its curve has no completed_per_s", "%s.most_completed_per_s", prefix);
    const char *reason = tally->instance_ticks > 0 ? "its curve does not record the GPUs' power" : "no instance ran";
    wy_result_set_or(result, tally->gpu_w_ticks / tally->tdp_w_ticks, reason, "duty_factor.by_stream.%s.gpu",
                     stream->name);
    wy_result_set_or(result, tally->busy_w_ticks / tally->rated_w_ticks, reason, "duty_factor.by_stream.%s.node",
                     stream->name);
}

static void add_curve(wy_frame *frame, const wy_stream *stream)
{
    const wy_line *power = &stream->curve->lines[WY_MEAN_W];
    for (size_t i = 0; i < power->count; i++) {
        double rate = power->rates[i], tokens_per_s = wy_curve_tokens_per_s(stream->curve, rate);
        wy_frame_put_text(frame, "stream", stream->name);
        wy_frame_put(frame, "rate_per_s", rate);
        wy_frame_put(frame, "mean_w", power->values[i]);
        wy_frame_put(frame, "j_per_token", tokens_per_s > 0 ? power->values[i] / tokens_per_s : NAN);
        wy_frame_put(frame, "latency_s", wy_line_at(&stream->curve->lines[WY_LATENCY_S], rate));
    }
}

void wy_report_serving(const wy_serving *serving, const wy_fleet *fleet, const double *it_kw, double it_peak_kw,
                       wy_result *result)
{
    wy_tally streams[WY_MOST_STREAMS] = {0}, all = {0};
    double others_peak_kw = 0;
    wy_serving_tally(serving, fleet, it_kw, streams, &all, &others_peak_kw);
    int64_t incoming = 0, unserved = 0;
    for (size_t i = 0; i < serving->stream_count; i++) {
        incoming += llround(streams[i].incoming);
        unserved += llround(streams[i].unserved);
    }

    wy_tick length = serving->edges[serving->span_count];
    wy_result_declare(result, wy_serving_terms);
    report_tally(result, "serving", &all, length, incoming, unserved);
    if (it_kw) {
        wy_result_set(result, others_peak_kw, "serving.others_peak_kw");
        wy_result_set_or(result, it_peak_kw / (all.most_w / 1000 + others_peak_kw), "the load is zero",
                         "it.coincidence_factor");
    }
    wy_frame *curves = wy_result_add_frame(result, "serving_curves", true);
    for (size_t i = 0; i < serving->stream_count; i++) {
        report_stream(&serving->streams[i], &streams[i], length, result);
        add_curve(curves, &serving->streams[i]);
    }
}
