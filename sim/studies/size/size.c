#include "sim/studies/size/size.h"

#include <math.h>

#include "core/result_parts.h"
#include "sim/run/it_run.h"
#include "sim/run/kept_loads.h"
#include "sim/studies/size/answer.h"
#include "sim/studies/size/at_value.h"

/* Runs with more jobs than this take many seconds, and only --between leads to larger ones. */
#define COSTLY_JOBS 3e7

struct wy_sizing {
    const wy_size_spec *spec;
    const wy_workers *workers;
    int64_t first_seed;
    wy_demand_scaling demand;
    wy_search search;
    double trials_left;
    const wy_trial *answer;
    wy_result *result;
    wy_result *last_said; /* the warnings of the last value that was run */
    wy_kept_loads *loads; /* during a search on a key that follows the load */
};

typedef struct {
    const wy_scenario *scenario;
    int64_t first_seed;
    GPtrArray *runs;
    wy_kept_loads *loads;
} seed_runs;

static bool run_seed(size_t index, const wy_run_options *options, void *data, GError **error)
{
    const seed_runs *work = data;
    wy_run_options own = *options;
    own.kept_loads = work->loads;
    wy_result *run = wy_run_with_seed(work->scenario, work->first_seed + (int64_t)index, &own, error);
    work->runs->pdata[index] = wy_result_drop_series(run);
    return run;
}

/* Stops at the IT load, and keeps only its figures. */
static bool load_seed(size_t index, const wy_run_options *options, void *data, GError **error)
{
    const seed_runs *work = data;
    g_autoptr(wy_site) site =
        wy_site_with_seed(work->scenario, work->first_seed + (int64_t)index, options->threads, error);
    g_autoptr(wy_it_run) run = site ? wy_it_run_new(site, NULL, options, error) : NULL;
    work->runs->pdata[index] = run ? g_steal_pointer(&run->load_figures) : NULL;
    return run;
}

static bool report(double done, void *data)
{
    const wy_sizing *self = data;
    const wy_progress *progress = &self->workers->progress;
    double tried = self->search.trials->len;
    return !progress->report || progress->report((tried + done) / (tried + self->trials_left + 1), progress->data);
}

/* The results of `task` for every seed. The caller frees the list. */
static GPtrArray *run_seeds(wy_sizing *self, wy_task *task, const wy_scenario *scenario, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)wy_result_free);
    g_ptr_array_set_size(runs, (int)self->spec->seeds);
    wy_workers workers = {self->workers->threads, {report, self}};
    bool has_run =
        wy_workers_run(&workers, runs->len, task, &(seed_runs){scenario, self->first_seed, runs, self->loads}, error);
    return has_run ? g_steal_pointer(&runs) : NULL;
}

static wy_scenario *scenario_at(const wy_sizing *self, int64_t index, GError **error)
{
    g_autoptr(wy_scenario) scenario = wy_scenario_copy(self->spec->scenario);
    bool is_set =
        wy_scenario_set(scenario, self->spec->key, wy_range_text(&self->search.candidates.values, index).text, error) &&
        wy_demand_scaling_apply(&self->demand, scenario, error);
    return is_set ? g_steal_pointer(&scenario) : NULL;
}

static double worst_figure(const wy_figure_limit *limit, const GPtrArray *runs)
{
    double worst = wy_result_number(runs->pdata[0], limit->figure);
    for (guint i = 1; i < runs->len && !isnan(worst); i++) {
        double figure = wy_result_number(runs->pdata[i], limit->figure);
        if (!(wy_figure_limit_excess(limit, figure) <= wy_figure_limit_excess(limit, worst)))
            worst = figure;
    }
    return worst;
}

