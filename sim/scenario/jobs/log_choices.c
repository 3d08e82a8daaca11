#include "sim/scenario/jobs/log_choices.h"

#include "core/random.h"
#include "sim/scenario/jobs/log_sizes.h"

typedef struct {
    const wy_log_rule *stated;  /* NULL in the last, which stands for no rule */
    const wy_hardware *node[2]; /* by which its sizes convert, for jobs that want GPUs and that want cores */
    bool is_met, draws_busy_w;
} rule;

/* The options of the jobs of one kind and rule, by whether they want cores and whether they are measured. Each is NULL
 * until a job needs it. */
typedef const wy_log_options *variants[2][2];

struct wy_log_choices {
    wy_log_catalog catalog;
    const wy_log_keys *stated;
    const wy_job_log *log;
    const wy_log_kinds *kinds;
    rule *rules;
    GHashTable *by_name; /* all the options, which kinds share, by their group in words */
    variants **of_kind;  /* for each kind, one for each of its rules */
};

static bool read_rule(wy_log_choices *self, size_t number, GError **error)
{
    wy_log_group group = {&(wy_log_kind){0}};
    if (number < self->stated->rules.count)
        group.rule = wy_item(self->stated->rules, const wy_log_rule *, number);
    rule *made = &self->rules[number];
    *made = (rule){group.rule};
    for (int wants_cores = 1; wants_cores >= 0; wants_cores--) {
        int16_t pool;
        group.wants_cores = wants_cores;
        if (!wy_log_group_pool(&self->catalog, &group, &pool, error))
            return false;
        made->node[wants_cores] = wy_log_node_for(&self->catalog.site->fleet, pool);
    }
    /* A mistyped name is refused even if no job comes to it. */
    return !(group.rule ? group.rule->trace : self->stated->trace) || wy_log_options_new(&self->catalog, &group, error);
}

static void free_choices(void *data)
{
    wy_log_choices *choices = data;
    for (size_t i = 0; i < wy_log_kinds_count(choices->kinds); i++)
        g_free(choices->of_kind[i]);
    g_free(choices->of_kind);
    g_hash_table_unref(choices->catalog.tied);
    g_hash_table_unref(choices->by_name);
    g_free(choices->rules);
    g_free(choices);
}

wy_log_choices *wy_log_choices_new(wy_site *site, const wy_job_keys *jobs, const wy_job_log *log,
                                   const wy_log_kinds *kinds, GError **error)
{
    const wy_log_keys *stated = jobs->log;
    wy_log_choices *self = wy_site_keep(site, g_new(wy_log_choices, 1), free_choices);
    *self = (wy_log_choices){{site, jobs, wy_log_power_new(site), .tied = g_hash_table_new(g_str_hash, g_str_equal)},
                             stated,
                             log,
                             kinds,
                             g_new(rule, stated->rules.count + 1),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_new0(variants *, wy_log_kinds_count(kinds))};
    for (size_t i = 0; i < wy_log_kinds_count(kinds); i++)
        self->of_kind[i] = g_new0(variants, wy_log_kinds_at(kinds, i)->rules->len);
    for (size_t number = 0; number <= stated->rules.count; number++)
        if (!read_rule(self, number, error))
            return NULL;
    return self;
}

/* A bound that is unset is NAN, and so is never passed. */
static bool has_size(const wy_log_choices *self, const rule *tried, const wy_log_record *record, bool wants_cores)
{
    const wy_hardware *node = tried->node[wants_cores];
    wy_job job;
    wy_log_size_job(self->stated, record, node, &job);
    double nodes = wy_log_job_nodes(&job, node);
    double gpus = record->size_in_gpus ? record->size
                  : node->counts_cores ? 0
                                       : job.size * (job.size_in_gpus ? 1 : node->gpus);
    const wy_log_rule *stated = tried->stated;
    return !(gpus < stated->min_gpus || gpus > stated->max_gpus || nodes < stated->min_nodes ||
             nodes > stated->max_nodes);
}

