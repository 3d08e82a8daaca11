#include "sim/studies/size/best.h"

#include <math.h>

#include "sim/studies/provenance.h"
#include "sim/studies/size/size.h"

typedef struct {
    wy_scenario *scenario;
    wy_size_spec spec;
    wy_workers workers;
    wy_sizing *sizing;
    const wy_progress *whole; /* the progress of all the points */
    size_t point, points;
} option;

static void option_free(void *data)
{
    option *own = data;
    wy_sizing_free(own->sizing);
    wy_scenario_free(own->scenario);
    g_free(own);
}

static bool report(double done, void *data)
{
    const option *own = data;
    return !own->whole->report ||
           own->whole->report(((double)own->point + done) / (double)own->points, own->whole->data);
}

static bool check_keys(const wy_size_spec *spec, const wy_sweep_grid *grid, GError **error)
{
    if (grid->points > WY_MOST_OPTIONS)
        return wy_fail(error, "--vary makes %zu searches, and --best takes at most %d; take wider steps", grid->points,
                       WY_MOST_OPTIONS);
    for (size_t i = 0; i < grid->key_count; i++)
        if (g_str_equal(grid->keys[i], spec->key) || g_str_equal(grid->keys[i], "seed"))
            return wy_fail(error, "--vary %s: the search sets this key itself; vary another", grid->keys[i]);
    return true;
}

static GPtrArray *search_all(const wy_size_spec *spec, const wy_sweep_grid *grid, const wy_workers *workers,
                             GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(option_free);
    for (size_t point = 0; point < grid->points; point++) { /* all are checked before any is searched */
        option *own = g_new(option, 1);
        *own = (option){wy_sweep_grid_scenario(grid, point, spec->scenario, error),
                        *spec,
                        {workers->threads, {report, own}},
                        NULL,
                        &workers->progress,
                        point,
                        grid->points};
        g_ptr_array_add(options, own);
        own->spec.scenario = own->scenario;
        g_autoptr(wy_site) site = own->scenario ? wy_site_new(own->scenario, workers->threads, error) : NULL;
        if (!site) {
            wy_sweep_grid_fail_at(grid, point, error);
            return NULL;
        }
    }
    for (size_t point = 0; point < grid->points; point++) {
        option *own = options->pdata[point];
        if (!(own->sizing = wy_sizing_search(&own->spec, &own->workers, error))) {
            wy_sweep_grid_fail_at(grid, point, error);
            return NULL;
        }
    }
    return g_steal_pointer(&options);
}

static const wy_result *result_at(const GPtrArray *options, size_t point)
{
    return wy_sizing_so_far(((const option *)options->pdata[point])->sizing);
}

static const wy_trial *answer_at(const GPtrArray *options, size_t point)
{
    return wy_sizing_answer(((const option *)options->pdata[point])->sizing);
}

static double score_at(const GPtrArray *options, size_t point)
{
    return wy_result_number(result_at(options, point), "best.value");
}

static void report_options(const GPtrArray *options, const wy_sweep_grid *grid, size_t best, wy_result *result)
{
    const wy_size_spec *spec = &((const option *)options->pdata[0])->spec;
    const wy_term *term = &wy_result_figure(result_at(options, best), "best.value")->term;
    wy_declare_in("options", (wy_term){"value", "", spec->key, "The answer there."}, result);
    wy_declare_in("options", (wy_term){"figure", term->unit, spec->best_figure, "Its mean over the seeds."}, result);
    wy_frame *table = wy_result_add_frame(result, "options", false);
    for (size_t key = 0; key < grid->key_count; key++)
        wy_sweep_grid_put_column(grid, key, table);
    for (size_t point = 0; point < grid->points; point++) {
        g_autofree char *name = wy_sweep_grid_point_name(grid, point);
        const wy_result *own = result_at(options, point);
        const wy_trial *answer = answer_at(options, point);
        const wy_figure *value = wy_result_figure(own, "value");
        const char *limit = wy_result_text(own, "size.binding_limit");
        wy_frame_put_text(table, "setting", name);
        wy_frame_put(table, "value", value->number);
        wy_frame_put(table, "figure", score_at(options, point));
        wy_frame_put(table, "done_gpu_hours", answer ? answer->work[0] : NAN);
        wy_frame_put(table, "mean_wait_h", answer ? answer->wait_h : NAN);
        wy_frame_put_text(table, "binding_limit", limit ? limit : "");
        wy_frame_put_text(table, "is_best", point == best && !isnan(score_at(options, best)) ? "yes" : "no");
        if (point != best && isnan(score_at(options, point)))
            wy_result_warn(result, "%s is left out of the choice: %s", name,
                           value->text ? value->text : "its answer lacks the figure of --best");
        else if (point != best && !limit)
            wy_result_warn(result, "at %s no limit binds, so it may do better with a wider --between", name);
    }
}

