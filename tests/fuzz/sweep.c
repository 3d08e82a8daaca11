/* The words vary=, limit=, and max= with between=, as the options of `sweep` and `size`; a scenario with `uncertain`;
 * or a stored folder of runs. */
#include "output/terminal/terminal.h"
#include "sim/scenario/site.h"
#include "sim/studies/limit.h"
#include "sim/studies/size/candidates.h"
#include "sim/studies/sweep/folder/checked_json.h"
#include "sim/studies/sweep/tables.h"
#include "sim/studies/uncertainty/inputs.h"
#include "sim/studies/uncertainty/uncertainty.h"
#include "tests/fuzz/harness.h"

/* A fuzzer would never guess a checksum, and so never reach what lies behind it. */
static void add_checksum(const char *path)
{
    json_auto_t *root = wy_checked_json_load(path, NULL);
    g_autofree char *text = json_is_object(root) ? wy_checked_json_text(json_incref(root), 0) : NULL;
    if (text)
        fuzz_write(path, text, strlen(text));
}

static bool merge_draws(const wy_run_store *store, GError **error)
{
    g_autoptr(wy_result) result = wy_uncertainty_merge(store, &(wy_uncertainty_question){0}, error);
    g_autofree char *screen = result ? wy_terminal_uncertainty(result, false) : NULL;
    return screen;
}

/* The scenario at the last of a few draws. */
static bool draw(const wy_scenario *base, GError **error)
{
    g_autoptr(wy_uncertain) uncertain = wy_uncertain_read(base->tree, error);
    g_autoptr(wy_sweep_grid) grid = uncertain ? wy_uncertain_grid(uncertain, base->tree, 5, error) : NULL;
    g_autoptr(wy_scenario) last = grid ? wy_sweep_grid_scenario(grid, grid->points - 1, base, error) : NULL;
    return last;
}

static bool merge(const fuzz_case *input, GError **error)
{
    for (char **path = input->files; *path; path++)
        add_checksum(*path);
    g_autoptr(wy_run_store) store = wy_run_store_open(".", error);
    if (store && store->plan->grid->probes)
        return merge_draws(store, error);
    g_autoptr(wy_result) result = store ? wy_sweep_merge(store, NULL, error) : NULL;
    g_autofree char *screen = result ? wy_terminal_sweep(result, false) : NULL;
    return screen;
}

static bool read_limit(const char *text, GError **error)
{
    wy_figure_limit limit, again;
    if (!wy_figure_limit_parse(text, &limit, error))
        return false;
    g_autofree char *typed = wy_figure_limit_text(&limit);
    g_assert_true(wy_figure_limit_parse(typed, &again, NULL));
    return true;
}

static bool read_candidates(const char *key, const char *between, const wy_scenario *scenario, GError **error)
{
    g_autoptr(wy_site) site = wy_site_new(scenario, 1, error);
    wy_candidates candidates;
    if (!site || !wy_candidates_read(key, between, site->notes->scenario, &candidates, error))
        return false;
    g_assert_cmpint(candidates.values.count, >, 0);
    g_assert_true(*wy_range_text(&candidates.values, candidates.values.count - 1).text);
    g_assert_cmpfloat(wy_range_number(&candidates.values, 0), <=,
                      wy_range_number(&candidates.values, candidates.values.count - 1));
    return true;
}

bool fuzz_sweep(const fuzz_case *input, GError **error)
{
    if (fuzz_has_file(input, WY_PLAN_FILE))
        return merge(input, error);
    g_autoptr(wy_sweep_grid) grid = wy_sweep_grid_new();
    for (char **word = input->words; *word; word++) {
        const char *varied = fuzz_value(*word, "vary"), *limit = fuzz_value(*word, "limit");
        if ((varied && !wy_sweep_grid_vary(grid, varied, error)) || (limit && !read_limit(limit, error)))
            return false;
    }
    g_autofree char *name = wy_sweep_grid_point_name(grid, grid->points - 1);
    g_autoptr(wy_scenario) base = fuzz_scenario(input, error);
    if (base && wy_yaml_get(base->tree, "uncertain"))
        return draw(base, error);
    g_autoptr(wy_scenario) last = base && *name ? wy_sweep_grid_scenario(grid, grid->points - 1, base, error) : NULL;
    const char *key = fuzz_word(input, "max");
    return last && (!key || read_candidates(key, fuzz_word(input, "between"), last, error));
}
