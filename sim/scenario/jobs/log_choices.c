#include "sim/scenario/jobs/log_choices.h"

#include <inttypes.h>

#include "core/random.h"
#include "sim/scenario/pools.h"
#include "sim/scenario/traces/set.h"

typedef struct {
    int32_t trace;
    int16_t pool;
    double weight, startup; /* in ticks */
} option;

/* What the jobs of one trace name and one rule draw from. */
typedef struct {
    GArray *options;
    gsl_ran_discrete_t *table;
    double node_gpus; /* in the first pool that they may take */
    double mean_startup, longest_startup;
} choice;

typedef struct {
    const wy_log_rule *stated; /* NULL in the last, which stands for no rule */
    int16_t pool;
    double node_gpus;
    bool is_met;
} rule;

struct wy_log_choices {
    wy_site *site;
    const wy_job_keys *jobs;
    const wy_log_keys *stated;
    const wy_log_kinds *kinds;
    rule *rules;
    wy_mix mix;              /* read when a job first needs it */
    GHashTable *by_name;     /* owns the choices, by the rule's number and the trace's name */
    GHashTable *tied;        /* the names that have been looked up in jobs.pools */
    const choice ***of_kind; /* for each kind, one for each of its rules; NULL until a job needs it */
};

static void free_choice(void *data)
{
    choice *self = data;
    g_array_unref(self->options);
    gsl_ran_discrete_free(self->table);
    g_free(self);
}

static double node_gpus_in(const wy_fleet *fleet, int pool)
{
    uint64_t open = wy_fleet_open_pools(fleet);
    return fleet->pools[pool != WY_ANY_POOL ? pool : open ? __builtin_ctzll(open) : 0].hardware.gpus;
}

static void add_option(const wy_log_choices *self, choice *made, int32_t trace, int16_t pool, double weight)
{
    option added = {trace, pool, weight,
                    self->stated->start_steady ? 0 : (double)wy_site_trace(self->site, trace)->loop_from};
    g_array_append_val(made->options, added);
    made->mean_startup += weight * added.startup;
    made->longest_startup = MAX(made->longest_startup, added.startup);
}

static bool add_mix(wy_log_choices *self, int16_t pool, choice *made, GError **error)
{
    if (!self->mix.count && !wy_site_read_mix(self->site, self->jobs, &self->mix, error))
        return false;
    for (size_t i = 0; i < self->mix.count; i++) {
        const wy_job *kind = &self->mix.kinds[i];
        wy_pick pick;
        if (pool != WY_ANY_POOL &&
            !wy_site_pick_traces(self->site, wy_site_trace(self->site, kind->trace)->name, pool, &pick, error))
            return false;
        add_option(self, made, kind->trace, (int16_t)(pool == WY_ANY_POOL ? kind->pool : pool), self->mix.weights[i]);
    }
    return true;
}

/* A name that `kind` gives is blamed on its line, and any other on its key. */
static bool add_named(wy_log_choices *self, const wy_log_kind *kind, const rule *met, const wy_yaml *key, choice *made,
                      GError **error)
{
    const char *name = kind->trace ? kind->trace : key->text;
    int16_t pool = met->pool;
    wy_pick pick;
    if (pool == WY_ANY_POOL && !wy_site_pool_of(self->site, self->jobs, name, &pool, error))
        return false;
    if (!wy_site_pick_traces(self->site, name, pool, &pick, error))
        return kind->trace ? wy_fail_within(error, "%s:%" PRId64 ": ", self->stated->source.file, kind->line)
                           : wy_fail_under(error, key);
    g_hash_table_add(self->tied, (char *)name);
    for (size_t i = 0; i < pick.count; i++)
        add_option(self, made, pick.traces[i], pool, 1 / (double)pick.count);
    return true;
}

static const choice *find_choice(wy_log_choices *self, const wy_log_kind *kind, int number, GError **error)
{
    g_autofree char *name = g_strdup_printf("%d %s", number, kind->trace ? kind->trace : "");
    choice *made = g_hash_table_lookup(self->by_name, name);
    if (made)
        return made;
    made = g_new(choice, 1);
    *made = (choice){g_array_new(FALSE, FALSE, sizeof(option))};
    g_hash_table_insert(self->by_name, g_steal_pointer(&name), made);

    const rule *met = &self->rules[number];
    const wy_yaml *key =
        wy_yaml_get(met->stated && met->stated->trace ? met->stated->node : self->stated->node, "trace");
    if (!(kind->trace || key ? add_named(self, kind, met, key, made, error) : add_mix(self, met->pool, made, error)))
        return NULL;
    g_autofree double *weights = g_new(double, made->options->len);
    for (guint i = 0; i < made->options->len; i++)
        weights[i] = g_array_index(made->options, option, i).weight;
    made->table = gsl_ran_discrete_preproc(made->options->len, weights);
    made->node_gpus = node_gpus_in(&self->site->fleet, g_array_index(made->options, option, 0).pool);
    return made;
}

static bool read_rule(wy_log_choices *self, int number, GError **error)
{
    const wy_log_rule *stated =
        (size_t)number < self->stated->rules.count ? wy_item(self->stated->rules, const wy_log_rule *, number) : NULL;
    const char *trace = stated && stated->trace ? stated->trace : self->stated->trace;
    rule *made = &self->rules[number];
    *made = (rule){stated};
    if (!wy_site_find_pool(self->site, stated ? wy_yaml_get(stated->node, "pool") : NULL, &made->pool, error))
        return false;
    int16_t pool = made->pool;
    if (pool == WY_ANY_POOL && !wy_site_pool_of(self->site, self->jobs, trace ? trace : "", &pool, error))
        return false;
    made->node_gpus = node_gpus_in(&self->site->fleet, pool);
    /* A mistyped name is refused even if no job comes to it. */
    return !trace || find_choice(self, &(wy_log_kind){0}, number, error);
}

