#include "sim/scenario/failure_keys.h"

#include <math.h>

#include "scheduler/running/failures.h"

typedef struct {
    const wy_yaml *node;
    wy_tick median, mean;
} repair_keys;

struct wy_failure_keys {
    const wy_yaml *node;
    double per_1000_node_days;
    const repair_keys *repair;
    wy_file_keys source;
};

static const wy_section repair_section = {
    sizeof(repair_keys),
    (const wy_key[]){
        {WY_KEY(repair_keys, median, DURATION), "Half of the repairs take less. Without `mean`, each takes just this.",
         .required = true},
        {WY_KEY(repair_keys, mean, DURATION),
         "With this, repairs are lognormal. One fleet had a median of 20.4 h and a mean of 132.8 h."},
        {0},
    },
    .shorthand = "median"};

const wy_section wy_failure_section = {
    sizeof(wy_failure_keys),
    (const wy_key[]){
        {WY_KEY(wy_failure_keys, per_1000_node_days, NUMBER),
         "Nodes that are up fail at random at this rate. Four large clusters had 2.3 to 6.5.", .max = 1e9,
         .alternative = 1},
        {WY_KEY(wy_failure_keys, repair, SECTION),
         "How long a node that fails at that rate is then down; by default, no time.", .section = &repair_section},
        {WY_OWN_FILE_KEY(wy_failure_keys, source),
         "A table with the `start` and `end` of one node's failure in each row, as dates or as times from the period's "
         "start; or a JSON array of fault_start and fault_end events.",
         .alternative = 1, .drops = (const char *const[]){"repair", NULL}},
        {WY_INCLUDE_FILE_KEYS(wy_failure_keys, source, "time_unit", "timezone", "date_order")},
        {0},
    }};

static bool read_rate(const wy_site *site, const wy_failure_keys *stated, const char *name, wy_failure_spec *spec,
                      GError **error)
{
    for (size_t i = 0; i < wy_yaml_count(stated->node); i++) {
        const wy_yaml *key = wy_yaml_at(stated->node, i);
        if (!g_str_equal(key->key, "per_1000_node_days") && !g_str_equal(key->key, "repair"))
            return wy_fail_at(error, key, "%s.%s is for a file of failures; remove it, or set file", name, key->key);
    }
    const repair_keys *repair = stated->repair;
    *spec = (wy_failure_spec){stated->per_1000_node_days / 1000 / WY_DAY, repair ? repair->median : 0};
    if (!repair)
        wy_result_warn(site->notes, "%s has no repair, so a node that fails is back at once", name);
    if (!repair || repair->mean == WY_UNSET || repair->mean == repair->median)
        return true;
    if (repair->mean < repair->median || !repair->median)
        return wy_fail_at(error, wy_keys_place(repair->node, "mean"),
                          "repairs with a long tail have a mean above their median, and a median above zero; swap the "
                          "two, or leave the mean out");
    spec->repair_spread = sqrt(2 * log((double)repair->mean / (double)repair->median));
    return true;
}

static bool read_file(const wy_site *site, const wy_failure_keys *stated, const char *name, const wy_pool *pool,
                      wy_failure_spec *spec, GError **error)
{
    if (stated->repair)
        return wy_fail_at(error, stated->repair->node, "the file says when each node is back; remove %s.repair", name);
    g_autofree char *lead = g_strconcat(name, ".", NULL);
    wy_file_keys keys = wy_file_keys_within(stated->source, lead, site->zone);
    GArray *outages = wy_site_keep(site, wy_outages_read(&keys, &site->period, name, site->notes, error),
                                   (GDestroyNotify)g_array_unref);
    if (!outages)
        return false;
    double node_ticks = wy_stairs_mean(&pool->nodes, 0, site->period.length) * (double)site->period.length;
    *spec = (wy_failure_spec){outages->len / MAX(node_ticks, 1),
                              .outages = outages->len ? (const wy_outage *)outages->data : NULL,
                              .outage_count = outages->len};
    return true;
}

bool wy_site_read_failures(const wy_site *site, const wy_failure_keys *stated, wy_pool *pool, GError **error)
{
    if (!stated)
        return true;
    g_autofree char *name = g_strdup_printf("fleet.%s.failures", pool->name);
    if (!stated->source.file && isnan(stated->per_1000_node_days))
        return wy_fail_at(error, stated->node, "%s does not say when nodes fail; set per_1000_node_days or file", name);
    wy_failure_spec *spec = wy_site_keep(site, g_new(wy_failure_spec, 1), g_free);
    pool->failures = spec;
    return stated->source.file ? read_file(site, stated, name, pool, spec, error)
                               : read_rate(site, stated, name, spec, error);
}

bool wy_site_check_failures(const wy_site *site, GError **error)
{
    const wy_period *period = &site->period;
    double count = 0;
    for (size_t i = 0; i < site->fleet.pool_count; i++) {
        const wy_pool *pool = &site->fleet.pools[i];
        const wy_yaml *place = wy_yaml_get(wy_yaml_at(site->settings->fleet.node, i), "failures");
        if (!pool->failures)
            continue;
        if (pool->is_closed)
            return wy_fail_at(error, place,
                              "pool %s serves requests, and failures are modeled only for jobs; remove them",
                              pool->name);
        if (site->scheduler.policy == &wy_as_run)
            return wy_fail_at(error, place,
                              "an as-run log already holds its failures; remove fleet.%s.failures, or let "
                              "the log's jobs be scheduled again by leaving out its `replay`",
                              pool->name);
        count += pool->failures->outages
                     ? (double)pool->failures->outage_count
                     : pool->failures->rate * (double)wy_stairs_most(&pool->nodes, -period->warmup, period->length) *
                           (double)(period->warmup + period->length);
        if (count > WY_MOST_FAILURES)
            return wy_fail_at(error, place,
                              "that makes %.3g failures, and the limit is %.0e; lower the rate, or shorten the period",
                              count, WY_MOST_FAILURES);
    }
    return true;
}
