/* The stages between the IT load and the utility meter, which know nothing of jobs: the facility, storage and the
 * grid's rules. At 0.1 s they take the ticks while the load is still being summed. */
#pragma once

#include "facility/grid/figures.h"
#include "facility/grid/stream.h"
#include "sim/scenario/site.h"

typedef struct {
    const wy_site *site;
    wy_grid_load *grid;     /* NULL if the site has nothing after its IT load */
    wy_tick_stream *stream; /* NULL unless the stages take ticks */
    wy_plant plant;         /* sized, for the stream */

    wy_facility_load *facility; /* these two once it has run */
    wy_site_load drawn;         /* what is billed */
} wy_supply;

/* Whether the stages take the IT load's ticks. */
bool wy_supply_takes_ticks(const wy_site *site);

/* The stages of a site, which take ticks if `by_tick`. If they do and a store needs foresight, `minute_pass` is the
 * same site's supply, already run by the minute; otherwise it is NULL. It borrows `site` and `minute_pass`. */
wy_supply *wy_supply_new(const wy_site *site, bool by_tick, const wy_supply *minute_pass, GError **error);
void wy_supply_free(wy_supply *supply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_supply, wy_supply_free)

/* Where to hand the IT load's ticks, or NULL. */
wy_tick_sink *wy_supply_sink(const wy_supply *supply);

/* Finishes all stages, once the whole IT load is known. It borrows that load's series. */
bool wy_supply_run(wy_supply *supply, const wy_it_load *it, int threads, GError **error);

/* After wy_supply_run(): the first sets the figures and tables, and the second adds the series. */
void wy_report_supply(const wy_supply *supply, const wy_causes *causes, wy_result *result);
bool wy_report_supply_series(const wy_supply *supply, wy_result *result, GError **error);