/* Returns where the record's options are kept. Sets its group, and the first rule that it meets. */
static const wy_log_options **find_options(const wy_log_choices *self, const wy_log_record *record, wy_log_group *group,
                                           rule **met)
{
    group->kind = wy_log_kinds_at(self->kinds, record->kind);
    group->wants_cores = wy_log_wants_cores(self->stated, self->log, record, self->catalog.jobs->pool);
    group->is_measured = wy_log_is_measured(wy_job_log_reading(self->log, record));
    const GArray *rules = group->kind->rules;
    guint place = 0;
    while (place + 1 < rules->len &&
           !has_size(self, &self->rules[g_array_index(rules, int, place)], record, group->wants_cores))
        place++;
    *met = &self->rules[g_array_index(rules, int, place)];
    group->rule = (*met)->stated;
    return &self->of_kind[record->kind][place][group->wants_cores][group->is_measured];
}

const wy_log_options *wy_log_choices_prepare(wy_log_choices *choices, const wy_log_record *record, GError **error)
{
    wy_log_group group;
    rule *met;
    const wy_log_options **options = find_options(choices, record, &group, &met);
    if (*options)
        return *options;
    char *name = g_strdup_printf("%td %d %d %s\n%s", met - choices->rules, group.wants_cores, group.is_measured,
                                 group.kind->trace ? group.kind->trace : "", group.kind->pool ? group.kind->pool : "");
    *options = g_hash_table_lookup(choices->by_name, name);
    if (!*options)
        *options = wy_log_options_new(&choices->catalog, &group, error);
    g_hash_table_insert(choices->by_name, name, (void *)*options);
    met->is_met = true;
    met->draws_busy_w |= *options && !group.is_measured && wy_log_option_at(*options, 0)->play.is_level;
    return *options;
}

static void warn_of_rules(const wy_log_choices *self)
{
    wy_result *notes = self->catalog.site->notes;
    for (size_t i = 0; i < self->stated->rules.count; i++) {
        const rule *tried = &self->rules[i];
        if (!tried->is_met)
            wy_result_mention(notes,
                              "no job comes under jobs.log.rules.%zu; check its conditions, and the rules above it", i);
        else if (!tried->draws_busy_w && !isnan(fmax(tried->stated->busy_w, tried->stated->allocated_w)))
            wy_result_warn(notes,
                           "the watts of jobs.log.rules.%zu are not used, as its jobs have a trace or a measured "
                           "power; remove them, or set power_scale",
                           i);
    }
}

void wy_log_choices_finish(const wy_log_choices *choices, const wy_log_playback *playback)
{
    const wy_log_catalog *catalog = &choices->catalog;
    const wy_job_keys *jobs = catalog->jobs;
    warn_of_rules(choices);
    for (size_t i = 0; i < jobs->pools.count; i++) {
        const char *name = wy_item_name(jobs->pools, i);
        bool may_be_in_mix = catalog->mix.count && (!jobs->mix.node || wy_yaml_get(jobs->mix.node, name));
        if (!may_be_in_mix && !g_hash_table_contains(catalog->tied, name))
            wy_result_warn(catalog->site->notes, "jobs.pools ties %s, but no job of the log has a trace of that name",
                           name);
    }
    g_autoptr(wy_job_source) source = wy_log_playback_source(playback, wy_log_choices_mapping(choices));
    wy_log_power_survey(catalog->power, source);
}

typedef struct {
    const wy_log_choices *choices;
    gsl_rng *stream;
} chooser;

static void choose(void *data, const wy_log_record *record, wy_job *job)
{
    const wy_log_choices *choices = ((const chooser *)data)->choices;
    wy_log_group group;
    rule *met;
    const wy_log_options *options = *find_options(choices, record, &group, &met);
    const wy_log_option *drawn = wy_log_option_at(options, gsl_ran_discrete(((chooser *)data)->stream, options->table));
    job->pool = drawn->pool;
    job->starts_steady = choices->stated->start_steady;
    wy_log_size_job(choices->stated, record, drawn->node, job);
    wy_log_play_apply(&choices->catalog.site->fleet, &drawn->play, &drawn->level,
                      wy_job_log_reading(choices->log, record), job);
}

static void free_chooser(void *data)
{
    gsl_rng_free(((chooser *)data)->stream);
    g_free(data);
}

wy_trace_mapping wy_log_choices_mapping(const wy_log_choices *choices)
{
    chooser *self = g_new(chooser, 1);
    *self = (chooser){choices, wy_random_new(choices->catalog.jobs->seed, "traces of a log")};
    return (wy_trace_mapping){choose, self, free_chooser};
}
