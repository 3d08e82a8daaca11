#include "scheduler/serving/instances.h"

#include "core/random.h"

struct wy_instances {
    wy_placement_source source;
    const wy_serving *serving;
    size_t next_span;
    gsl_rng *phases;      /* NULL to place instances together */
    gsl_rng *last_phases; /* for a last span of under a minute, whose mean depends on them at any resolution */
};

/* The instances of one stream in one span, while they are being placed. */
typedef struct {
    const wy_stream *stream;
    wy_tick from, to;
    wy_instance_split left;
    wy_placements *placements;
} span_instances;

static bool place_at_point(const span_instances *span, size_t point, double instances, int32_t phase)
{
    const wy_stream *stream = span->stream;
    return instances <= 0 ||
           wy_placements_add(span->placements,
                             (wy_placement){span->from, span->to, instances * wy_stream_instance_nodes(stream), phase,
                                            (uint16_t)stream->traces[point], stream->pool, .scale = 1});
}

/* The upper point takes its instances first, so at most one is split between the two. */
static bool place_instances(span_instances *span, double instances, int32_t phase)
{
    double upper = MIN(instances, span->left.upper_instances);
    span->left.upper_instances -= upper;
    return place_at_point(span, span->left.lower + 1, upper, phase) &&
           place_at_point(span, span->left.lower, instances - upper, phase);
}

static bool place_out_of_phase(span_instances *span, double instances, const gsl_rng *phases)
{
    bool is_placed = true;
    if (instances <= WY_MINUTE) {
        for (int i = 0; is_placed && i < (int)instances; i++)
            is_placed = place_instances(span, 1, (int32_t)gsl_rng_uniform_int(phases, WY_MINUTE));
        return is_placed;
    }
    /* With more instances than phases, it is quicker to draw how many take each. */
    unsigned left = (unsigned)instances;
    for (int32_t phase = 0; is_placed && phase < WY_MINUTE; phase++) {
        unsigned count = gsl_ran_binomial(phases, 1.0 / (double)(WY_MINUTE - phase), left);
        left -= count;
        is_placed = place_instances(span, count, phase);
    }
    return is_placed;
}

static bool advance(wy_placement_source *source, wy_tick until, wy_placements *placements, GError **error)
{
    wy_instances *self = (wy_instances *)source;
    const wy_serving *serving = self->serving;
    for (; self->next_span < serving->span_count && serving->edges[self->next_span] < until; self->next_span++) {
        wy_tick from = serving->edges[self->next_span], to = serving->edges[self->next_span + 1];
        const gsl_rng *phases = to - from < WY_MINUTE ? self->last_phases : self->phases;
        for (const wy_stream *stream = serving->streams; stream < serving->streams + serving->stream_count; stream++) {
            wy_stream_state state = wy_stream_at(stream, from);
            span_instances span = {stream, from, to, wy_stream_split(stream, state), placements};
            if (!(phases ? place_out_of_phase(&span, state.instances, phases)
                         : place_instances(&span, state.instances, 0)))
                return wy_fail_system(error, "not enough memory for the instances of %s", stream->name);
        }
    }
    return true;
}

wy_instances *wy_instances_new(const wy_serving *serving, bool has_phases, int64_t seed)
{
    wy_instances *self = g_new(wy_instances, 1);
    *self = (wy_instances){{advance},
                           serving,
                           .phases = has_phases ? wy_random_new(seed, "phases") : NULL,
                           .last_phases = wy_random_new(seed, "last phases")};
    return self;
}

void wy_instances_free(wy_instances *instances)
{
    if (!instances)
        return;
    gsl_rng_free(instances->phases);
    gsl_rng_free(instances->last_phases);
    g_free(instances);
}

wy_placement_source *wy_instances_placements(wy_instances *instances)
{
    return &instances->source;
}
