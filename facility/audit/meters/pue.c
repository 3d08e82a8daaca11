/* PUE, DCiE and WUE over matched intervals. */
#include <math.h>

#include "facility/audit/meters/state.h"
#include "facility/plant/figures.h"

/* The meters of one role over the IT meters. Sums are in the meters' unit x hours. */
typedef struct {
    GPtrArray *channels;
    guint first_it;
    double *sums; /* of each channel */
    double above, it;
    wy_period span;
    wy_tick ticks;
} ratio;

static void ratio_clear(ratio *sum)
{
    g_ptr_array_unref(sum->channels);
    g_free(sum->sums);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ratio, ratio_clear)

/* It has no ticks if either role has no meter. */
static ratio measure(const wy_audit *audit, wy_meter_role role)
{
    ratio sum = {g_ptr_array_new(), .span.zone = audit->zone};
    sum.first_it = wy_audit_add_role(audit, role, sum.channels);
    guint count = wy_audit_add_role(audit, WY_IT_ROLE, sum.channels);
    if (!sum.first_it || count == sum.first_it)
        return sum;
    sum.sums = g_new0(double, count);
    g_auto(wy_match) match = wy_match_start(sum.channels, 0, NULL);
    while (wy_match_next(&match)) {
        sum.span.start_utc = sum.ticks ? sum.span.start_utc : match.from;
        sum.span.length = match.to - sum.span.start_utc;
        sum.ticks += match.ticks;
        for (guint i = 0; i < count; i++)
            sum.sums[i] += match.means[i] * wy_hours(match.ticks);
    }
    for (guint i = 0; i < count; i++)
        *(i < sum.first_it ? &sum.above : &sum.it) += sum.sums[i];
    return sum;
}

static void report_months(const wy_audit *audit, const ratio *pue)
{
    wy_frame *frame = wy_result_add_frame(audit->result, "facility_monthly", false);
    g_auto(wy_match) match = wy_match_start(pue->channels, 0, NULL);
    for (bool has_more = wy_match_next(&match); has_more;) {
        wy_tick from = match.from - pue->span.start_utc, ticks = 0;
        wy_tick end_utc = pue->span.start_utc + MAX(wy_period_next_month(&pue->span, from), from + 1);
        double facility_kwh = 0, it_kwh = 0;
        for (; has_more && match.from < end_utc; has_more = wy_match_next(&match)) {
            facility_kwh += wy_match_sum(&match, 0, pue->first_it) * wy_hours(match.ticks);
            it_kwh += wy_match_sum(&match, pue->first_it, pue->channels->len) * wy_hours(match.ticks);
            ticks += match.ticks;
        }
        wy_put_facility_month(frame, &pue->span, from, it_kwh / 1000, facility_kwh / 1000);
        wy_frame_put(frame, "matched_hours", wy_hours(ticks));
    }
}

/* A meter's error is a share of all that it reads, and is independent of the others'. So the relative errors add in
 * squares, each weighted by the meter's part of the numerator or the denominator. */
static void report_uncertainty(const wy_audit *audit, const ratio *pue)
{
    double squares = 0;
    for (size_t i = 0; i < audit->count; i++) {
        guint index;
        if (g_ptr_array_find(pue->channels, &audit->meters[i].readings, &index))
            squares += pow(
                audit->meters[i].keys->accuracy * pue->sums[index] / (index < pue->first_it ? pue->above : pue->it), 2);
    }
    wy_result_set_or(audit->result, fabs(pue->above / pue->it) * sqrt(squares),
                     "it needs the accuracy of every facility and IT meter", "facility.pue_uncertainty");
}

static void report_category(const wy_audit *audit)
{
    int64_t lowest = INT64_MAX;
    for (size_t i = 0; i < audit->count; i++)
        if (audit->meters[i].role == WY_IT_ROLE)
            lowest = MIN(lowest, audit->meters[i].keys->category);
    if (lowest == WY_UNSET)
        wy_result_set_absent(audit->result,
                             "it needs the category of every IT meter: 1 at the UPS output, 2 at the PDU output, 3 at "
                             "the equipment",
                             "facility.pue_category");
    else
        wy_result_set_count(audit->result, lowest, "facility.pue_category");
}

static void report_wue(const wy_audit *audit)
{
    g_auto(ratio) wue = measure(audit, WY_WATER_ROLE);
    if (wue.sums)
        wy_result_set_or(audit->result, 3600 * wue.above / wue.it, "the water and IT meters have no matched IT energy",
                         "facility.wue_l_per_kwh");
}

void wy_audit_report_pue(const wy_audit *audit)
{
    wy_result *result = audit->result;
    g_auto(ratio) pue = measure(audit, WY_FACILITY_ROLE);
    if (!pue.sums) {
        wy_result_set_absent(result, "it needs a meter with role: facility and one with role: it", "facility.pue");
    } else if (!pue.ticks) {
        wy_result_set_absent(result, "the facility and IT meters share no interval", "facility.pue");
        wy_audit_fault(audit, "", "the facility and IT meters " WY_UNMATCHED);
    } else {
        wy_result_set(result, pue.it / 1000, "it.energy_mwh");
        wy_report_facility_energy(&pue.span, pue.ticks, pue.it / 1000, pue.above / 1000,
                                  pue.it > 0 ? pue.above / pue.it : NAN, result);
        wy_result_set(result, wy_hours(pue.ticks), "facility.matched_hours");
        report_uncertainty(audit, &pue);
        report_category(audit);
        report_months(audit, &pue);
        if (pue.above < pue.it * (1 - WY_ROUNDING))
            wy_audit_fault(audit, "",
                           "the PUE is %.3f, but IT cannot use more than the facility; check the meters' roles, units "
                           "and multipliers",
                           pue.above / pue.it);
    }
    report_wue(audit);
}
