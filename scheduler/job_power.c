#include "scheduler/job_power.h"

double wy_job_scale(G_GNUC_UNUSED const wy_fleet *fleet, const wy_job *job, G_GNUC_UNUSED int pool)
{
    return job->power_is == WY_SCALE ? job->power : 1;
}