/* The best may lie beyond the values that were given. */
static void warn_of_ends(const wy_sweep_grid *grid, size_t best, wy_result *result)
{
    for (size_t key = 0; key < grid->key_count; key++) {
        const GArray *numbers = wy_frame_column(wy_result_frame(result, "options"), grid->keys[key])->numbers;
        bool has_lower = false, has_higher = false;
        for (guint i = 0; numbers && i < numbers->len; i++) {
            has_lower |= g_array_index(numbers, double, i) < g_array_index(numbers, double, best);
            has_higher |= g_array_index(numbers, double, i) > g_array_index(numbers, double, best);
        }
        if (has_lower != has_higher)
            wy_result_mention(result, "the best %s is the %s that was tried, so one beyond it may be better still",
                              grid->keys[key], has_lower ? "highest" : "lowest");
    }
}

static void warn_of_work(const GPtrArray *options, const wy_sweep_grid *grid, wy_result *result)
{
    g_auto(wy_work_range) work = {0};
    for (size_t point = 0; point < grid->points; point++) {
        g_autofree char *name = wy_sweep_grid_point_name(grid, point);
        const wy_trial *answer = answer_at(options, point);
        if (answer)
            wy_work_range_add(&work, name, answer->work);
    }
    wy_work_range_warn(&work, result);
}

wy_result *wy_size_best(const wy_size_spec *spec, const wy_sweep_grid *grid, const wy_workers *workers, GError **error)
{
    g_autoptr(GPtrArray) options = check_keys(spec, grid, error) ? search_all(spec, grid, workers, error) : NULL;
    if (!options)
        return NULL;
    size_t best = 0;
    for (size_t point = 1; point < grid->points; point++) {
        double score = score_at(options, point), so_far = score_at(options, best);
        if (isnan(so_far) ? !isnan(score) : spec->best_is_lowest ? score < so_far : score > so_far)
            best = point;
    }
    const wy_result *found = result_at(options, best);
    if (wy_result_text(found, "size.setting") && isnan(score_at(options, best)))
        return wy_fail(error, "--best %s: no answer has this figure; choose another", spec->best_figure);
    wy_result *result = wy_sizing_finish(((option *)options->pdata[best])->sizing, spec->scenario, error);
    if (!result)
        return NULL;
    g_autofree char *name = wy_sweep_grid_point_name(grid, best);
    wy_result_set_text(result, spec->best_figure, "best.figure");
    wy_result_set_text(result, spec->best_is_lowest ? "min" : "max", "best.goal");
    wy_result_set_text(result, grid->keys[0], "best.key");
    report_options(options, grid, best, result);
    if (isnan(score_at(options, best)))
        return result;
    wy_result_set_text(result, name, "best.setting");
    warn_of_ends(grid, best, result);
    if (!g_str_has_prefix(spec->best_figure, "work.") && !g_str_has_suffix(spec->best_figure, "_hours"))
        warn_of_work(options, grid, result);
    return result;
}
