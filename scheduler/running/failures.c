#include "scheduler/running/failures.h"

#include <gsl/gsl_cdf.h>
#include <inttypes.h>
#include <math.h>

#include "scheduler/tenant.h"

const wy_term wy_failure_terms[] = {
    {"failures.count", "failures", "Node failures",
     "Those that began within the period, whether or not a job was hit."},
    {"failures.down_share", "1", "Share under repair", "Node-time under repair / node-time in service."},
    {"failures.most_down", "nodes", "Most nodes under repair", "At any one time."},
    {"failures.by_pool.*.count", "failures", "Node failures in *", "The same for one pool that has failures."},
    {"failures.by_pool.*.down_share", "1", "Share of * under repair", "The same for one pool that has failures."},
    {"failures.by_pool.*.most_down", "nodes", "Most nodes of * under repair",
     "The same for one pool that has failures."},
    {0},
};

/* The warm-up has a stream of its own, so that it leaves the period's draws as they are. */
static void start_stream(wy_pool_failures *own, wy_tick from)
{
    g_autofree char *purpose = g_strdup_printf("%sfailures of %s", from < 0 ? "warm-up " : "", own->pool->name);
    gsl_rng_free(own->stream);
    own->stream = wy_random_new(own->seed, purpose);
    own->clock = (double)from;
    own->most_nodes = wy_stairs_most(&own->pool->nodes, from, from < 0 ? 0 : own->period->length);
}

static double next_draw(const wy_pool_failures *own)
{
    double rate = own->pool->failures->rate * (double)own->most_nodes;
    return rate > 0 ? own->clock - log(gsl_rng_uniform_pos(own->stream)) / rate : INFINITY;
}

/* Failures are drawn as if the pool's most nodes were always up, and those that meet no node that is are dropped. */
static void find_next(wy_pool_failures *own)
{
    const wy_failure_spec *spec = own->pool->failures;
    double next = !spec->outages                          ? next_draw(own)
                  : own->next_outage < spec->outage_count ? (double)spec->outages[own->next_outage].start
                                                          : INFINITY;
    if (own->clock < 0 && next >= 0) {
        start_stream(own, 0);
        next = spec->outages ? next : next_draw(own);
    }
    own->clock = next;
    own->next = next < (double)own->period->length ? (wy_tick)floor(next) : WY_NEVER;
}

static void find_earliest(wy_failures *failures)
{
    failures->next = WY_NEVER;
    for (uint64_t pools = failures->pools; pools;) {
        wy_tick next = failures->by_pool[wy_take_first(&pools)].next;
        failures->next = MIN(failures->next, next);
    }
}

void wy_failures_init(wy_failures *failures, const wy_fleet *fleet, const wy_period *period, int64_t seed)
{
    *failures = (wy_failures){0};
    for (size_t i = 0; i < fleet->pool_count; i++) {
        const wy_failure_spec *spec = fleet->pools[i].failures;
        if (!spec)
            continue;
        failures->pools |= UINT64_C(1) << i;
        failures->by_pool[i] = (wy_pool_failures){.pool = &fleet->pools[i], .period = period, .seed = seed};
        start_stream(&failures->by_pool[i], MIN(-period->warmup, spec->outage_count ? spec->outages[0].start : 0));
        find_next(&failures->by_pool[i]);
    }
    find_earliest(failures);
}

void wy_failures_clear(wy_failures *failures)
{
    for (size_t i = 0; i < WY_MOST_POOLS; i++)
        gsl_rng_free(failures->by_pool[i].stream);
}

static wy_tick draw_repair(wy_pool_failures *own)
{
    const wy_failure_spec *spec = own->pool->failures;
    if (spec->outages)
        return spec->outages[own->next_outage++].end - own->next;
    if (spec->repair_spread == 0)
        return spec->repair;
    double normal = gsl_cdf_ugaussian_Pinv(gsl_rng_uniform_pos(own->stream));
    return llround(fmin((double)spec->repair * exp(spec->repair_spread * normal), (double)WY_LONGEST));
}

bool wy_failures_take(wy_failures *failures, int pool, int64_t in_service, wy_failure *failure)
{
    wy_pool_failures *own = &failures->by_pool[pool];
    bool is_listed = own->pool->failures->outages;
    int64_t up = MAX(in_service - own->down, 0), gpus = own->pool->hardware.gpus;
    wy_tick now = own->next;
    failure->gpu = (int64_t)(gsl_rng_uniform(own->stream) * (double)((is_listed ? up : own->most_nodes) * gpus));
    failure->repair = draw_repair(own);
    find_next(own);
    find_earliest(failures);
    if (failure->gpu >= up * gpus) {
        own->without_node += is_listed;
        return false;
    }
    own->count += now >= 0;
    own->down += failure->repair > 0;
    failures->down += failure->repair > 0;
    own->down_ticks += (double)MAX(MIN(now + failure->repair, own->period->length) - MAX(now, 0), 0);
    return true;
}

/* The most are down just before one returns, or at the end. */
void wy_failures_return(wy_failures *failures, int pool, wy_tick now)
{
    wy_pool_failures *own = &failures->by_pool[pool];
    if (now > 0) {
        own->most_down = MAX(own->most_down, own->down);
        failures->most_down = MAX(failures->most_down, failures->down);
    }
    own->down--;
    failures->down--;
}

static void report(wy_result *result, const char *prefix, int64_t count, double down_nodes, const wy_stairs *nodes,
                   wy_tick length, int64_t most_down)
{
    wy_result_set_count(result, count, "%s.count", prefix);
    wy_result_set_or(result, down_nodes / wy_stairs_mean(nodes, 0, length), "the pool has no nodes in service",
                     "%s.down_share", prefix);
    wy_result_set_count(result, most_down, "%s.most_down", prefix);
}

void wy_failures_report(const wy_failures *failures, const wy_fleet *fleet, const wy_period *period, wy_result *result)
{
    if (!failures->pools)
        return;
    wy_result_declare(result, wy_failure_terms);
    int64_t count = 0;
    double down_ticks = 0, length = (double)period->length;
    for (size_t i = 0; i < fleet->pool_count; i++) {
        count += failures->by_pool[i].count;
        down_ticks += failures->by_pool[i].down_ticks;
    }
    g_auto(wy_stairs) nodes = wy_fleet_size(fleet, false);
    report(result, "failures", count, down_ticks / length, &nodes, period->length,
           MAX(failures->most_down, failures->down));
    for (uint64_t pools = failures->pools; pools;) {
        const wy_pool_failures *own = &failures->by_pool[wy_take_first(&pools)];
        g_autofree char *prefix = g_strconcat("failures.by_pool.", own->pool->name, NULL);
        report(result, prefix, own->count, own->down_ticks / length, &own->pool->nodes, period->length,
               MAX(own->most_down, own->down));
        if (own->without_node)
            wy_result_warn(result,
                           "%" PRId64 " listed failures of pool %s came when none of its nodes was up, and are left "
                           "out; give the pool the nodes of the fleet that the file is from",
                           own->without_node, own->pool->name);
    }
}
