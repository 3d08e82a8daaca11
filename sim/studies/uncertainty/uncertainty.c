#include "sim/studies/uncertainty/uncertainty.h"

#include <math.h>

#include "output/store.h"
#include "sim/studies/provenance.h"
#include "sim/studies/sweep/sweep.h"
#include "sim/studies/uncertainty/drivers.h"

enum { CURVE_POINTS = 100 };
/* With fewer draws, the confidence interval of P90 passes the highest of them: 0.1 < 1.96 x sqrt(0.9 x 0.1 / n). */
enum { ENOUGH_DRAWS = 35 };

static const char meaning[] = "P90 is the value that 90 in 100 runs stay under. A lender's P90, which is exceeded nine "
                              "times in ten, is P10 here. "
                              "The inputs are drawn independently of each other, and their ranges are assumptions. "
                              "Each run has a seed of its own.";

/* From the meter inward. Those that no run has drop out. */
static const char *const usual[] = {"grid.peak_kw",
                                    "facility.peak_kw",
                                    "it.peak_kw",
                                    "grid.energy_mwh",
                                    "facility.energy_mwh",
                                    "it.energy_mwh",
                                    "cost.total",
                                    "emissions.location_t",
                                    "work.done_gpu_hours",
                                    "jobs.p95_wait_h",
                                    "listed.*.end_h",
                                    "serving.unserved_share",
                                    NULL};

typedef struct {
    const wy_uncertainty_question *question;
    const wy_sweep_grid *grid;
    const wy_uncertain *uncertain;
    const wy_run_figures *all;
    wy_result *result;
} report;

bool wy_uncertainty_check(const wy_run_store *store, const wy_uncertainty_question *question, GError **error)
{
    g_autoptr(wy_record) record = wy_run_store_record(store, 0);
    if (!record || record->failure)
        return true;
    g_autoptr(wy_result) run = wy_result_new();
    for (guint i = 0; i < record->figures->len; i++)
        wy_result_copy_figure(run, &g_array_index(record->figures, wy_figure, i));
    for (size_t i = 0; i < question->limit_count; i++)
        if (!wy_figure_is_number(run, "--limit", question->limits[i].figure, error))
            return false;
    for (char *const *name = question->shown; name && *name; name++)
        if (!wy_figure_is_number(run, "--show", *name, error))
            return false;
    return true;
}

/* The figures to show: those of the limits and of --show, and without --show the usual ones. */
static GPtrArray *choose(const report *self)
{
    const wy_uncertainty_question *question = self->question;
    GPtrArray *chosen = g_ptr_array_new();
    for (char *const *name = question->shown; name && *name; name++)
        if (!wy_figure_list_choose(self->all->list, *name, chosen))
            wy_result_warn(self->result, "--show %s: no run has a number for it", *name);
    for (size_t i = 0; i < question->limit_count; i++)
        if (!wy_figure_list_choose(self->all->list, question->limits[i].figure, chosen))
            wy_result_warn(self->result, "--limit %s: no run has a number for it, so none keeps the limit",
                           question->limits[i].figure);
    for (const char *const *name = usual; !question->shown && *name; name++)
        wy_figure_list_choose_like(self->all->list, *name, chosen);
    return chosen;
}

/* Sets PREFIX.FIGURE, in the figure's unit. */
static void set_beside(const report *self, const char *prefix, const wy_term *term, double value)
{
    wy_declare_in(prefix, *term, self->result);
    wy_result_set_or(self->result, value, "the runs lack this figure", "%s.%s", prefix, term->name);
}

static void add_distribution(const report *self, const wy_term *term, wy_sample sample)
{
    g_autofree char *name = g_strconcat("distribution.", term->name, NULL);
    wy_declare_in("distribution", (wy_term){term->name, "", term->label, "Its distribution."}, self->result);
    wy_declare_in(name, (wy_term){"value", term->unit, term->label, "The figure."}, self->result);
    wy_declare_in(name, (wy_term){"share", "1", "Runs that stay under it", "Their share."}, self->result);
    wy_frame *curve = wy_result_add_frame(self->result, name, true);
    for (int i = 0; i <= CURVE_POINTS; i++) {
        wy_frame_put(curve, "value", wy_sample_quantile(sample, (double)i / CURVE_POINTS));
        wy_frame_put(curve, "share", (double)i / CURVE_POINTS);
    }
}

