/* Each parent against the sum of its children. */
#include <math.h>

#include "facility/audit/meters/state.h"

/* What a parent and its children read, in kW x ticks. */
typedef struct {
    wy_tick from, to, ticks;
    double parent, children;
} tally;

static void add(tally *sum, const wy_match *match)
{
    sum->from = sum->ticks ? sum->from : match->from;
    sum->to = match->to;
    sum->ticks += match->ticks;
    sum->parent += match->means[0] * (double)match->ticks;
    sum->children += wy_match_sum(match, 1, match->channels->len) * (double)match->ticks;
}

static double mwh(double kw_ticks)
{
    return kw_ticks / WY_HOUR / 1000;
}

static double unseen_share(const tally *sum)
{
    return wy_unless_rounding((sum->parent - sum->children) / fabs(sum->parent));
}

static void put_period(wy_frame *frame, const char *parent, const tally *period)
{
    wy_frame_put_text(frame, "parent", parent);
    wy_frame_put_text(frame, "start", wy_time_text(period->from).text);
    wy_frame_put_text(frame, "end", wy_time_text(period->to).text);
    wy_frame_put(frame, "parent_mwh", mwh(period->parent));
    wy_frame_put(frame, "children_mwh", mwh(period->children));
    wy_frame_put(frame, "unseen_share", unseen_share(period));
}

/* Windows that fail one after another are one period. */
static GArray *failed_periods(const wy_audit *audit, const GPtrArray *channels, double least, double most, tally *all)
{
    GArray *periods = g_array_new(FALSE, TRUE, sizeof(tally));
    g_auto(wy_match) match = wy_match_start(channels, audit->keys->window, audit->zone);
    for (bool last_failed = false; wy_match_next(&match);) {
        double unseen_kw = match.means[0] - wy_match_sum(&match, 1, channels->len), size_kw = fabs(match.means[0]);
        bool fails = unseen_kw < (least - WY_ROUNDING) * size_kw || unseen_kw > (most + WY_ROUNDING) * size_kw;
        if (fails && !(last_failed && match.from - all->to < audit->keys->window))
            g_array_set_size(periods, periods->len + 1);
        if (fails)
            add(&g_array_index(periods, tally, periods->len - 1), &match);
        add(all, &match);
        last_failed = fails;
    }
    return periods;
}

static void report_balance(const wy_audit *audit, const wy_meter *parent, const GPtrArray *channels,
                           const char *children, wy_frame *frame)
{
    const wy_meter_keys *keys = parent->keys;
    double tolerance = isnan(keys->tolerance) ? audit->keys->tolerance : keys->tolerance;
    double least = (keys->loss ? keys->loss->min : 0) - tolerance,
           most = (keys->loss ? keys->loss->max : 0) + tolerance;
    tally all = {0};
    g_autoptr(GArray) periods = failed_periods(audit, channels, least, most, &all);
    const tally *failed = (const tally *)periods->data;
    wy_tick failed_ticks = 0;
    for (guint i = 0; i < periods->len; i++) {
        failed_ticks += failed[i].ticks;
        if (i < WY_MOST_SPANS_LISTED)
            put_period(frame, parent->name, &failed[i]);
    }

    wy_result *result = audit->result;
    const char *name = parent->name;
    wy_result_set_text(result, all.ticks && !periods->len ? "passed" : "failed", "balance.%s.result", name);
    wy_result_set_text(result, children, "balance.%s.children", name);
    wy_result_set_or(result, unseen_share(&all), "it has no matched energy", "balance.%s.unseen_share", name);
    wy_result_set(result, least, "balance.%s.least_share", name);
    wy_result_set(result, most, "balance.%s.most_share", name);
    wy_result_set(result, wy_hours(all.ticks), "balance.%s.matched_hours", name);
    wy_result_set(result, wy_hours(failed_ticks), "balance.%s.failed_hours", name);
    wy_result_set_count(result, periods->len, "balance.%s.failed_periods", name);
    if (!all.ticks)
        wy_audit_fault(audit, name, "%s and its children (%s) %s", name, children, WY_UNMATCHED);
    else if (periods->len)
        wy_audit_fault(audit, name,
                       "%s and the sum of its children (%s) differ by more than the tolerance of %g %% for %g of %g "
                       "hours, in %u period%s, first from %s to %s",
                       name, children, 100 * tolerance, wy_hours(failed_ticks), wy_hours(all.ticks), periods->len,
                       periods->len == 1 ? "" : "s", wy_time_text(failed->from).text, wy_time_text(failed->to).text);
}

void wy_audit_report_balances(const wy_audit *audit)
{
    wy_frame *frame = wy_result_add_frame(audit->result, "failed_periods", false);
    for (wy_meter *parent = audit->meters, *end = parent + audit->count; parent < end; parent++) {
        g_autoptr(GPtrArray) channels = g_ptr_array_new();
        g_autoptr(GString) children = g_string_new(NULL);
        g_ptr_array_add(channels, &parent->readings);
        for (wy_meter *child = audit->meters; child < end; child++)
            if (child->parent == parent) {
                g_ptr_array_add(channels, &child->readings);
                g_string_append_printf(children, "%s%s", children->len ? ", " : "", child->name);
            }
        if (children->len)
            report_balance(audit, parent, channels, children->str, frame);
    }
}
