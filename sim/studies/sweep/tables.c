#include "sim/studies/sweep/tables.h"

#include <math.h>

#include "output/store.h"
#include "output/unequal_work.h"
#include "sim/studies/provenance.h"
#include "sim/studies/sweep/points.h"
#include "sim/studies/sweep/sweep.h"

typedef struct {
    const wy_run_store *store;
    const wy_plan *plan;
    const wy_figure_list *list;
    wy_csv *runs, *points;
} tables;

static const wy_listed_figure *figure_at(const tables *self, guint index)
{
    return self->list->figures->pdata[index];
}

/* Writes the varied keys, or their values at `*point`. In runs.csv a varied seed has its column already. */
static void put_keys(const tables *self, wy_csv *csv, const size_t *point)
{
    const wy_sweep_grid *grid = self->plan->grid;
    for (size_t i = 0; i < grid->key_count; i++)
        if (csv != self->runs || !g_str_equal(grid->keys[i], "seed"))
            wy_csv_text(csv, point ? wy_sweep_grid_value(grid, *point, i) : grid->keys[i]);
}

/* Whether summary.csv has a column for this text, which is the same for all of a point's seeds. */
static bool is_assumption(const wy_listed_figure *figure)
{
    return figure->text && g_strv_contains(wy_assumption_figures, figure->term.name);
}

static void put_headings(const tables *self)
{
    static const char *const statistics[] = {"mean", "ci95_low",      "ci95_high",     "n",
                                             "diff", "diff_ci95_low", "diff_ci95_high"};
    put_keys(self, self->runs, NULL);
    put_keys(self, self->points, NULL);
    wy_csv_text(self->runs, "seed");
    wy_csv_text(self->points, "seeds");
    for (guint i = 0; i < self->list->figures->len; i++) {
        const char *name = figure_at(self, i)->term.name;
        g_autofree char *heading = wy_sweep_grid_heading(self->plan->grid, name);
        wy_csv_text(self->runs, heading);
        if (is_assumption(figure_at(self, i)))
            wy_csv_text(self->points, heading);
        for (size_t j = 0; figure_at(self, i)->is_number && j < G_N_ELEMENTS(statistics); j++) {
            g_autofree char *statistic = g_strjoin(".", name, statistics[j], NULL);
            wy_csv_text(self->points, statistic);
        }
    }
    if (self->list->has_failures)
        wy_csv_text(self->runs, "error");
    wy_csv_end_row(self->runs);
    wy_csv_end_row(self->points);
}

static void report_run_columns(const tables *self, wy_result *result)
{
    wy_frame *columns = wy_result_add_frame(result, "run_columns", true);
    for (guint i = 0; i < self->list->figures->len; i++) {
        const wy_term *term = &figure_at(self, i)->term;
        g_autofree char *heading = wy_sweep_grid_heading(self->plan->grid, term->name);
        wy_frame_put_text(columns, "heading", heading);
        wy_frame_put_text(columns, "unit", term->unit);
    }
}

static void put_run(const tables *self, size_t run, const wy_figure *figures, const char *failure)
{
    put_keys(self, self->runs, &(size_t){run / self->plan->seeds});
    wy_csv_integer(self->runs, wy_plan_seed(self->plan, run));
    wy_figure_list_end_row(self->list, figures, failure, self->runs);
}

static void put_estimate(wy_csv *csv, const wy_seed_mean *estimate)
{
    double mean = wy_seed_mean_value(estimate), half_width = wy_seed_mean_ci95(estimate);
    wy_csv_number(csv, mean);
    wy_csv_number(csv, mean - half_width);
    wy_csv_number(csv, mean + half_width);
}

