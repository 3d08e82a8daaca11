/* What the facility and serving leave of a power budget. */
#pragma once

#include "sim/scenario/site.h"

/* Once the fleet has its pool traces: takes out of the budget for jobs what the facility draws, if the budget is at
 * the meter, and then what serving draws above its idle nodes. */
void wy_site_share_budget(wy_site *site);
