/* The scheduling policy that asks a function of the caller's, a wattyear_policy, which jobs to start. */
#pragma once

#include "scheduler/policies/policy.h"

/* Its `policy_data` is a wy_given_policy. */
extern const wy_policy wy_own_policy;
