#include "sim/studies/sweep/points.h"

#include <math.h>

#include "core/names.h"
#include "output/terminal/terminal.h"
#include "sim/studies/provenance.h"

/* The columns of the published tables, and the chief figure of each other part. Those that no run has drop out. */
static const char *const usual[] = {
    "it.mean_kw",
    "it.peak_to_average",
    "it.std_kw",
    "it.median_kw",
    "it.p90_kw",
    "it.peak_kw",
    "peaks_kw.100ms",
    "it.capacity_factor",
    "utilization.mean",
    "utilization.std",
    "utilization.median",
    "utilization.p90",
    "utilization.max",
    "jobs.per_day",
    "jobs.queued_share",
    "jobs.mean_wait_queued_h",
    "jobs.p95_wait_h",
    "serving.incoming_per_s",
    "serving.served_per_s",
    "serving.unserved_per_s",
    "work.done_gpu_hours",
    "listed.*.end_h",
    "facility.energy_mwh",
    "facility.peak_kw",
    "facility.pue",
    "grid.peak_kw",
    "cost.total",
    "emissions.location_t",
    NULL,
};

/* What is shown of many points, which have a row each. */
static const char *const headline[] = {"it.peak_kw",
                                       "it.capacity_factor",
                                       "work.done_gpu_hours",
                                       "jobs.p95_wait_h",
                                       "serving.unserved_per_s",
                                       "facility.peak_kw",
                                       "cost.total",
                                       NULL};

static void warn_of_unknown(const wy_figure_list *list, const char *name, wy_result *result)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < list->figures->len; i++) {
        const wy_listed_figure *figure = list->figures->pdata[i];
        if (figure->is_number)
            g_ptr_array_add(known, (char *)figure->term.name);
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = wy_name_hint(name, (const char *const *)known->pdata);
    wy_result_warn(result, "--show %s: no run has such a number; %s", name, hint);
}

GPtrArray *wy_points_choose(const wy_figure_list *list, const wy_sweep_grid *grid, char *const *wanted,
                            wy_result *result)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (; wanted && *wanted; wanted++)
        if (!wy_figure_list_choose(list, *wanted, chosen))
            warn_of_unknown(list, *wanted, result);
    bool is_many = !chosen->len && grid->points > WY_FEW_POINTS;
    for (const char *const *name = headline; is_many && *name; name++)
        wy_figure_list_choose(list, *name, chosen);
    guint shown_count = chosen->len;
    for (const char *const *name = usual; *name; name++)
        wy_figure_list_choose_like(list, *name, chosen);

    g_autoptr(GString) keys = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (size_t i = 0; i < grid->key_count; i++)
        g_string_append_printf(keys, "%s%s", i ? " " : "", grid->keys[i]);
    for (guint i = 0; i < (shown_count ? shown_count : chosen->len); i++)
        g_string_append_printf(shown, "%s%s", i ? " " : "", ((wy_listed_figure *)chosen->pdata[i])->term.name);
    wy_result_set_text(result, keys->str, "sweep.keys");
    wy_result_set_text(result, shown->str, "sweep.shown");
    return chosen;
}

wy_frame *wy_points_begin(const wy_sweep_grid *grid, const GPtrArray *chosen, wy_result *result)
{
    wy_frame *table = wy_result_add_frame(result, "points", false);
    for (size_t key = 0; key < grid->key_count; key++)
        wy_sweep_grid_put_column(grid, key, table);
    for (guint i = 0; i < chosen->len; i++) {
        const wy_term *term = chosen->pdata[i];
        g_autofree char *label = g_strconcat(term->label, ", 95 % interval", NULL);
        g_autofree char *prefix = g_strconcat("points.", term->name, NULL);
        wy_declare_in(prefix, (wy_term){"mean", term->unit, term->label, "The mean of the seeds."}, result);
        wy_declare_in(prefix, (wy_term){"ci95", term->unit, label, "Half the width of the mean's confidence interval."},
                      result);
    }
    return table;
}

void wy_points_add(wy_frame *table, const GPtrArray *chosen, const wy_seed_mean *estimates)
{
    for (guint i = 0; i < chosen->len; i++) {
        const wy_listed_figure *figure = chosen->pdata[i];
        g_autofree char *mean = g_strconcat(figure->term.name, ".mean", NULL);
        g_autofree char *ci95 = g_strconcat(figure->term.name, ".ci95", NULL);
        wy_frame_put(table, mean, wy_seed_mean_value(&estimates[figure->index]));
        wy_frame_put(table, ci95, wy_seed_mean_ci95(&estimates[figure->index]));
    }
}

/* As many as a chart has colours. */
enum { MOST_LINES = 8 };

static int by_value(const void *a, const void *b, void *numbers)
{
    double one = g_array_index((GArray *)numbers, double, *(const size_t *)a);
    double other = g_array_index((GArray *)numbers, double, *(const size_t *)b);
    return (one > other) - (one < other);
}

