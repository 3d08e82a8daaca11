#include "sim/studies/uncertainty/samples.h"

#include "core/series.h"
#include "output/csv.h"

static void put_headings(wy_csv *csv, const wy_sweep_grid *grid, const wy_figure_list *list)
{
    for (size_t key = 0; key < grid->key_count; key++)
        wy_csv_text(csv, grid->keys[key]);
    wy_csv_text(csv, "seed");
    for (guint i = 0; i < list->figures->len; i++) {
        g_autofree char *heading = wy_sweep_grid_heading(grid, ((const wy_term *)list->figures->pdata[i])->name);
        wy_csv_text(csv, heading);
    }
    if (list->has_failures)
        wy_csv_text(csv, "error");
    wy_csv_end_row(csv);
}

bool wy_run_figures_read(const wy_run_store *store, const wy_figure_list *list, wy_folder *folder, wy_run_figures *all,
                         GError **error)
{
    const wy_sweep_grid *grid = store->plan->grid;
    *all =
        (wy_run_figures){list, grid->points, grid->probes, wy_series_new(grid->points * list->figures->len + 1, error)};
    g_autoptr(wy_csv) csv = all->numbers ? wy_csv_open(wy_folder_file(folder, WY_RUNS_FILE), error) : NULL;
    if (!csv)
        return false;
    put_headings(csv, grid, list);
    for (size_t point = 0; point < grid->points; point++) {
        g_autoptr(wy_record) record = wy_run_store_record(store, point);
        if (!record)
            return wy_fail_system(error, "%s: a run was removed while the tables were made; merge again", store->path);
        g_autofree wy_figure *figures = wy_figure_list_align(list, record);
        for (guint i = 0; i < list->figures->len; i++)
            all->numbers[i * grid->points + point] = figures[i].number;
        if (point < grid->probes)
            continue;
        for (size_t key = 0; key < grid->key_count; key++)
            wy_csv_text(csv, wy_sweep_grid_value(grid, point, key));
        wy_csv_integer(csv, wy_plan_seed(store->plan, point));
        wy_figure_list_end_row(list, figures, record->failure, csv);
    }
    return wy_csv_close(csv, error);
}

void wy_run_figures_clear(wy_run_figures *all)
{
    g_free(all->numbers);
}

wy_sample wy_figure_sample(const wy_run_figures *all, const wy_listed_figure *figure)
{
    size_t draws = all->points - all->probes;
    return wy_sample_of(g_memdup2(wy_figure_by_point(all, figure) + all->probes, draws * sizeof(double)), draws);
}

bool wy_run_figures_summarize(const wy_run_figures *all, wy_folder *folder, GError **error)
{
    static const char *const headings[] = {"figure",    "unit", "runs",      "lowest", "highest",  "p10",
                                           "p10_error", "p50",  "p50_error", "p90",    "p90_error"};
    g_autoptr(wy_csv) csv = wy_csv_open(wy_folder_file(folder, WY_POINTS_FILE), error);
    if (!csv)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        wy_csv_text(csv, headings[i]);
    wy_csv_end_row(csv);
    for (guint i = 0; i < all->list->figures->len; i++) {
        const wy_listed_figure *figure = all->list->figures->pdata[i];
        if (!figure->is_number)
            continue;
        wy_sample sample = wy_figure_sample(all, figure);
        wy_csv_text(csv, figure->term.name);
        wy_csv_text(csv, figure->term.unit);
        wy_csv_integer(csv, (int64_t)sample.count);
        wy_csv_number(csv, wy_sample_quantile(sample, 0));
        wy_csv_number(csv, wy_sample_quantile(sample, 1));
        for (int q = 0; q < WY_QUANTILES; q++) {
            wy_csv_number(csv, wy_sample_quantile(sample, wy_percentiles[q] / 100.0));
            wy_csv_number(csv, wy_sample_quantile_error(sample, wy_percentiles[q] / 100.0));
        }
        wy_csv_end_row(csv);
        g_free(sample.sorted);
    }
    return wy_csv_close(csv, error);
}