/* Writes the rows of one point, and leaves the estimate of each figure in `means`. */
static bool put_point(const tables *self, size_t point, wy_seed_mean *means, GError **error)
{
    guint count = self->list->figures->len;
    g_autofree wy_seed_mean *differences = g_new0(wy_seed_mean, count + 1);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autofree const char **texts = g_new0(const char *, count + 1);
    int64_t finished = 0;
    for (size_t seed = 0, run = point * self->plan->seeds; seed < self->plan->seeds; seed++, run++) {
        g_autoptr(wy_record) record = wy_run_store_record(self->store, run);
        g_autoptr(wy_record) baseline = wy_run_store_record(self->store, seed);
        if (!record || !baseline)
            return wy_fail_system(error, "%s: a run was removed while the tables were made; merge again",
                                  self->store->path);
        g_autofree wy_figure *figures = wy_figure_list_align(self->list, record);
        g_autofree wy_figure *first = wy_figure_list_align(self->list, baseline);
        put_run(self, run, figures, record->failure);
        finished += !record->failure;
        for (guint i = 0; i < count; i++) {
            wy_seed_mean_add(&means[i], figures[i].number);
            wy_seed_mean_add(&differences[i], figures[i].number - first[i].number);
            if (figures[i].text && is_assumption(figure_at(self, i)))
                texts[i] = g_string_chunk_insert_const(strings, figures[i].text);
        }
    }

    put_keys(self, self->points, &point);
    wy_csv_integer(self->points, finished);
    for (guint i = 0; i < count; i++)
        if (figure_at(self, i)->is_number) {
            put_estimate(self->points, &means[i]);
            wy_csv_integer(self->points, (int64_t)means[i].count);
            put_estimate(self->points, &differences[i]);
        } else if (is_assumption(figure_at(self, i))) {
            wy_csv_text(self->points, texts[i]);
        }
    wy_csv_end_row(self->points);
    return true;
}

static void add_work(const tables *self, size_t point, const wy_seed_mean *means, wy_work_range *work)
{
    double figures[WY_WORK_FIGURES];
    for (int i = 0; i < WY_WORK_FIGURES; i++) {
        const wy_listed_figure *figure = wy_figure_list_find(self->list, wy_work_figures[i]);
        figures[i] = figure ? wy_seed_mean_value(&means[figure->index]) : NAN;
    }
    g_autofree char *name = wy_sweep_grid_point_name(self->plan->grid, point);
    wy_work_range_add(work, name, figures);
}

static bool write_tables(const tables *self, char *const *shown, wy_result *result, GError **error)
{
    const wy_sweep_grid *grid = self->plan->grid;
    g_autoptr(GPtrArray) chosen = wy_points_choose(self->list, grid, shown, result);
    wy_frame *table = wy_points_begin(grid, chosen, result);
    put_headings(self);
    g_auto(wy_work_range) work = {0};
    for (size_t point = 0; point < grid->points; point++) {
        g_autofree wy_seed_mean *means = g_new0(wy_seed_mean, self->list->figures->len + 1);
        if (!put_point(self, point, means, error))
            return false;
        wy_points_add(table, chosen, means);
        add_work(self, point, means, &work);
    }
    wy_work_range_warn(&work, result);
    wy_points_choose_lead(grid, table, shown);
    wy_add_sweep_curves(grid, table);
    report_run_columns(self, result);
    return wy_csv_close(self->runs, error) && wy_csv_close(self->points, error);
}

wy_result *wy_sweep_merge(const wy_run_store *store, char *const *shown, GError **error)
{
    g_autoptr(wy_result) result = wy_sweep_status(store, (wy_shard){0, 1});
    g_autoptr(wy_figure_list) list = wy_figure_list_new(store, result, error);
    g_autoptr(wy_folder) folder =
        list && wy_run_store_check_table_names(store, error) ? wy_folder_amend(store->path, error) : NULL;
    g_autoptr(wy_csv) runs = folder ? wy_csv_open(wy_folder_file(folder, WY_RUNS_FILE), error) : NULL;
    g_autoptr(wy_csv) points = runs ? wy_csv_open(wy_folder_file(folder, WY_POINTS_FILE), error) : NULL;
    if (!points || !write_tables(&(tables){store, store->plan, list, runs, points}, shown, result, error) ||
        !wy_result_commit(result, folder, error))
        return NULL;
    return g_steal_pointer(&result);
}
