/* What the probes say: how far each uncertain input alone moves a figure. */
#pragma once

#include "sim/studies/uncertainty/inputs.h"
#include "sim/studies/uncertainty/samples.h"

/* Adds the table `ranges`, with a row for each input. */
void wy_report_ranges(const wy_uncertain *uncertain, const wy_sweep_grid *grid, wy_result *result);

/* Adds the figure's rows to the table `drivers`, the widest swing first; and if any input moves it, the curve
 * `tornado.FIGURE`. */
void wy_report_drivers(const wy_uncertain *uncertain, const wy_sweep_grid *grid, const wy_run_figures *all,
                       const wy_listed_figure *figure, wy_frame *drivers);
