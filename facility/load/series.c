/* The load's series, at the step that is stored. */
#include "core/series.h"
#include "facility/load/figures.h"
#include "facility/load/measured.h"

const wy_term wy_load_series_terms[] = {
    {"it_kw", "kW", "IT power", "Series: the mean IT power."},
    {"busy_nodes", "nodes", "Busy nodes",
     "Series: the mean number of busy nodes, in which a GPU counts as its share of one."},
    {"it_min_kw", "kW", "Lowest IT power",
     "Series: the step's lowest tick at 0.1 s resolution, and otherwise its lowest minute if the step is longer than "
     "one."},
    {"it_max_kw", "kW", "Highest IT power", "Series: the same for the highest."},
    {"nodes_in_service", "nodes", "Nodes in service",
     "Series, where the fleet changes: the mean number of nodes in service."},
    {"rated_kw", "kW", "Rated IT power", "Series, where the fleet changes: the mean sum of the nameplates in service."},
    {0},
};

static bool add_fleet_series(const wy_fleet *fleet, wy_result *result, GError **error)
{
    const wy_axis *axis = &result->axis;
    wy_tick first_change;
    wy_fleet_kw_at(fleet, WY_RATED_POWER, 0, &first_change);
    if (first_change >= axis->length || wy_fleet_is_measured(fleet))
        return true;

    size_t count = wy_result_steps(result);
    g_autofree double *nodes = wy_series_new(count, error);
    g_autofree double *rated_kw = nodes ? wy_series_new(count, error) : NULL;
    if (!rated_kw)
        return false;
    g_auto(wy_stairs) size = wy_fleet_size(fleet, false);
    for (size_t i = 0; i < count; i++) {
        wy_tick from = (wy_tick)i * axis->step, to = MIN(from + axis->step, axis->length);
        nodes[i] = wy_stairs_mean(&size, from, to);
        rated_kw[i] = wy_fleet_mean_kw(fleet, WY_RATED_POWER, from, to);
    }
    wy_result_add_series(result, "nodes_in_service", g_steal_pointer(&nodes));
    wy_result_add_series(result, "rated_kw", g_steal_pointer(&rated_kw));
    return true;
}

bool wy_report_series(wy_load *load, wy_result *result, GError **error)
{
    wy_result_declare(result, wy_load_series_terms);
    wy_ticks *ticks = load->ticks;
    wy_tick fine = MIN(result->axis.step, WY_MINUTE);
    const double *mean =
        wy_series_store(result, "it_kw", fine < WY_MINUTE ? &ticks->it_kw : &load->it_kw, fine, WY_MEAN, error);
    if (!mean || (!wy_fleet_is_measured(load->fleet) &&
                  !wy_series_store(result, "busy_nodes", fine < WY_MINUTE ? &ticks->busy_nodes : &load->busy_nodes,
                                   fine, WY_MEAN, error)))
        return false;

    if (ticks || result->axis.step > WY_MINUTE) {
        double *least =
            wy_series_store(result, "it_min_kw", ticks ? &ticks->least_kw : &load->it_kw, fine, WY_MINIMUM, error);
        double *most = least ? wy_series_store(result, "it_max_kw", ticks ? &ticks->most_kw : &load->it_kw, fine,
                                               WY_MAXIMUM, error)
                             : NULL;
        if (!most)
            return false;
        for (size_t i = 0, count = wy_result_steps(result); i < count; i++) { /* ticks are rounded, and means are not */
            least[i] = MIN(least[i], mean[i]);
            most[i] = MAX(most[i], mean[i]);
        }
    }
    return add_fleet_series(load->fleet, result, error);
}