static void report_quantiles(const report *self, const wy_listed_figure *figure)
{
    wy_sample sample = wy_figure_sample(self->all, figure);
    for (int q = 0; q < WY_QUANTILES; q++) {
        g_autofree char *name = g_strdup_printf("p%d", wy_percentiles[q]);
        g_autofree char *error_name = g_strconcat("sampling_error.", name, NULL);
        set_beside(self, name, &figure->term, wy_sample_quantile(sample, wy_percentiles[q] / 100.0));
        set_beside(self, error_name, &figure->term, wy_sample_quantile_error(sample, wy_percentiles[q] / 100.0));
    }
    set_beside(self, "central", &figure->term, wy_figure_by_point(self->all, figure)[0]);
    if (wy_sample_quantile(sample, 0) < wy_sample_quantile(sample, 1))
        add_distribution(self, &figure->term, sample);
    size_t draws = self->all->points - self->all->probes;
    if (sample.count < draws)
        wy_result_warn(self->result, "%zu of %zu runs lack %s, so its quantiles are those of the others",
                       draws - sample.count, draws, figure->term.name);
    g_free(sample.sorted);
}

/* Without storage, for one, the meter's figures are the facility's. */
static bool repeats_earlier(const report *self, const GPtrArray *chosen, guint index)
{
    const double *own = wy_figure_by_point(self->all, chosen->pdata[index]);
    for (guint i = 0; i < index; i++) {
        const double *other = wy_figure_by_point(self->all, chosen->pdata[i]);
        size_t point = 0;
        while (point < self->all->points && fabs(own[point] - other[point]) <= 1e-9 * fabs(own[point]))
            point++;
        if (point == self->all->points)
            return true;
    }
    return false;
}

static void report_figures(const report *self)
{
    g_autoptr(GPtrArray) chosen = choose(self);
    g_autoptr(GString) names = g_string_new(NULL);
    wy_frame *drivers = wy_result_add_frame(self->result, "drivers", false);
    for (guint i = 0; i < chosen->len; i++) {
        const wy_listed_figure *figure = chosen->pdata[i];
        if (self->question->shown || !repeats_earlier(self, chosen, i))
            g_string_append_printf(names, "%s%s", i ? " " : "", figure->term.name);
        if (!i)
            wy_result_set_text(self->result, figure->term.name, "uncertainty.lead");
        report_quantiles(self, figure);
        wy_report_drivers(self->uncertain, self->grid, self->all, figure, drivers);
    }
    wy_result_set_text(self->result, names->str, "uncertainty.shown");
}

static void report_chance(const report *self)
{
    size_t draws = self->all->points - self->all->probes, missed = 0;
    g_autofree bool *misses = g_new0(bool, draws);
    wy_frame *table = wy_result_add_frame(self->result, "chances", false);
    for (size_t i = 0; i < self->question->limit_count; i++) {
        const wy_figure_limit *limit = &self->question->limits[i];
        const wy_listed_figure *figure = wy_figure_list_find(self->all->list, limit->figure);
        size_t kept = 0;
        for (size_t draw = 0; draw < draws; draw++) {
            double number = figure ? wy_figure_by_point(self->all, figure)[self->all->probes + draw] : NAN;
            bool keeps = wy_figure_limit_excess(limit, number) <= 0;
            kept += keeps;
            missed += !keeps && !misses[draw];
            misses[draw] |= !keeps;
        }
        g_autofree char *text = wy_figure_limit_text(limit);
        wy_frame_put_text(table, "limit", text);
        wy_frame_put_text(table, "figure", limit->figure);
        wy_frame_put(table, "bound", limit->bound);
        if (figure)
            set_beside(self, "limit", &figure->term, limit->bound);
        wy_frame_put(table, "share_kept", (double)kept / (double)draws);
    }
    double low, high;
    wy_chance_interval(draws - missed, draws, &low, &high);
    wy_result_set(self->result, (double)(draws - missed) / (double)draws, "chance");
    wy_result_set(self->result, low, "uncertainty.chance_low");
    wy_result_set(self->result, high, "uncertainty.chance_high");
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const wy_term *const *)a)->name, (*(const wy_term *const *)b)->name);
}

