/* The few figures of a comparison that come first. */
#include "core/result_parts.h"
#include "output/stored/compare_parts.h"

enum { MOST_LEADING = 12 };

/* One or two from each part of a site, from the meter inward. The rest of the dozen follow in the table's order. */
static const char *const chief[] = {"grid.peak_kw",
                                    "facility.peak_kw",
                                    "facility.energy_mwh",
                                    "cost.total",
                                    "emissions.location_t",
                                    "it.peak_kw",
                                    "it.energy_mwh",
                                    "work.done_gpu_hours",
                                    "jobs.p95_wait_h",
                                    "listed.*.end_h",
                                    "serving.unserved_share",
                                    "utilization.mean",
                                    "work.goodput",
                                    "facility.pue",
                                    "jobs.mean_wait_h",
                                    "it.capacity_factor",
                                    "swings_kw.15min",
                                    "busy.gpu_hours",
                                    "fleet.nodes",
                                    NULL};

/* Without storage the facility's peak is the meter's, and one line will do. */
static bool repeats_meter(const wy_result *result, const char *name)
{
    for (int run = 1; g_str_equal(name, "facility.peak_kw"); run++) {
        g_autofree char *own = g_strdup_printf("runs.%d.value.facility.peak_kw", run),
                        *meter = g_strdup_printf("runs.%d.value.grid.peak_kw", run);
        if (!wy_result_figure(result, own))
            return true;
        if (wy_result_number(result, own) != wy_result_number(result, meter))
            break;
    }
    return false;
}

/* The index of the first pattern that fits, or that of the NULL. */
static size_t rank_of(const char *figure)
{
    size_t rank = 0;
    while (chief[rank] && !g_pattern_match_simple(chief[rank], figure))
        rank++;
    return rank;
}

void wy_choose_leading_figures(const wy_frame *all, wy_frame *leading)
{
    for (size_t rank = 0; rank < G_N_ELEMENTS(chief); rank++)
        for (size_t row = 0; row < wy_frame_rows(all) && wy_frame_rows(leading) < MOST_LEADING; row++) {
            const char *figure = wy_frame_text(all, "figure", row);
            if (rank_of(figure) == rank && !repeats_meter(all->owner, figure))
                wy_frame_put_text(leading, "figure", figure);
        }
}
