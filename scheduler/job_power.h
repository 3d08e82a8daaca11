/* The power that a job draws in a pool, as a scale on its trace. */
#pragma once

#include "scheduler/fleet.h"
#include "workloads/jobs/job.h"

/* The factor on the part of the job's trace that is above idle, if it runs in `pool`. It may be zero or below. */
double wy_job_scale(const wy_fleet *fleet, const wy_job *job, int pool);