/* Adds a trial. `*sample` receives the first run of all. */
static bool try_value(wy_sizing *self, int64_t index, wy_result **sample, GError **error)
{
    const wy_size_spec *spec = self->spec;
    wy_label value = wy_range_text(&self->search.candidates.values, index);
    g_autoptr(GError) cause = NULL;
    g_autoptr(wy_scenario) scenario = scenario_at(self, index, &cause);
    g_autoptr(GPtrArray) runs = scenario ? run_seeds(self, run_seed, scenario, &cause) : NULL;
    /* A value that the search chose may be one that the scenario refuses, such as a fleet without nodes. */
    if (cause && (cause->code != WY_BAD_INPUT || !*sample)) {
        g_propagate_prefixed_error(error, g_steal_pointer(&cause), "at %s=%s: ", spec->key, value.text);
        return false;
    }
    if (cause)
        wy_result_warn(self->result, "%s=%s cannot be run, and counts as not fitting: %s", spec->key, value.text,
                       cause->message);

    wy_trial trial = {index, .is_refused = !runs,
                      .is_costly = runs && wy_result_number(runs->pdata[0], "jobs.submitted") > COSTLY_JOBS};
    for (size_t i = 0; i < spec->limit_count; i++) {
        if (runs && !*sample && !wy_figure_is_number(runs->pdata[0], "--limit", spec->limits[i].figure, error))
            return false;
        trial.figures[i] = runs ? worst_figure(&spec->limits[i], runs) : NAN;
    }
    if (runs && !*sample && spec->best_figure &&
        !wy_figure_is_number(runs->pdata[0], "--best", spec->best_figure, error))
        return false;
    for (int i = 0; runs && i < WY_WORK_FIGURES; i++)
        trial.work[i] = wy_mean_of_runs(runs, wy_work_figures[i]);
    trial.wait_h = runs ? wy_mean_of_runs(runs, "jobs.mean_wait_h") : NAN;
    trial.best_figure = runs && spec->best_figure ? wy_mean_of_runs(runs, spec->best_figure) : NAN;
    wy_search_add(&self->search, &trial);
    if (runs) {
        g_autofree char *lead = g_strdup_printf("at %s: ", value.text);
        wy_result_free(self->last_said);
        wy_result_copy_warnings(self->last_said = wy_result_new(), runs->pdata[0], lead);
    }
    if (runs && !*sample)
        *sample = g_ptr_array_steal_index(runs, 0);
    return true;
}

/* Fails if the values that were probed all lack a limit's figure. */
static bool has_figures(const wy_search *search, const wy_result *sample, GError **error)
{
    for (size_t limit = 0; limit < search->limit_count; limit++) {
        bool is_known = false;
        for (size_t position = 0; position < search->trials->len; position++)
            is_known = is_known || !isnan(wy_search_trial(search, position)->figures[limit]);
        const wy_figure *figure = wy_result_figure(sample, search->limits[limit].figure);
        if (!is_known)
            return wy_fail(error, "--limit %s: the runs lack this figure (%s); change the scenario, or limit another",
                           figure->term.name, figure->text ? figure->text : "on some seeds");
    }
    return true;
}

static wy_result *search(wy_sizing *self, GError **error)
{
    g_autoptr(wy_result) sample = NULL;
    for (int64_t index; (index = wy_search_next(&self->search, &self->trials_left)) >= 0;)
        if (!try_value(self, index, &sample, error) ||
            (wy_search_has_probed(&self->search) && !has_figures(&self->search, sample, error)))
            return NULL;
    return g_steal_pointer(&sample);
}

