/* The demand of the streams: week x season at some scale, or each one's log. */
#include "core/series.h"
#include "scheduler/serving/scale.h"
#include "sim/scenario/serving/parts.h"
#include "workloads/requests/rates.h"

/* Counts stay exact in a double. */
#define MOST_REQUESTS 1e15
/* A utilization that whole instances miss by less draws no warning. */
#define NOTABLE_MISS 0.005

static double mean_of(const double *minutes, wy_tick length)
{
    return wy_series_integral(minutes, WY_MINUTE, 0, length) / (double)length;
}

/* Sets the scale of each chosen stream to its share. */
static bool read_shares(const wy_site *site, uint64_t chosen, GError **error)
{
    const wy_stream_keys *lacking = NULL;
    bool is_stated = false;
    double sum = 0;
    for (size_t i = 0; i < site->serving->stream_count; i++) {
        const wy_stream_keys *stated = wy_stream_keys_at(site, i);
        if (!(chosen >> i & 1))
            continue;
        lacking = isnan(stated->share) ? stated : lacking;
        is_stated = is_stated || !isnan(stated->share);
        sum += site->serving->streams[i].scale = isnan(stated->share) ? 1 : stated->share;
    }
    if (lacking && is_stated)
        return wy_fail_at(error, lacking->node, "stream %s has no share, as others do; give it one, or a log",
                          lacking->node->key);
    if (sum == 0)
        return wy_fail_at(error, site->settings->serving->streams.node,
                          "no stream has a share above zero; give one a share of the demand");
    for (size_t i = 0; i < site->serving->stream_count; i++)
        if (chosen >> i & 1)
            site->serving->streams[i].scale /= sum;
    return true;
}

/* Gives the chosen streams their shares of `rate_per_s`, or of one request a second. */
static bool generate(wy_site *site, uint64_t chosen, GError **error)
{
    const wy_serving_keys *stated = site->settings->serving;
    if (isnan(stated->utilization) && isnan(stated->rate_per_s))
        return wy_fail_at(error, stated->node,
                          "serving does not say how many requests there are; set utilization or rate_per_s, or give "
                          "every stream a log");
    wy_shape shape;
    if (!read_shares(site, chosen, error) ||
        !wy_site_read_shape(site, "serving", stated->week, stated->season, &shape, error))
        return false;
    double *rates = wy_site_keep(site, wy_rates_of_shape(&shape, &site->period, error), g_free);
    if (!rates)
        return false;
    if (stated->burstiness)
        wy_rates_add_bursts(rates, (size_t)wy_steps(site->period.length, WY_MINUTE), stated->burst_size,
                            stated->burst_memory, site->settings->seed);
    double mean = mean_of(rates, site->period.length);
    if (mean < 1e-12)
        return wy_fail_at(error, stated->node,
                          "week x season is zero throughout the period; give some hour of it a weight");
    for (size_t i = 0; i < site->serving->stream_count; i++)
        if (chosen >> i & 1) {
            site->serving->streams[i].demand = rates;
            site->serving->streams[i].scale *= (isnan(stated->rate_per_s) ? 1 : stated->rate_per_s) / mean;
        }
    return true;
}

/* Under `utilization`, a stream's demand rises and falls with its nodes, as that of jobs does with the fleet. */
static bool follow_nodes(wy_site *site, uint64_t chosen, GError **error)
{
    wy_tick length = site->period.length;
    size_t minutes = (size_t)wy_steps(length, WY_MINUTE);
    for (size_t i = 0; i < site->serving->stream_count; i++) {
        wy_stream *stream = &site->serving->streams[i];
        const wy_stair *stair = &stream->nodes.stairs[wy_stairs_find(&stream->nodes, 0)];
        double most = (double)wy_stairs_most(&stream->nodes, 0, length);
        if (!(chosen >> i & 1) || stair[1].from >= length)
            continue;
        double *rates = wy_site_keep(site, wy_series_new(minutes, error), g_free);
        if (!rates)
            return false;
        for (size_t minute = 0; minute < minutes; minute++) {
            while (stair[1].from <= (wy_tick)minute * WY_MINUTE)
                stair++;
            rates[minute] = stream->demand[minute] * ((double)stair->amount / MAX(most, 1));
        }
        stream->demand = rates;
    }
    return true;
}

static bool meet_utilization(const wy_site *site, uint64_t chosen, GError **error)
{
    const wy_serving_keys *stated = site->settings->serving;
    double reached = wy_serving_scale(site->serving, chosen, stated->utilization);
    if (reached > stated->utilization + 1e-9)
        return wy_fail_at(error, wy_keys_place(stated->node, "utilization"),
                          "the streams use %.4g of their nodes at the least demand, with one instance each or their "
                          "min_instances; set a utilization above that, or rate_per_s",
                          reached);
    if (reached < stated->utilization - NOTABLE_MISS)
        wy_result_mention(
            site->notes,
            "serving.utilization is %g, but with whole instances and this demand the nearest below it is %.4g",
            stated->utilization, reached);
    return true;
}

static bool check_total(const wy_site *site, GError **error)
{
    double requests = 0;
    for (size_t i = 0; i < site->serving->stream_count; i++) {
        const wy_stream *stream = &site->serving->streams[i];
        requests += stream->scale * mean_of(stream->demand, site->period.length) * wy_seconds(site->period.length);
    }
    return requests <= MOST_REQUESTS ||
           wy_fail_at(error, site->settings->serving->node,
                      "that is %.3g requests, and the limit is %g; lower the demand or shorten the period", requests,
                      MOST_REQUESTS);
}

bool wy_site_read_requests(wy_site *site, GError **error)
{
    const wy_serving_keys *stated = site->settings->serving;
    uint64_t generated = 0;
    for (size_t i = 0; i < site->serving->stream_count; i++) {
        if (!wy_stream_keys_at(site, i)->log)
            generated |= UINT64_C(1) << i;
        else if (!wy_site_read_request_log(site, i, error))
            return false;
    }
    if (!generated && (stated->burstiness || !isnan(stated->utilization) || !isnan(stated->rate_per_s)))
        wy_result_warn(site->notes, "every stream has a log, so serving.utilization, rate_per_s and burstiness have no "
                                    "effect; each log has its own scale");
    if ((generated && !generate(site, generated, error)) ||
        (!isnan(stated->utilization) && !follow_nodes(site, generated, error)) ||
        !wy_serving_set_spans(site->serving, site->period.length, error))
        return false;
    return (!generated || isnan(stated->utilization) || meet_utilization(site, generated, error)) &&
           check_total(site, error);
}
