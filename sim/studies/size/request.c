#include "sim/studies/size/request.h"

#include "core/names.h"
#include "sim/studies/size/best.h"
#include "sim/studies/size/size.h"

void wy_size_request_clear(wy_size_request *request)
{
    g_strfreev(request->most);
    g_strfreev(request->least);
    g_strfreev(request->limits);
    g_strfreev(request->varied);
    g_free(request->between);
    g_free(request->demand);
    g_free(request->best);
}

static bool read_limits(char **texts, wy_size_spec *spec, GError **error)
{
    if (!texts)
        return wy_fail(error, "a search takes 1 to %d limits, each such as --limit 'it.peak_kw<=10000'",
                       WY_MOST_LIMITS);
    return wy_figure_limits_parse(texts, spec->limits, &spec->limit_count, error);
}

static bool read_goal(char **most, char **least, const char *demand, wy_size_spec *spec, GError **error)
{
    char **keys = most ? most : least;
    if (!keys || keys[1] || (most && least))
        return wy_fail(error,
                       "a search has one key; give either --max KEY or --min KEY, such as --max fleet.h100.nodes");
    spec->key = keys[0];
    spec->seeks_most = most;
    spec->demand = demand ? wy_name_index(wy_demand_rule_names, demand) : WY_DEMAND_UNSTATED;
    return !demand || spec->demand != WY_DEMAND_UNSTATED ||
           wy_fail(error, "--demand takes fixed or grow, got \"%s\"", demand);
}

static bool read_best(const char *best, char *const *varied, wy_size_spec *spec, GError **error)
{
    if (!best != !varied)
        return wy_fail(error, "--best chooses among the values of --vary, so give both, as in --vary "
                              "scheduler.policy=fifo,easy --best busy.gpu_hours");
    spec->best_is_lowest = best && g_str_has_prefix(best, "min:");
    spec->best_figure = best && (spec->best_is_lowest || g_str_has_prefix(best, "max:")) ? strchr(best, ':') + 1 : best;
    return true;
}

bool wy_size_request_read(const wy_size_request *request, wy_size_spec *spec, GError **error)
{
    spec->between = request->between;
    return read_goal(request->most, request->least, request->demand, spec, error) &&
           read_limits(request->limits, spec, error) && read_best(request->best, request->varied, spec, error);
}

wy_result *wy_size_request_answer(const wy_size_request *request, const wy_size_spec *spec, const wy_workers *workers,
                                  GError **error)
{
    if (!request->varied)
        return wy_size(spec, workers, error);
    g_autoptr(wy_sweep_grid) grid = wy_sweep_grid_of(request->varied, error);
    return grid ? wy_size_best(spec, grid, workers, error) : NULL;
}
