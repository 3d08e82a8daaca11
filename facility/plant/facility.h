/* The stage from the IT load to the utility meter: nothing, a stated PUE, or a plant that is run minute by minute. */
#pragma once

#include "facility/accounts/billed_load.h"
#include "facility/load/it_load.h"
#include "facility/plant/totals.h"

/* A facility as a scenario describes it. Zeroed, it stands for none. */
typedef struct {
    wy_facility_model model;
    double pue, peak_overhead_kw; /* with a stated PUE; the second is NAN if it was not stated */
    wy_plant plant;               /* with a plant; not yet sized */
} wy_facility;

static inline bool wy_has_plant(const wy_facility *facility)
{
    return facility->model == WY_PLANT || facility->model == WY_HYPOTHETICAL_PLANT;
}

/* Its plant, sized for its design load or else for the highest nameplate. */
wy_plant wy_facility_sized_plant(const wy_facility *facility, double peak_rated_kw);

/* A facility under one IT load. */
typedef struct {
    const wy_facility *facility;
    wy_it_load it;
    const wy_swing_losses *swing_losses; /* of each minute, at 0.1 s; otherwise NULL */
    wy_site_load drawn;                  /* what the next stage takes */

    wy_plant plant;          /* sized. Without a plant, this and the rest are zeroed */
    double *kw;              /* the mean of each minute at the utility meter */
    wy_plant_totals *months; /* of each local month that the period touches */
    size_t month_count;
    wy_plant_totals totals; /* of the whole period */
} wy_facility_load;

/* Borrows the facility, the IT load's series and the swing losses, which may be NULL. A plant without a design load is
 * sized for the highest nameplate. The bits do not depend on `threads`. */
wy_facility_load *wy_facility_run(const wy_facility *facility, const wy_it_load *it,
                                  const wy_swing_losses *swing_losses, int threads, GError **error);
void wy_facility_load_free(wy_facility_load *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_facility_load, wy_facility_load_free)
