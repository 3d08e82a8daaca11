#include "scheduler/figures/work.h"

const wy_term wy_work_terms[] = {
    {"work.useful_gpu_hours", "GPU-h", "Useful GPU-hours",
     "GPU-time held for work that was not lost, with what running jobs had not yet saved at the end."},
    {"work.lost_gpu_hours", "GPU-h", "Lost GPU-hours",
     "GPU-time held for work that a failure or a pre-emption then lost."},
    {"work.checkpoint_gpu_hours", "GPU-h", "GPU-hours saving",
     "GPU-time held while saving, also in saves that were cut short."},
    {"work.restart_gpu_hours", "GPU-h", "GPU-hours restarting", "GPU-time held while restarting after a stop."},
    {"work.goodput", "1", "Goodput", "Useful GPU-hours / those four, which add up to busy.gpu_hours less serving's."},
    {"work.stalled_gpu_hours", "GPU-h", "GPU-hours stalled",
     "GPUs x the time that stopped jobs waited to start again."},
    {"work.effective_share", "1", "Effective time",
     "Useful GPU-hours / those four and the stalled ones. Unlike goodput, it falls when a job waits for a repair."},
    {"work.done_gpu_hours", "GPU-h", "Work done",
     "The useful work, as the GPU-hours that it would take at speed 1, uncapped."},
    {"jobs.interruptions", "stops", "Interruptions", "How often a failure stopped a job."},
    {"jobs.preemptions", "stops", "Pre-emptions", "How often a job was stopped for one of higher priority."},
    {"work.by_tenant.*.useful_gpu_hours", "GPU-h", "Useful GPU-hours of *", "The same for one tenant."},
    {"work.by_tenant.*.lost_gpu_hours", "GPU-h", "Lost GPU-hours of *", "The same for one tenant."},
    {"work.by_tenant.*.checkpoint_gpu_hours", "GPU-h", "GPU-hours saving for *", "The same for one tenant."},
    {"work.by_tenant.*.restart_gpu_hours", "GPU-h", "GPU-hours restarting for *", "The same for one tenant."},
    {"work.by_tenant.*.goodput", "1", "Goodput of *", "The same for one tenant."},
    {"work.by_tenant.*.stalled_gpu_hours", "GPU-h", "GPU-hours stalled, *", "The same for one tenant."},
    {"work.by_tenant.*.effective_share", "1", "Effective time of *", "The same for one tenant."},
    {"work.by_tenant.*.done_gpu_hours", "GPU-h", "Work done for *", "The same for one tenant."},
    {"jobs.by_tenant.*.interruptions", "stops", "Interruptions of *", "The same for one tenant."},
    {"jobs.by_tenant.*.preemptions", "stops", "Pre-emptions of *", "The same for one tenant."},
    {"work.by_pool.*.useful_gpu_hours", "GPU-h", "Useful GPU-hours in *", "The same for one pool."},
    {"work.by_pool.*.lost_gpu_hours", "GPU-h", "Lost GPU-hours in *", "The same for one pool."},
    {"work.by_pool.*.checkpoint_gpu_hours", "GPU-h", "GPU-hours saving in *", "The same for one pool."},
    {"work.by_pool.*.restart_gpu_hours", "GPU-h", "GPU-hours restarting in *", "The same for one pool."},
    {"work.by_pool.*.goodput", "1", "Goodput in *", "The same for one pool."},
    {"work.by_pool.*.stalled_gpu_hours", "GPU-h", "GPU-hours stalled, *", "The same for one pool."},
    {"work.by_pool.*.effective_share", "1", "Effective time in *", "The same for one pool."},
    {"work.by_pool.*.done_gpu_hours", "GPU-h", "Work done in *", "The same for one pool."},
    {"jobs.by_pool.*.interruptions", "stops", "Interruptions in *", "The same for one pool."},
    {"jobs.by_pool.*.preemptions", "stops", "Pre-emptions in *", "The same for one pool."},
    {0},
};

/* Over the tenants and the pools whose bits are set. */
static wy_work sum_of(const wy_work *work, const wy_fleet *fleet, size_t tenant_count, uint64_t tenants, uint64_t pools)
{
    wy_work sum = {0};
    for (size_t i = 0; i < tenant_count * fleet->pool_count; i++) {
        if (!(tenants >> i / fleet->pool_count & pools >> i % fleet->pool_count & 1))
            continue;
        sum.interruptions += work[i].interruptions;
        sum.preemptions += work[i].preemptions;
        if (!wy_fleet_units(fleet, i % fleet->pool_count))
            continue;
        sum.useful += work[i].useful;
        sum.lost += work[i].lost;
        sum.checkpoint += work[i].checkpoint;
        sum.restart += work[i].restart;
        sum.stalled += work[i].stalled;
        sum.done += work[i].done;
    }
    return sum;
}

wy_work wy_work_total(const wy_work *work, const wy_fleet *fleet, wy_tenants tenants)
{
    return sum_of(work, fleet, tenants.count, UINT64_MAX, UINT64_MAX);
}

static void report(wy_work work, const char *breakdown, const char *name, wy_result *result)
{
    g_autofree char *part = g_strjoin(".", "", breakdown, name, NULL);
    wy_result_set(result, work.useful / WY_HOUR, "work%s.useful_gpu_hours", part);
    wy_result_set(result, work.lost / WY_HOUR, "work%s.lost_gpu_hours", part);
    wy_result_set(result, work.checkpoint / WY_HOUR, "work%s.checkpoint_gpu_hours", part);
    wy_result_set(result, work.restart / WY_HOUR, "work%s.restart_gpu_hours", part);
    double held = work.useful + work.lost + work.checkpoint + work.restart;
    wy_result_set_or(result, work.useful / held, "no job held a GPU", "work%s.goodput", part);
    wy_result_set(result, work.stalled / WY_HOUR, "work%s.stalled_gpu_hours", part);
    wy_result_set_or(result, work.useful / (held + work.stalled), "no job held a GPU", "work%s.effective_share", part);
    if (!breakdown && work.interruptions && work.stalled > held / 20)
        wy_result_warn(result,
                       "goodput is %.3g %%, but leaves out the time that stopped jobs waited to start again; with it, "
                       "work.effective_share is %.3g %%, so size spare nodes on that",
                       100 * work.useful / held, 100 * work.useful / (held + work.stalled));
    wy_result_set(result, work.done / WY_HOUR, "work%s.done_gpu_hours", part);
    wy_result_set_count(result, work.interruptions, "jobs%s.interruptions", part);
    wy_result_set_count(result, work.preemptions, "jobs%s.preemptions", part);
}

void wy_report_work(const wy_work *work, const wy_fleet *fleet, wy_tenants tenants, wy_result *result)
{
    wy_result_declare(result, wy_work_terms);
    report(wy_work_total(work, fleet, tenants), NULL, NULL, result);
    for (size_t i = 0; tenants.are_named && i < tenants.count; i++)
        report(sum_of(work, fleet, tenants.count, UINT64_C(1) << i, UINT64_MAX), "by_tenant", tenants.items[i].name,
               result);
    for (size_t i = 0; i < fleet->pool_count; i++)
        if (!fleet->pools[i].is_closed)
            report(sum_of(work, fleet, tenants.count, UINT64_MAX, UINT64_C(1) << i), "by_pool", fleet->pools[i].name,
                   result);
}