static void free_choices(void *data)
{
    wy_log_choices *choices = data;
    for (size_t i = 0; i < wy_log_kinds_count(choices->kinds); i++)
        g_free(choices->of_kind[i]);
    g_free(choices->of_kind);
    g_hash_table_unref(choices->by_name);
    g_hash_table_unref(choices->tied);
    g_free(choices->rules);
    g_free(choices);
}

wy_log_choices *wy_log_choices_new(wy_site *site, const wy_job_keys *jobs, const wy_log_kinds *kinds, GError **error)
{
    const wy_log_keys *stated = jobs->log;
    wy_log_choices *self = wy_site_keep(site, g_new(wy_log_choices, 1), free_choices);
    *self = (wy_log_choices){site,
                             jobs,
                             stated,
                             kinds,
                             g_new(rule, stated->rules.count + 1),
                             .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_choice),
                             .tied = g_hash_table_new(g_str_hash, g_str_equal),
                             .of_kind = g_new0(const choice **, wy_log_kinds_count(kinds))};
    for (size_t i = 0; i < wy_log_kinds_count(kinds); i++)
        self->of_kind[i] = g_new0(const choice *, wy_log_kinds_at(kinds, i)->rules->len);
    for (int number = 0; number <= (int)stated->rules.count; number++)
        if (!read_rule(self, number, error))
            return NULL;
    return self;
}

/* A bound that is unset is NAN, and so is never passed. */
static bool has_size(const rule *tried, const wy_log_record *record)
{
    double gpus = record->size_in_gpus ? record->size : record->size * tried->node_gpus;
    double nodes = record->size_in_gpus ? record->size / tried->node_gpus : record->size;
    const wy_log_rule *stated = tried->stated;
    return !(gpus < stated->min_gpus || gpus > stated->max_gpus || nodes < stated->min_nodes ||
             nodes > stated->max_nodes);
}

/* The place among its kind's rules of the first that the record meets. */
static guint first_met(const wy_log_choices *self, const wy_log_record *record)
{
    const GArray *rules = wy_log_kinds_at(self->kinds, record->kind)->rules;
    guint place = 0;
    while (place + 1 < rules->len && !has_size(&self->rules[g_array_index(rules, int, place)], record))
        place++;
    return place;
}

static double mean_startup(const choice *chosen, double runtime)
{
    if (runtime >= chosen->longest_startup)
        return chosen->mean_startup;
    const option *options = (const option *)chosen->options->data;
    double sum = 0;
    for (guint i = 0; i < chosen->options->len; i++)
        sum += options[i].weight * MIN(runtime, options[i].startup);
    return sum;
}

bool wy_log_choices_prepare(wy_log_choices *choices, const wy_log_record *record, double *nodes, double *startup_ticks,
                            GError **error)
{
    guint place = first_met(choices, record);
    const choice *chosen = choices->of_kind[record->kind][place];
    if (!chosen) {
        const wy_log_kind *kind = wy_log_kinds_at(choices->kinds, record->kind);
        int number = g_array_index(kind->rules, int, place);
        choices->rules[number].is_met = true;
        chosen = choices->of_kind[record->kind][place] = find_choice(choices, kind, number, error);
        if (!chosen)
            return false;
    }
    *nodes = record->size / (record->size_in_gpus ? chosen->node_gpus : 1);
    *startup_ticks = mean_startup(chosen, (double)record->runtime);
    return true;
}

void wy_log_choices_warn(const wy_log_choices *choices)
{
    const wy_job_keys *jobs = choices->jobs;
    for (size_t i = 0; i < choices->stated->rules.count; i++)
        if (!choices->rules[i].is_met)
            wy_result_warn(choices->site->notes,
                           "no job comes under jobs.log.rules.%zu; check its conditions, and the rules above it", i);
    for (size_t i = 0; i < jobs->pools.count; i++) {
        const char *name = wy_item_name(jobs->pools, i);
        bool may_be_in_mix = choices->mix.count && (!jobs->mix.node || wy_yaml_get(jobs->mix.node, name));
        if (!may_be_in_mix && !g_hash_table_contains(choices->tied, name))
            wy_result_warn(choices->site->notes, "jobs.pools ties %s, but no job of the log has a trace of that name",
                           name);
    }
}

typedef struct {
    const wy_log_choices *choices;
    gsl_rng *stream;
} chooser;

static void choose(void *data, const wy_log_record *record, wy_job *job)
{
    const chooser *self = data;
    const choice *chosen = self->choices->of_kind[record->kind][first_met(self->choices, record)];
    const option *drawn = &g_array_index(chosen->options, option, gsl_ran_discrete(self->stream, chosen->table));
    job->trace = drawn->trace;
    job->pool = drawn->pool;
    job->starts_steady = self->choices->stated->start_steady;
}

static void free_chooser(void *data)
{
    gsl_rng_free(((chooser *)data)->stream);
    g_free(data);
}

wy_trace_mapping wy_log_choices_mapping(const wy_log_choices *choices)
{
    chooser *self = g_new(chooser, 1);
    *self = (chooser){choices, wy_random_new(choices->site->settings->seed, "traces of a log")};
    return (wy_trace_mapping){choose, self, free_chooser};
}
