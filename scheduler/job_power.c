#include "scheduler/job_power.h"

#include <math.h>

static double own_or(double own, double otherwise)
{
    return isnan(own) ? otherwise : own;
}

double wy_job_above_idle_w(const wy_fleet *fleet, const wy_job *job, int pool)
{
    const wy_job_power *power = job->power;
    const wy_hardware *node = &fleet->pools[pool].hardware;
    if (power->source == WY_BY_BUSY_W) {
        double allocated_w = own_or(power->allocated_w, node->allocated_w);
        return allocated_w + job->reading * (own_or(power->busy_w, node->busy_w) - allocated_w) - node->idle_w;
    }
    double nodes = (double)wy_job_gpus_on(job, node) / node->gpus;
    double node_w = power->source == WY_BY_JOB_W ? job->reading / nodes : job->reading;
    return own_or(power->power_scale, node->power_scale) * (node_w - node->idle_w);
}

double wy_job_own_scale(const wy_fleet *fleet, const wy_job *job, int pool)
{
    const wy_hardware *node = &fleet->pools[pool].hardware;
    if (job->power->source == WY_BY_TRACE)
        return job->power->power_scale;
    double played_w = wy_level_w(node);
    if (job->power->sums) {
        const wy_running_sum *sum = &job->power->sums[pool];
        wy_tick from = job->starts_steady ? sum->trace->loop_from : 0;
        wy_tick length = node->speed == 1 ? job->runtime : (wy_tick)ceil((double)job->runtime / node->speed);
        played_w = (wy_running_sum_at(sum, from + length) - wy_running_sum_at(sum, from)) / (double)length;
    }
    return wy_job_above_idle_w(fleet, job, pool) / (played_w - node->idle_w);
}