static void report_months(const report *self)
{
    g_autoptr(GPtrArray) months = g_ptr_array_new();
    for (guint i = 0; i < self->all->list->figures->len; i++)
        if (g_str_has_prefix(((const wy_term *)self->all->list->figures->pdata[i])->name, WY_MONTHLY_PEAK))
            g_ptr_array_add(months, self->all->list->figures->pdata[i]);
    g_ptr_array_sort(months, by_name);
    wy_frame *table = wy_result_add_frame(self->result, "monthly_peak", false);
    for (guint i = 0; i < months->len; i++) {
        static const char *const columns[] = {"lowest_kw", "p10_kw", "p50_kw", "p90_kw", "highest_kw"};
        const wy_listed_figure *figure = months->pdata[i];
        wy_sample sample = wy_figure_sample(self->all, figure);
        wy_frame_put_text(table, "month", figure->term.name + strlen(WY_MONTHLY_PEAK));
        for (size_t j = 0; j < G_N_ELEMENTS(columns); j++)
            wy_frame_put(table, columns[j], wy_sample_quantile(sample, (double[]){0, 0.1, 0.5, 0.9, 1}[j]));
        wy_result_set_text(self->result, figure->term.label, "uncertainty.monthly_peak");
        g_free(sample.sorted);
    }
}

static void report_all(const report *self)
{
    wy_result *result = self->result;
    wy_result_declare(result, wy_uncertainty_terms);
    wy_result_set_count(result, (int64_t)(self->all->points - self->all->probes), "uncertainty.runs");
    wy_result_set_text(result, meaning, "uncertainty.meaning");
    if (self->all->points - self->all->probes < ENOUGH_DRAWS)
        wy_result_warn(
            result, "fewer than %d runs do not bound P10 and P90, so their sampling errors are too small; raise --runs",
            ENOUGH_DRAWS);
    if (self->question->limit_count)
        report_chance(self);
    report_figures(self);
    wy_report_ranges(self->uncertain, self->grid, result);
    report_months(self);
    g_autofree char *command = g_strconcat(wy_result_text(result, "provenance.command"), self->question->words, NULL);
    wy_set_provenance(result, wy_result_text(result, "provenance.name"), command);
}

wy_result *wy_uncertainty_merge(const wy_run_store *store, const wy_uncertainty_question *question, GError **error)
{
    const wy_sweep_grid *grid = store->plan->grid;
    g_autoptr(wy_result) result = wy_sweep_status(store, (wy_shard){0, 1});
    g_autoptr(wy_uncertain) uncertain = wy_uncertain_read(result->scenario, error);
    if (uncertain && (uncertain->probes != grid->probes || uncertain->count != grid->key_count))
        return wy_fail(error, "%s: the runs do not match the scenario's `uncertain`; start again in another folder",
                       store->path);
    g_autoptr(wy_figure_list) list = uncertain ? wy_figure_list_new(store, result, error) : NULL;
    if (!list || !wy_uncertainty_check(store, question, error) || !wy_run_store_check_table_names(store, error))
        return NULL;
    g_autoptr(wy_folder) folder = wy_folder_amend(store->path, error);
    g_auto(wy_run_figures) all = {0};
    if (!folder || !wy_run_figures_read(store, list, folder, &all, error) ||
        !wy_run_figures_summarize(&all, folder, error))
        return NULL;
    report_all(&(report){question, grid, uncertain, &all, result});
    return wy_result_commit(result, folder, error) ? g_steal_pointer(&result) : NULL;
}
