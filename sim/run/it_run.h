/* The first half of a run: from the jobs and requests, or a measured load, to the IT load and its figures. */
#pragma once

#include "facility/load/excess.h"
#include "facility/load/it_load.h"
#include "scheduler/figures/causes.h"
#include "sim/run/options.h"
#include "sim/scenario/site.h"

/* Only the `period` and `fleet` of `load` and `it` are borrowed from the site, so another site with the same load can
 * take the rest. */
typedef struct {
    wy_result *load_figures, *job_figures; /* `job_figures` also holds the scheduler's series */
    wy_load *load;
    wy_it_load it;
    wy_causes *causes;     /* NULL without jobs */
    wy_excess tick_excess; /* over the power budget */
    double done_gpu_hours, floor_w_ticks;
    float *ticks_kw; /* NULL unless they are kept */
} wy_it_run;

/* Simulates the site's IT load. `sink`, unless NULL, receives the ticks of a site at 0.1 s. */
wy_it_run *wy_it_run_new(const wy_site *site, wy_tick_sink *sink, const wy_run_options *options, GError **error);
/* The same, for other runs to share. It drops the data behind the result's series, and with `keeps_ticks` it keeps the
 * power of every tick in `ticks_kw`. */
wy_it_run *wy_it_run_to_keep(const wy_site *site, bool keeps_ticks, const wy_run_options *options, GError **error);
void wy_it_run_free(wy_it_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_it_run, wy_it_run_free)

/* Hands the kept ticks of a period of `length` to `sink`. */
bool wy_it_run_replay(const wy_it_run *run, wy_tick length, wy_tick_sink *sink, const wy_run_options *options,
                      GError **error);

/* Simulates the site's IT load by the minute, with no figures. It reports no progress, but can be cancelled. */
wy_load *wy_site_minutes(const wy_site *site, const wy_run_options *options, GError **error);
