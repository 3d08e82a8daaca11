#include "scheduler/serving/serving.h"

#include "core/buffer.h"

/* Instances take new phases in each span, so even a steady load meets many alignments of them. */
enum { LONGEST_SPAN_MINUTES = 15 };

static wy_tick span_end(const wy_serving *serving, wy_tick from, wy_tick length)
{
    int64_t first = from / WY_MINUTE, end = MIN(first + LONGEST_SPAN_MINUTES, length / WY_MINUTE);
    if (first == end)
        return length;
    for (const wy_stream *stream = serving->streams; stream < serving->streams + serving->stream_count; stream++) {
        int64_t minute = first + 1;
        while (minute < end && stream->demand[minute] == stream->demand[first])
            minute++;
        end = MIN(minute, stream->nodes.stairs[wy_stairs_find(&stream->nodes, from) + 1].from / WY_MINUTE);
    }
    return end * WY_MINUTE;
}

bool wy_serving_set_spans(wy_serving *serving, wy_tick length, GError **error)
{
    size_t capacity = 0;
    for (wy_tick at = 0;; at = span_end(serving, at, length), serving->span_count++) {
        if (!wy_reserve(&serving->edges, &capacity, serving->span_count + 1))
            return wy_fail_system(error, "not enough memory for the demand; shorten the period");
        serving->edges[serving->span_count] = at;
        if (at == length)
            return true;
    }
}

void wy_serving_free(wy_serving *serving)
{
    if (!serving)
        return;
    for (size_t i = 0; i < serving->stream_count; i++) {
        wy_stairs_clear(&serving->streams[i].nodes);
        wy_curve_free(serving->streams[i].curve);
    }
    g_free(serving->streams);
    g_free(serving->edges);
    g_free(serving);
}

wy_stream_state wy_stream_at(const wy_stream *stream, wy_tick tick)
{
    double per_s = stream->scale * stream->demand[tick / WY_MINUTE];
    int64_t nodes = stream->nodes.stairs[wy_stairs_find(&stream->nodes, tick)].amount;
    double instances = wy_stream_instances(stream, per_s, wy_stream_most_instances(stream, nodes));
    double most_per_s = instances * stream->limit_per_s;
    if (per_s * WY_RATE_SLACK > most_per_s)
        return (wy_stream_state){per_s, most_per_s, instances, stream->limit_per_s, nodes};
    double each_per_s = instances > 0 ? MIN(per_s / instances, stream->limit_per_s) : 0;
    return (wy_stream_state){per_s, per_s, instances, each_per_s, nodes};
}

wy_instance_split wy_stream_split(const wy_stream *stream, wy_stream_state state)
{
    /* Few enough bits that sums of weight x sample are exact for a site of a megawatt, in whatever order. */
    const double grain = 1 << 20;
    wy_curve_position at = wy_line_find(&stream->curve->lines[WY_MEAN_W], state.each_per_s);
    return (wy_instance_split){at.point, rint(state.instances * at.beyond * grain) / grain};
}
