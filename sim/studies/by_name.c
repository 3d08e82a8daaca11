#include "sim/studies/by_name.h"

#include "core/names.h"
#include "sim/studies/bill/bill.h"
#include "sim/studies/calibrate/calibrate.h"
#include "sim/studies/size/request.h"
#include "sim/studies/sweep/sweep.h"
#include "sim/studies/sweep/tables.h"
#include "sim/studies/uncertainty/inputs.h"
#include "sim/studies/uncertainty/uncertainty.h"

/* The options that no command describes in a table of its own. */
typedef struct {
    const wy_yaml *node;
    const char *jobs_csv, *out, *between, *demand, *best, *load;
    wy_items vary, show, limit, max, min, tariff;
    int64_t seeds, runs;
    bool force, keep_series;
} flags;

typedef struct {
    const wy_yaml *node;
    flags given;
} own_keys;

static const wy_key flag_table[] = {
    {WY_KEY(flags, jobs_csv, PATH), "Where to write a row for each job."},
    {WY_KEY(flags, out, TEXT), "The folder of the runs."},
    {WY_KEY(flags, force, FLAG), "Replaces other results there."},
    {WY_KEY(flags, keep_series, FLAG), "Keeps each run's own results."},
    {WY_KEY(flags, vary, TEXT), "KEY=VALUES", WY_LIST_OF},
    {WY_KEY(flags, show, TEXT), "A figure to show.", WY_LIST_OF},
    {WY_KEY(flags, limit, TEXT), "FIGURE<=VALUE", WY_LIST_OF},
    {WY_KEY(flags, max, TEXT), "The key to raise.", WY_LIST_OF},
    {WY_KEY(flags, min, TEXT), "The key to lower.", WY_LIST_OF},
    {WY_KEY(flags, between, TEXT), "LOW:HIGH[:STEP]"},
    {WY_KEY(flags, demand, TEXT), "fixed or grow"},
    {WY_KEY(flags, best, TEXT), "The figure that chooses among the varied values."},
    {WY_KEY(flags, seeds, INTEGER), "How many seeds.", .min = 1, .max = WY_MOST_SEEDS, .fallback = "1"},
    {WY_KEY(flags, runs, INTEGER), "How many draws.", .min = WY_LEAST_DRAWS, .max = WY_MOST_DRAWS},
    {WY_KEY(flags, load, TEXT), "A meter's file, or a stored run.", .required = true},
    {WY_KEY(flags, tariff, TEXT), "A tariff's file.", WY_LIST_OF},
    {0},
};

typedef struct {
    const wy_scenario *scenario;
    const flags *given;
    const void *keys; /* the struct of the command's own table */
    const char *command;
    const wy_workers *workers;
} request;

/* NULL if there are none. */
static GStrv texts_of(wy_items items)
{
    GStrv texts = items.count ? g_new0(char *, items.count + 1) : NULL;
    for (size_t i = 0; i < items.count; i++)
        texts[i] = g_strdup(wy_item(items, const char *, i));
    return texts;
}

static wy_result *run(const request *asked, GError **error)
{
    wy_run_options options = {asked->workers->threads, asked->workers->progress};
    g_autoptr(wy_site) site = wy_site_new(asked->scenario, options.threads, error);
    const char *path = site ? asked->given->jobs_csv : NULL;
    g_autoptr(wy_csv) jobs = options.jobs_csv = path ? wy_csv_open(path, error) : NULL;
    g_autoptr(wy_result) result = site && (jobs || !path) ? wy_site_run(site, &options, error) : NULL;
    return result && (!jobs || wy_csv_close(jobs, error)) ? g_steal_pointer(&result) : NULL;
}

