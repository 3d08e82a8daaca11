/* The meters beside a simulated run. */
#include <math.h>

#include "core/result_parts.h"
#include "core/series.h"
#include "facility/audit/meters/state.h"

/* The run is channel 0. Returns the matched ticks. */
static wy_tick report_energy_and_peak(wy_result *result, const GPtrArray *channels, const char *role)
{
    double run_kwh = 0, metered_kwh = 0, run_peak_kw = -INFINITY, metered_peak_kw = -INFINITY;
    wy_tick ticks = 0;
    g_auto(wy_match) match = wy_match_start(channels, 0, NULL);
    while (wy_match_next(&match)) {
        double metered_kw = wy_match_sum(&match, 1, channels->len);
        run_kwh += match.means[0] * wy_hours(match.ticks);
        metered_kwh += metered_kw * wy_hours(match.ticks);
        run_peak_kw = MAX(run_peak_kw, match.means[0]);
        metered_peak_kw = MAX(metered_peak_kw, metered_kw);
        ticks += match.ticks;
    }
    if (!ticks)
        return 0;
    wy_result_set(result, wy_hours(ticks), "against.%s.matched_hours", role);
    wy_result_set(result, metered_kwh / 1000, "against.%s.metered_mwh", role);
    wy_result_set(result, run_kwh / 1000, "against.%s.run_mwh", role);
    wy_result_set_or(result, wy_unless_rounding(run_kwh / metered_kwh - 1), "the meters read zero",
                     "against.%s.bias_share", role);
    wy_result_set(result, metered_peak_kw, "against.%s.metered_peak_kw", role);
    wy_result_set(result, run_peak_kw, "against.%s.run_peak_kw", role);
    wy_result_set(result, run_peak_kw - metered_peak_kw, "against.%s.peak_error_kw", role);
    wy_result_set_or(result, wy_unless_rounding(run_peak_kw / metered_peak_kw - 1), "the meters read zero",
                     "against.%s.peak_error_share", role);
    return ticks;
}

/* With n - 1 degrees of freedom, as OpenStudio's UtilityBill::CVRMSE has it for a calibrated simulation. */
static void report_cv_rmse(const wy_audit *audit, const GPtrArray *channels, const char *role)
{
    double squares = 0, sum_kw = 0, count = 0;
    g_auto(wy_match) match = wy_match_start(channels, audit->keys->window, audit->zone);
    while (wy_match_next(&match)) {
        double metered_kw = wy_match_sum(&match, 1, channels->len);
        squares += pow(match.means[0] - metered_kw, 2);
        sum_kw += metered_kw;
        count++;
    }
    wy_result_set_or(audit->result, wy_unless_rounding(sqrt(squares / (count - 1)) / fabs(sum_kw / count)),
                     "it needs two windows, and meters that read more than zero", "against.%s.cv_rmse_share", role);
}

/* The run's series on the axis of the meters' own, for a chart of both. */
static bool add_series(const wy_audit *audit, const wy_channel *run, const char *role, GError **error)
{
    g_autofree char *name = g_strconcat("run.", role, NULL);
    return wy_audit_add_series(audit->result, run, name, NULL, error);
}

static bool compare_role(const wy_audit *audit, const wy_result *run, const double *values, GPtrArray *channels,
                         const char *role, GError **error)
{
    wy_axis axis = run->axis;
    wy_tick step = MAX(axis.step, WY_MINUTE);
    /* A run may start at any second, as that of a log does. Its minutes are then cut again at the clock's. */
    wy_tick early = step == WY_MINUTE ? axis.start_utc - wy_floor_div(axis.start_utc, step) * step : 0;
    size_t count = (size_t)wy_steps(early + axis.length, step);
    g_autofree double *means = wy_series_new(count, error);
    if (!means)
        return false;
    g_autofree wy_tick *edges = g_new(wy_tick, count + 1);
    for (size_t i = 0; i <= count; i++)
        edges[i] = axis.start_utc + CLAMP((wy_tick)i * step - early, 0, axis.length);
    for (size_t i = 0; i < count; i++)
        means[i] = wy_series_integral(values, axis.step, edges[i] - axis.start_utc, edges[i + 1] - axis.start_utc) /
                   (double)(edges[i + 1] - edges[i]);
    wy_channel simulated = {count, edges, means};
    g_ptr_array_insert(channels, 0, &simulated);
    if (!report_energy_and_peak(audit->result, channels, role))
        return wy_fail(error,
                       "the run (%s to %s) and the %s meters (%s to %s) share no interval; run the scenario over the "
                       "meters' period, with a step that fits theirs",
                       wy_time_text(edges[0]).text, wy_time_text(edges[count]).text, role,
                       wy_result_text(audit->result, "period.start"), wy_result_text(audit->result, "period.end"));
    report_cv_rmse(audit, channels, role);
    return add_series(audit, &simulated, role, error);
}

bool wy_audit_report_against(const wy_audit *audit, const wy_result *run, GError **error)
{
    if (!wy_result_series(run, "it_kw"))
        return wy_fail(error, "the result to compare with has no series it_kw; name a folder of `wattyear run`");
    bool has_compared = false;
    for (wy_meter_role role = WY_FACILITY_ROLE; role <= WY_IT_ROLE; role++) {
        const wy_series *series = wy_result_series(run, role == WY_IT_ROLE ? "it_kw" : "facility_kw");
        const char *name = wy_meter_role_names[role];
        g_autoptr(GPtrArray) channels = g_ptr_array_new();
        if (!wy_audit_add_role(audit, role, channels))
            continue;
        if (!series)
            wy_result_warn(audit->result, "the run has no facility.plant, so the facility meters are not compared");
        else if (!compare_role(audit, run, series->values, channels, name, error))
            return false;
        has_compared |= series != NULL;
    }
    if (!has_compared)
        return wy_fail(error, "no meter can be compared with the run; give one role: it, or role: facility if the run "
                              "has a facility.plant");
    const char *boundary = wy_result_text(run, "it.boundary");
    if (boundary && !g_str_equal(boundary, "wall"))
        wy_result_warn(audit->result, "the run's IT power is at the %s boundary, so it understates what a meter reads",
                       boundary);
    wy_result_rest_on(audit->result, run);
    return true;
}
