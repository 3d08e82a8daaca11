#include "sim/studies/sweep/points.h"

#include "core/names.h"
#include "sim/studies/range.h"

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
    "facility.energy_mwh",
    "facility.peak_kw",
    "facility.pue",
    "cost.total",
    "emissions.location_t",
    NULL,
};

/* What is shown of many points, which have a row each. */
static const char *const chief[] = {
    "it.peak_kw", "it.capacity_factor", "jobs.p95_wait_h", "serving.unserved_per_s", "facility.peak_kw", "cost.total",
    NULL};

static void warn_of_unknown(const wy_survey *survey, const char *name, wy_result *result)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < survey->figures->len; i++) {
        const wy_surveyed *figure = survey->figures->pdata[i];
        if (figure->is_number)
            g_ptr_array_add(known, (char *)figure->term.name);
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = wy_name_hint(name, (const char *const *)known->pdata);
    wy_result_warn(result, "--show %s: no run has such a number; %s", name, hint);
}

static bool choose(const wy_survey *survey, const char *name, GPtrArray *chosen)
{
    const wy_surveyed *figure = wy_survey_find(survey, name);
    if (figure && figure->is_number && !g_ptr_array_find(chosen, figure, NULL))
        g_ptr_array_add(chosen, (wy_surveyed *)figure);
    return figure && figure->is_number;
}

GPtrArray *wy_points_choose(const wy_survey *survey, const wy_grid *grid, char *const *wanted, wy_result *result)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (; wanted && *wanted; wanted++)
        if (!choose(survey, *wanted, chosen))
            warn_of_unknown(survey, *wanted, result);
    bool is_many = !chosen->len && grid->points > WY_FEW_POINTS;
    for (const char *const *name = chief; is_many && *name; name++)
        choose(survey, *name, chosen);
    guint shown_count = chosen->len;
    for (const char *const *name = usual; *name; name++)
        choose(survey, *name, chosen);

    g_autoptr(GString) keys = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (size_t i = 0; i < grid->key_count; i++)
        g_string_append_printf(keys, "%s%s", i ? " " : "", grid->keys[i]);
    for (guint i = 0; i < (shown_count ? shown_count : chosen->len); i++)
        g_string_append_printf(shown, "%s%s", i ? " " : "", ((wy_surveyed *)chosen->pdata[i])->term.name);
    wy_result_set_text(result, keys->str, "sweep.keys");
    wy_result_set_text(result, shown->str, "sweep.shown");
    return chosen;
}

static void declare_column(wy_result *result, const char *name, const char *suffix, wy_term term)
{
    g_autofree char *full_name = g_strconcat("points.", name, suffix, NULL);
    term.name = full_name;
    wy_result_declare_copy(result, &term);
}

static void put_key(wy_frame *table, const wy_grid *grid, size_t key)
{
    double number;
    bool is_number = true;
    for (guint i = 0; i < grid->values[key]->len; i++)
        is_number = is_number && wy_plain_number(grid->values[key]->pdata[i], &number);
    declare_column(table->owner, grid->keys[key], "", (wy_term){NULL, "", grid->keys[key], "A varied key."});
    for (size_t point = 0; point < grid->points; point++) {
        const char *text = wy_grid_value(grid, point, key);
        if (is_number && wy_plain_number(text, &number))
            wy_frame_put(table, grid->keys[key], number);
        else
            wy_frame_put_text(table, grid->keys[key], text);
    }
}

wy_frame *wy_points_begin(const wy_grid *grid, const GPtrArray *chosen, wy_result *result)
{
    wy_frame *table = wy_result_add_frame(result, "points", false);
    for (size_t key = 0; key < grid->key_count; key++)
        put_key(table, grid, key);
    for (guint i = 0; i < chosen->len; i++) {
        const wy_term *term = chosen->pdata[i];
        g_autofree char *label = g_strconcat(term->label, ", 95 % interval", NULL);
        declare_column(result, term->name, ".mean", (wy_term){NULL, term->unit, term->label, "The mean of the seeds."});
        declare_column(result, term->name, ".ci95",
                       (wy_term){NULL, term->unit, label, "Half the width of the mean's confidence interval."});
    }
    return table;
}

void wy_points_add(wy_frame *table, const GPtrArray *chosen, const wy_seed_mean *estimates)
{
    for (guint i = 0; i < chosen->len; i++) {
        const wy_surveyed *figure = chosen->pdata[i];
        g_autofree char *mean = g_strconcat(figure->term.name, ".mean", NULL);
        g_autofree char *ci95 = g_strconcat(figure->term.name, ".ci95", NULL);
        wy_frame_put(table, mean, wy_seed_mean_value(&estimates[figure->index]));
        wy_frame_put(table, ci95, wy_seed_mean_ci95(&estimates[figure->index]));
    }
}
