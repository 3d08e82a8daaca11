/* The scheduler's loop for the commonest run: one tenant's jobs, first in first out, on one pool that never changes,
 * and nothing that can happen to a job once it has started. The head then only has to wait for its GPUs. It gives the
 * same results as the general loop. */
#pragma once

#include "scheduler/arrivals.h"
#include "scheduler/dispatch.h"
#include "scheduler/policies/list.h"

/* Whether it can stand in for `policy` from now on. */
bool wy_short_path_serves(const wy_policy *policy, const wy_dispatch *dispatch);

/* Runs every tick before `until`. */
void wy_short_path_run(wy_arrivals *arrivals, wy_dispatch *dispatch, wy_tick until);
