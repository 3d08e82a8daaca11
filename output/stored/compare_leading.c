/* The few figures of a comparison that come first. */
#include <math.h>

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

static const wy_figure *value_in(const wy_result *result, int run, const char *name)
{
    g_autofree char *own = g_strdup_printf("runs.%d.value.%s", run, name);
    return wy_result_figure(result, own);
}

/* Whether, but for rounding, the figure is in every run what `other` is there, or with no `other`, what it is in the
 * first. */
static bool keeps_to(const wy_result *result, const char *name, const char *other)
{
    const wy_figure *own;
    for (int run = 1; (own = value_in(result, run, name)); run++) {
        const wy_figure *same = other ? value_in(result, run, other) : value_in(result, 1, name);
        if (!same || !(fabs(own->number - same->number) <= 1e-9 * fabs(own->number)))
            return false;
    }
    return true;
}

/* Without storage the facility's peak is the meter's, and one line will do. */
static bool is_telling(const wy_result *result, const char *name)
{
    return !keeps_to(result, name, NULL) &&
           !(g_str_equal(name, "facility.peak_kw") && keeps_to(result, name, "grid.peak_kw"));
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
            if (rank_of(figure) == rank && is_telling(all->owner, figure))
                wy_frame_put_text(leading, "figure", figure);
        }
}