/* As run_seeds, but a scenario that cannot be run is no failure, and leaves `*runs` NULL. */
static bool try_seeds(wy_sizing *self, wy_task *task, const wy_scenario *scenario, GPtrArray **runs, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *runs = run_seeds(self, task, scenario, &cause);
    if (*runs || cause->code == WY_BAD_INPUT)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

/* Runs the answer and the scenario as given, and for its short peak the answer's IT load at 0.1 s. */
static bool describe_answer(wy_sizing *self, const wy_scenario *as_given, wy_result *result, GError **error)
{
    self->trials_left = 0;
    g_autoptr(wy_scenario) scenario = scenario_at(self, self->answer->index, error);
    g_autoptr(GPtrArray) runs = scenario ? run_seeds(self, run_seed, scenario, error) : NULL, given = NULL, fine = NULL;
    if (!runs || !try_seeds(self, run_seed, as_given, &given, error))
        return false;
    g_autoptr(wy_scenario) by_tick = wy_scenario_copy(scenario);
    if (isnan(wy_result_number(runs->pdata[0], "peaks_kw.100ms")) &&
        (!wy_scenario_set(by_tick, "resolution", "0.1s", error) || !try_seeds(self, load_seed, by_tick, &fine, error)))
        return false;
    wy_report_at_value(runs, fine ? fine : runs, given, scenario, result);
    return true;
}

wy_sizing *wy_sizing_search(const wy_size_spec *spec, const wy_workers *workers, GError **error)
{
    g_autoptr(wy_site) site = wy_site_new(spec->scenario, workers->threads, error);
    if (!site || !wy_check_seeds(site, spec->seeds, error))
        return NULL;
    g_autoptr(wy_sizing) self = g_new(wy_sizing, 1);
    *self = (wy_sizing){spec,
                        workers,
                        site->settings->seed,
                        .search = {{{0}},
                                   spec->seeks_most,
                                   spec->limits,
                                   spec->limit_count,
                                   g_array_new(FALSE, FALSE, sizeof(wy_trial))},
                        .trials_left = 16,
                        .result = wy_result_new()};
    if (!wy_candidates_read(spec->key, spec->between, site->notes->scenario, &self->search.candidates, error))
        return wy_fail_within(error, "%s %s: ", spec->seeks_most ? "--max" : "--min", spec->key);
    if (!wy_demand_scaling_choose(site, spec->key, spec->demand, &(wy_workers){workers->threads, {report, self}},
                                  &self->demand, error))
        return NULL;
    self->loads = wy_key_acts_after_load(site->notes->scenario, spec->key) ? wy_kept_loads_new(spec->seeds) : NULL;
    g_autoptr(wy_result) sample = search(self, error);
    g_clear_pointer(&self->loads, wy_kept_loads_free);
    if (!sample)
        return NULL;

    wy_result *result = self->result;
    result->scenario = wy_yaml_copy(site->notes->scenario);
    self->answer = wy_answer_report(spec, &self->search, sample, result);
    if (!self->answer)
        wy_result_copy_warnings(result, self->last_said, "");
    if (self->demand.rule != WY_DEMAND_UNSTATED)
        wy_result_set_text(result, wy_demand_rule_names[self->demand.rule], "size.demand");
    wy_demand_warn(site, spec->key, spec->seeks_most, spec->demand, result);
    return g_steal_pointer(&self);
}

void wy_sizing_free(wy_sizing *sizing)
{
    if (!sizing)
        return;
    wy_demand_scaling_clear(&sizing->demand);
    g_array_unref(sizing->search.trials);
    wy_result_free(sizing->result);
    wy_result_free(sizing->last_said);
    g_free(sizing);
}

const wy_result *wy_sizing_so_far(const wy_sizing *sizing)
{
    return sizing->result;
}

const wy_trial *wy_sizing_answer(const wy_sizing *sizing)
{
    return sizing->answer;
}

wy_result *wy_sizing_finish(wy_sizing *sizing, const wy_scenario *given, GError **error)
{
    g_autoptr(wy_result) result = wy_result_new();
    wy_result_declare(result, wy_size_terms);
    wy_result_absorb(result, sizing->result);
    result->scenario = wy_yaml_copy(sizing->result->scenario);
    return !sizing->answer || describe_answer(sizing, given, result, error) ? g_steal_pointer(&result) : NULL;
}

wy_result *wy_size(const wy_size_spec *spec, const wy_workers *workers, GError **error)
{
    g_autoptr(wy_sizing) sizing = wy_sizing_search(spec, workers, error);
    return sizing ? wy_sizing_finish(sizing, spec->scenario, error) : NULL;
}