/* The values that `point` has for the keys other than `key`. */
static char *line_name(const wy_sweep_grid *grid, size_t point, size_t key)
{
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < grid->key_count; i++)
        if (i != key && grid->values[i]->len > 1)
            g_string_append_printf(name, "%s%s=%s", name->len ? ", " : "", grid->keys[i],
                                   wy_sweep_grid_value(grid, point, i));
    return g_string_free(name, FALSE);
}

static wy_frame *add_curve(const char *key, const wy_frame *points)
{
    wy_result *result = points->owner;
    g_autofree char *name = g_strconcat("against.", key, NULL);
    wy_declare_in("against", (wy_term){key, "", key, "The points as lines along this key."}, result);
    wy_declare_in(name, (wy_term){"line", "", "Line", "The values of the other keys."}, result);
    for (guint i = 0; i < points->columns->len; i++)
        wy_declare_in(name, ((const wy_column *)points->columns->pdata[i])->term, result);
    return wy_result_add_frame(result, name, true);
}

static void copy_row(wy_frame *curve, const wy_frame *points, size_t row)
{
    for (guint i = 0; i < points->columns->len; i++) {
        const wy_column *column = points->columns->pdata[i];
        if (column->texts)
            wy_frame_put_text(curve, column->term.name, column->texts->pdata[row]);
        else
            wy_frame_put(curve, column->term.name, g_array_index(column->numbers, double, row));
    }
}

/* Along a line, the points are `stride` apart. */
static void add_lines(const wy_sweep_grid *grid, size_t key, size_t stride, const wy_frame *points)
{
    wy_frame *curve = add_curve(grid->keys[key], points);
    GArray *numbers = wy_frame_column(points, grid->keys[key])->numbers;
    size_t length = grid->values[key]->len;
    for (size_t first = 0, lines = 0; first < grid->points && lines < MOST_LINES; first++) {
        if (wy_sweep_grid_value(grid, first, key) != grid->values[key]->pdata[0])
            continue;
        lines++;
        g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(size_t));
        for (size_t row = first; rows->len < length; row += stride)
            g_array_append_val(rows, row);
        if (numbers)
            g_array_sort_with_data(rows, by_value, numbers);
        g_autofree char *name = line_name(grid, first, key);
        for (size_t i = 0; i < length; i++) {
            wy_frame_put_text(curve, "line", name);
            copy_row(curve, points, g_array_index(rows, size_t, i));
        }
    }
}

void wy_add_sweep_curves(const wy_sweep_grid *grid, const wy_frame *points)
{
    size_t stride = grid->points;
    for (size_t key = 0; key < grid->key_count; key++) {
        stride /= grid->values[key]->len;
        if (grid->values[key]->len > 1)
            add_lines(grid, key, stride, points);
    }
}

/* The first of `names` that the table has, and if `must_differ`, whose means differ; or NULL. */
static const char *first_of(const wy_frame *points, const char *const *names, bool must_differ)
{
    for (; names && *names; names++) {
        g_autofree char *mean = g_strconcat(*names, ".mean", NULL);
        for (size_t row = 0; wy_frame_column(points, mean) && row < wy_frame_rows(points); row++)
            if (!must_differ || fabs(wy_frame_number(points, mean, row) - wy_frame_number(points, mean, 0)) > 0)
                return *names;
    }
    return NULL;
}

/* The two figures take the label and the unit of the leading one. */
static void set_lead_range(const wy_frame *points, const char *lead)
{
    g_autofree char *mean = g_strconcat(lead, ".mean", NULL);
    const wy_term *term = &wy_frame_column(points, mean)->term;
    double ends[] = {NAN, NAN};
    for (size_t row = 0; row < wy_frame_rows(points); row++) {
        ends[0] = fmin(ends[0], wy_frame_number(points, mean, row));
        ends[1] = fmax(ends[1], wy_frame_number(points, mean, row));
    }
    const char *const names[] = {"sweep.lead_lowest", "sweep.lead_highest"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        wy_result_declare_copy(points->owner, &(wy_term){names[i], term->unit, term->label, term->help});
        wy_result_set_or(points->owner, ends[i], "no point has it", "%s", names[i]);
    }
}

void wy_points_choose_lead(const wy_sweep_grid *grid, const wy_frame *points, char *const *wanted)
{
    static const char *const chief[] = {"grid.peak_kw", "facility.peak_kw", "it.peak_kw", "cost.total", NULL};
    const char *lead = first_of(points, (const char *const *)wanted, false);
    lead = lead ? lead : first_of(points, chief, true);
    lead = lead ? lead : first_of(points, usual, true);
    size_t key = 0;
    for (size_t i = 1; i < grid->key_count; i++)
        key = grid->values[i]->len > grid->values[key]->len ? i : key;
    if (!lead || grid->points < 2)
        return;
    wy_result_set_text(points->owner, lead, "sweep.lead");
    wy_result_set_text(points->owner, grid->keys[key], "sweep.lead_key");
    set_lead_range(points, lead);
}