/* Does the runs of `grid` that the folder lacks. It takes the grid, which may be NULL after a failure. */
static wy_run_store *run_grid(const request *asked, wy_sweep_grid *grid, size_t seeds, const wy_result *notes,
                              GError **error)
{
    g_autoptr(wy_plan) plan =
        grid ? wy_plan_new(asked->scenario, grid, seeds, asked->command, asked->workers, error) : NULL;
    if (plan && notes)
        wy_result_copy_warnings(plan->provenance, notes, "");
    g_autoptr(wy_run_store) store =
        plan ? wy_run_store_join(asked->given->out, plan, asked->given->force, error) : NULL;
    if (!store || !wy_run_store_check_table_names(store, error))
        return NULL;
    wy_sweep sweep = {asked->scenario, plan, store, asked->given->keep_series};
    g_autoptr(GArray) runs = wy_sweep_pending(&sweep, (wy_shard){0, 1});
    return wy_sweep_run(&sweep, runs, asked->workers, error) ? g_steal_pointer(&store) : NULL;
}

static wy_result *sweep(const request *asked, GError **error)
{
    g_auto(GStrv) varied = texts_of(asked->given->vary), shown = texts_of(asked->given->show);
    g_autoptr(wy_run_store) store =
        run_grid(asked, wy_sweep_grid_of(varied, error), (size_t)asked->given->seeds, NULL, error);
    return store ? wy_sweep_merge(store, shown, error) : NULL;
}

static wy_result *uncertainty(const request *asked, GError **error)
{
    const wy_yaml *tree = asked->scenario->tree;
    g_auto(GStrv) limits = texts_of(asked->given->limit), shown = texts_of(asked->given->show);
    wy_uncertainty_question question = {shown, .words = ""};
    if (asked->given->show.count > WY_MOST_SHOWN)
        return wy_fail(error, "show takes at most %d figures; " WY_POINTS_FILE " has them all", WY_MOST_SHOWN);
    g_autoptr(wy_uncertain) uncertain = wy_uncertain_read(tree, error);
    if (!uncertain || !wy_figure_limits_parse(limits, question.limits, &question.limit_count, error))
        return NULL;
    g_autoptr(wy_result) notes = wy_result_new();
    wy_uncertain_warn(uncertain, tree, notes);
    size_t draws = asked->given->runs == WY_UNSET ? WY_USUAL_DRAWS : (size_t)asked->given->runs;
    g_autoptr(wy_run_store) store = run_grid(asked, wy_uncertain_grid(uncertain, tree, draws, error), 1, notes, error);
    return store && wy_uncertainty_check(store, &question, error) ? wy_uncertainty_merge(store, &question, error)
                                                                  : NULL;
}

static wy_result *size(const request *asked, GError **error)
{
    const flags *given = asked->given;
    g_auto(wy_size_request) search = {texts_of(given->max),  texts_of(given->min),     texts_of(given->limit),
                                      texts_of(given->vary), g_strdup(given->between), g_strdup(given->demand),
                                      g_strdup(given->best)};
    wy_size_spec spec = {asked->scenario, .seeds = (size_t)given->seeds, .command = asked->command};
    if (spec.seeds > WY_MOST_SIZE_SEEDS)
        return wy_fail(error, "a search takes at most %d seeds, got %zu", WY_MOST_SIZE_SEEDS, spec.seeds);
    return wy_size_request_read(&search, &spec, error) ? wy_size_request_answer(&search, &spec, asked->workers, error)
                                                       : NULL;
}

static wy_result *calibrate(const request *asked, GError **error)
{
    return wy_calibrate(asked->scenario, asked->keys, asked->command,
                        &(wy_run_options){asked->workers->threads, asked->workers->progress}, error);
}

static wy_result *bill(const request *asked, GError **error)
{
    g_auto(GStrv) tariffs = texts_of(asked->given->tariff);
    return wy_bill_load(asked->given->load, asked->keys, tariffs, asked->command, error);
}

#define FLAGS(...) \
    (const wy_key[]) \
    { \
        {WY_INCLUDE(own_keys, given, flag_table, __VA_ARGS__)}, \
        { \
            0 \
        } \
    }

