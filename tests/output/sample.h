/* Results and faults that the tests of the writers share. */
#pragma once

#include <math.h>
#include <signal.h>
#include <sys/resource.h>

#include "core/result.h"
#include "tests/support/check.h"

#define START_OF_2018 (INT64_C(1514764800) * WY_SECOND)

/* A result with one of everything, and `steps` minutes of series if that is not 0. */
static inline wy_result *sample_result(size_t steps)
{
    static const wy_term terms[] = {
        {"it.mean_kw", "kW", "Mean power", "The mean."},
        {"it.capacity_factor", "1", "Capacity factor", "Mean over rated."},
        {"it.boundary", "", "Boundary", "What is counted."},
        {"jobs.submitted", "jobs", "Submitted", "All jobs."},
        {"by_pool.*.peak_kw", "kW", "Peak of *", "A pool's peak."},
        {"cost.total", "", "Cost", "The bill."},
        {"it_kw", "kW", "IT power", "Mean power."},
        {"busy_nodes", "nodes", "Busy nodes", "Nodes with a job."},
        {"months", "", "By month", "Energy by month."},
        {"months.name", "", "Month", "Its name."},
        {"months.energy_mwh", "MWh", "Energy", "Its energy."},
        {"duration", "", "Load duration", "A curve."},
        {"duration.kw", "kW", "Power", "Its height."},
        {"nothing", "", "Nothing", "A table without rows."},
        {0},
    };
    wy_result *result = wy_result_new();
    wy_result_declare(result, terms);
    wy_result_set(result, 5912, "it.mean_kw");
    wy_result_set(result, 0.591, "it.capacity_factor");
    wy_result_set_text(result, "gpu+cpu", "it.boundary");
    wy_result_set_count(result, 3700000, "jobs.submitted");
    wy_result_set(result, 0.1 + 0.2, "by_pool.h100.peak_kw");
    wy_result_set_absent(result, "no tariff", "cost.total");
    wy_result_warn(result, "Zürich says \"0.10000\" \\");
    wy_result_add_source(result, (wy_source){"scenario", "site.yaml", "abc123", "user"});
    result->scenario = wy_yaml_parse("jobs: {utilization: 0.8}\nname: '007'\n", "site.yaml", NULL, true, NULL);

    wy_frame *months = wy_result_add_frame(result, "months", false);
    wy_frame_put_text(months, "name", "März");
    wy_frame_put(months, "energy_mwh", 4400.5);
    wy_frame_put_text(months, "name", "");
    wy_frame_put(months, "energy_mwh", NAN);
    wy_frame_put(wy_result_add_frame(result, "duration", true), "kw", 7300);
    wy_result_add_frame(result, "nothing", false);
    if (!steps)
        return result;

    result->axis = (wy_axis){START_OF_2018, (wy_tick)steps * WY_MINUTE, WY_MINUTE};
    double *power = g_new(double, steps), *nodes = g_new(double, steps);
    for (size_t i = 0; i < steps; i++) {
        power[i] = 1000 + (double)i / 3;
        nodes[i] = (double)i;
    }
    wy_result_add_series(result, "it_kw", power);
    wy_result_add_series(result, "busy_nodes", nodes);
    return result;
}

/* The caller frees it. */
static inline char *text_of(const char *path)
{
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

/* Writes past this size then fail, as on a full disk. RLIM_INFINITY lifts the limit. */
static inline void limit_file_size(rlim_t bytes)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}