static const struct {
    const char *name;
    wy_result *(*answer)(const request *asked, GError **error);
    const wy_key *flags;
    const wy_section *section; /* the command's own table, or NULL */
} studies[] = {
    {"run", run, FLAGS("jobs_csv")},
    {"sweep", sweep, FLAGS("vary", "seeds", "show", "out", "force", "keep_series")},
    {"uncertainty", uncertainty, FLAGS("runs", "limit", "show", "out", "force", "keep_series")},
    {"size", size, FLAGS("max", "min", "limit", "between", "demand", "vary", "best", "seeds")},
    {"calibrate", calibrate, (const wy_key[]){{0}}, &wy_calibrate_section},
    {"bill", bill, FLAGS("load", "tariff"), &wy_meter_flag_section},
};

static void append_option(GString *words, const char *flag, const wy_yaml *value)
{
    for (size_t i = 0; i < wy_yaml_count(value); i++) {
        const wy_yaml *item = wy_yaml_at(value, i);
        g_autofree char *text = g_strconcat(item->key ? item->key : "", item->key ? "=" : "", item->text, NULL);
        wy_append_word(words, flag);
        wy_append_word(words, text);
    }
    if (value->text) {
        wy_append_word(words, flag);
        wy_append_word(words, value->text);
    }
}

/* The command line that asks the same, but for where to write. */
static char *command_of(const char *name, const wy_scenario *scenario, const wy_yaml *options)
{
    GString *words = g_string_new(NULL);
    const wy_yaml *load = wy_yaml_get(options, "load");
    g_string_printf(words, "wattyear %s%s%s", name, scenario ? " " : "", scenario ? scenario->words->str : "");
    if (load && load->text)
        wy_append_word(words, load->text);
    for (size_t i = 0; i < wy_yaml_count(options); i++) {
        const wy_yaml *option = wy_yaml_at(options, i);
        if (!g_strv_contains((const char *[]){"load", "out", "force", "keep_series", NULL}, option->key))
            append_option(words, wy_setting("--", option->key).text, option);
    }
    return g_string_free(words, FALSE);
}

/* Moves the options that `section` has into a map of their own. */
static wy_yaml *take_options(const wy_section *section, wy_yaml *options)
{
    wy_yaml *taken = wy_yaml_new(WY_MAP, options);
    for (guint i = (guint)wy_yaml_count(options); i-- > 0;)
        if (wy_section_key(section, wy_yaml_at(options, i)->key))
            g_ptr_array_add(taken->children, g_ptr_array_steal_index(options->children, i));
    return taken;
}

wy_result *wy_study_by_name(const char *name, const wy_scenario *scenario, wy_yaml *options, const wy_workers *workers,
                            GError **error)
{
    const char *names[G_N_ELEMENTS(studies) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(studies); i++)
        names[i] = studies[i].name;
    int index = wy_name_index(names, name);
    g_autofree char *hint = wy_name_hint(name, names);
    if (index < 0)
        return wy_fail(error, "no study is called \"%s\"; %s", name, hint);
    if (!scenario != (studies[index].answer == bill))
        return wy_fail(error, "%s %s scenario", name, scenario ? "takes no" : "needs a");
    if (options->kind != WY_MAP)
        return wy_fail_at(error, options, "the options are a map of NAME: VALUE pairs");

    g_autofree char *command = command_of(name, scenario, options);
    wy_section common = {sizeof(own_keys), studies[index].flags};
    const wy_section *section = studies[index].section;
    g_autoptr(wy_yaml) taken = section ? take_options(&common, options) : NULL;
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const own_keys *own = wy_keys_bind(&common, section ? taken : options, memory, error);
    const void *keys = own && section ? wy_keys_bind(section, options, memory, error) : own;
    if (!keys)
        return NULL;

    g_autoptr(wy_cache) cache = wy_cache_new(WY_CACHE_BYTES);
    g_autoptr(wy_scenario) shared = scenario ? wy_scenario_copy(scenario) : NULL;
    if (shared && studies[index].answer != run)
        shared->cache = cache;
    return studies[index].answer(&(request){shared, &own->given, keys, command, workers}, error);
}
