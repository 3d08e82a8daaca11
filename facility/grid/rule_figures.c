/* Each rule's worst case and events. Nothing here may say that a site complies: the operator's own test is wider. */
#include "facility/grid/figures.h"

enum { MOST_EXCERPT_POINTS = 4000 };
#define TOO_SHORT "the period is shorter than the rule's window"

const wy_term wy_rule_terms[] = {
    {"grid.rules.*.worst", "kW", "Worst case of *",
     "The highest value in any window, in the rule's unit: kW, or for a ramp kW/min. Of a rule with several limits, "
     "that of the one with the highest share."},
    {"grid.rules.*.limit", "kW", "Limit of *", "In the same unit."},
    {"grid.rules.*.share", "1", "Worst case of * over its limit", "worst / limit."},
    {"grid.rules.*.events", "events", "Events of *",
     "Unbroken runs of windows that are above the limit. Those of several limits are added."},
    {"grid.rules.*.seconds_above", "s", "Time above *",
     "The ticks or minutes that end such a window. Of several limits, the longest."},
    {"grid.rules.*.measure", "", "* limits", "What the worst case is of."},
    {"grid.rules.*.worst_time", "", "Time of the worst case of *", "The end of the first window that reaches it."},
    {"grid.rules.*.cause", "", "Cause of the worst case of *", "What moved the load most in that window."},
    {"grid.rules.*.operator", "", "Operator of *", "Of a built-in rule: whose it is."},
    {"grid.rules.*.status", "", "Status of *", "Such as draft, issued or unconfirmed."},
    {"grid.rules.*.as_of", "", "Date of *", "That of its document."},
    {"grid.rules.*.source", "", "Source of *", "Its document, which is known only second-hand."},
    {"grid.rules.*.not_checked", "", "Not checked of *", "The parts of the rule that no figure here covers."},
    {"grid.rules.*.applies_above_kw", "kW", "* applies above", "The size of site from which it holds, if known."},
    {"grid.worst_rule", "", "Tightest rule", "The one with the highest share, which grid_excerpt shows."},
    {"grid_rules", "", "Grid rules", "Table: a row for each limit of each rule."},
    {"grid_rules.rule", "", "Rule", "Its name."},
    {"grid_rules.measure", "", "Limits", "What is measured."},
    {"grid_rules.worst", "", "Worst", "The highest value in any window."},
    {"grid_rules.limit", "", "Limit", "In the same unit."},
    {"grid_rules.unit", "", "Unit", "kW or kW/min."},
    {"grid_rules.share", "1", "Of the limit", "worst / limit."},
    {"grid_rules.events", "", "Events", "Unbroken runs of windows that are above the limit."},
    {"grid_rules.seconds_above", "s", "Time above", "The ticks or minutes that end such a window."},
    {"grid_rules.worst_time", "", "When", "The end of the first window that reaches the worst."},
    {"grid_rules.cause", "", "Cause", "What moved the load most in that window."},
    {"grid_excerpt", "", "Around the worst case", "Curve: the load around the worst case of grid.worst_rule."},
    {"grid_excerpt.time_s", "s", "Time from the worst case", "From that rule's worst_time."},
    {"grid_excerpt.facility_kw", "kW", "Before storage", "The facility's power."},
    {"grid_excerpt.grid_kw", "kW", "At the meter", "The same after storage."},
    {0},
};

static const char *unit_of(const wy_rule_part *part)
{
    return part->measure == WY_RAMP ? "kW/min" : "kW";
}

static char *measure_text(const wy_rule_part *part)
{
    wy_label span = wy_duration_text(part->span);
    if (part->measure == WY_BAND)
        return g_strdup_printf("RMS of %g to %g Hz over %s", part->low_hz, MIN(part->high_hz, WY_HIGHEST_HZ),
                               span.text);
    return g_strdup_printf(part->measure == WY_SWING ? "swing within %s" : "ramp over %s", span.text);
}

/* Below zero if the period is shorter than the window. */
static double share_of(const wy_gauge *gauge)
{
    return isnan(gauge->worst) ? -1 : gauge->worst / gauge->part->limit;
}

/* Whether some store always kept the load's swing in the gauge's window below `swing_kw`, so that a later one made it.
 */
static bool was_smoother(const wy_grid_load *load, const wy_gauge *gauge, double swing_kw)
{
    for (size_t i = 0; i < load->spec.grid->store_count; i++) {
        const wy_store *store = load->stores[i];
        if (store->storage->task == WY_SMOOTH && store->storage->within >= (wy_tick)gauge->reach * gauge->step &&
            store->storage->swing_kw < swing_kw && !wy_store_short_ticks(store))
            return true;
    }
    return false;
}

/* A store can put a step off, so the search then goes a minute further back. */
const char *wy_worst_cause(const wy_grid_load *load, const wy_gauge *gauge, const wy_causes *causes)
{
    if (!(gauge->worst > 0))
        return "";
    wy_tick reach = (wy_tick)gauge->reach * gauge->step - 1 + (load->spec.grid->store_count ? WY_MINUTE : 0);
    double swing_kw = wy_gauge_worst_swing(gauge, gauge->after_kw);
    if (was_smoother(load, gauge, swing_kw))
        return "storage";
    int sign = gauge->part->measure == WY_FALL ? -1 : 0;
    wy_load_step step =
        causes ? wy_causes_largest(causes, gauge->worst_at - reach, gauge->worst_at + gauge->step - 1, sign)
               : (wy_load_step){0};
    if (fabs(step.kw) > swing_kw / 4)
        return wy_cause_names[step.cause];
    if (wy_gauge_worst_swing(gauge, gauge->before_kw) < swing_kw / 2)
        return "storage";
    return causes ? wy_cause_names[WY_NO_CAUSE] : "";
}

static wy_label time_of(const wy_grid_load *load, const wy_gauge *gauge)
{
    return isnan(gauge->worst) ? (wy_label){""} : wy_time_text(load->spec.period->start_utc + gauge->worst_at);
}

static void put_row(const wy_grid_load *load, const wy_rule *rule, const wy_gauge *gauge, const wy_causes *causes,
                    wy_frame *table)
{
    g_autofree char *measure = measure_text(gauge->part);
    bool is_known = !isnan(gauge->worst);
    wy_frame_put_text(table, "rule", rule->name);
    wy_frame_put_text(table, "measure", measure);
    wy_frame_put(table, "worst", gauge->worst);
    wy_frame_put(table, "limit", gauge->part->limit);
    wy_frame_put_text(table, "unit", unit_of(gauge->part));
    wy_frame_put(table, "share", gauge->worst / gauge->part->limit);
    wy_frame_put(table, "events", is_known ? (double)gauge->events : NAN);
    wy_frame_put(table, "seconds_above", is_known ? wy_seconds(gauge->ticks_above) : NAN);
    wy_frame_put_text(table, "worst_time", time_of(load, gauge).text);
    wy_frame_put_text(table, "cause", wy_worst_cause(load, gauge, causes));
    if (!is_known)
        wy_result_warn(table->owner, "grid.rules.%s: the period is too short to check its %s", rule->name, measure);
    if (gauge->events)
        wy_result_warn(table->owner,
                       "grid.rules.%s is broken %" G_GINT64_FORMAT " time%s: the %s reaches %.0f %s, against %g",
                       rule->name, gauge->events, gauge->events == 1 ? "" : "s", measure, gauge->worst,
                       unit_of(gauge->part), gauge->part->limit);
}

/* The first two terms take the unit of the part. */
static void set_worst(const wy_grid_load *load, const char *name, const wy_gauge *gauge, const wy_causes *causes,
                      wy_result *result)
{
    for (const wy_term *term = wy_rule_terms; term < wy_rule_terms + 2; term++)
        wy_result_declare_copy(result, &(wy_term){term->name, unit_of(gauge->part), term->label, term->help});
    const char *cause = wy_worst_cause(load, gauge, causes);
    g_autofree char *measure = measure_text(gauge->part);
    wy_result_set_or(result, gauge->worst, TOO_SHORT, "grid.rules.%s.worst", name);
    wy_result_set(result, gauge->part->limit, "grid.rules.%s.limit", name);
    wy_result_set_or(result, gauge->worst / gauge->part->limit, TOO_SHORT, "grid.rules.%s.share", name);
    wy_result_set_text(result, measure, "grid.rules.%s.measure", name);
    if (!isnan(gauge->worst))
        wy_result_set_text(result, time_of(load, gauge).text, "grid.rules.%s.worst_time", name);
    if (*cause)
        wy_result_set_text(result, cause, "grid.rules.%s.cause", name);
}

/* Returns the gauge of its tightest part. */
static const wy_gauge *report_rule(const wy_grid_load *load, const wy_rule *rule, const wy_gauge *gauges,
                                   const wy_causes *causes, wy_frame *table)
{
    const wy_gauge *tightest = gauges;
    int64_t events = 0;
    wy_tick ticks_above = 0;
    for (const wy_gauge *gauge = gauges; gauge < gauges + rule->part_count; gauge++) {
        put_row(load, rule, gauge, causes, table);
        tightest = share_of(gauge) > share_of(tightest) ? gauge : tightest;
        events += gauge->events;
        ticks_above = MAX(ticks_above, gauge->ticks_above);
    }
    set_worst(load, rule->name, tightest, causes, table->owner);
    bool is_checked = !isnan(tightest->worst);
    if (is_checked)
        wy_result_set_count(table->owner, events, "grid.rules.%s.events", rule->name);
    else
        wy_result_set_absent(table->owner, TOO_SHORT, "grid.rules.%s.events", rule->name);
    wy_result_set_or(table->owner, is_checked ? wy_seconds(ticks_above) : NAN, TOO_SHORT, "grid.rules.%s.seconds_above",
                     rule->name);
    return tightest;
}

/* A long one keeps the lowest and the highest sample of each run, so that no swing is lost. */
static void report_excerpt(const wy_gauge *gauge, wy_result *result)
{
    wy_frame *curve = wy_result_add_frame(result, "grid_excerpt", true);
    size_t count = (size_t)((gauge->excerpt_to - gauge->excerpt_from) / gauge->step);
    size_t each = (count + MOST_EXCERPT_POINTS - 1) / MOST_EXCERPT_POINTS;
    for (size_t i = 0; i < count; i += each) {
        size_t first = i - (each > 1 ? i % (2 * each) : 0), run = each > 1 ? MIN(2 * each, count - first) : 1;
        wy_extent before = wy_extent_of(gauge->before_kw + first, run),
                  after = wy_extent_of(gauge->after_kw + first, run);
        wy_frame_put(curve, "time_s", wy_seconds(gauge->excerpt_from + (wy_tick)i * gauge->step - gauge->worst_at));
        wy_frame_put(curve, "facility_kw", i == first ? before.least : before.most);
        wy_frame_put(curve, "grid_kw", i == first ? after.least : after.most);
    }
}

void wy_report_rules(const wy_grid_load *load, const wy_causes *causes, wy_result *result)
{
    const wy_grid *grid = load->spec.grid;
    if (!grid->rule_count)
        return;
    wy_result_declare(result, wy_rule_terms);
    wy_frame *table = wy_result_add_frame(result, "grid_rules", false);
    const wy_gauge *gauges = load->gauges, *tightest = NULL;
    const char *name = NULL;
    for (const wy_rule *rule = grid->rules; rule < grid->rules + grid->rule_count; gauges += rule++->part_count) {
        const wy_gauge *own = report_rule(load, rule, gauges, causes, table);
        if (!isnan(own->worst) && (!tightest || share_of(own) > share_of(tightest))) {
            tightest = own;
            name = rule->name;
        }
    }
    if (!tightest)
        return;
    wy_result_set_text(result, name, "grid.worst_rule");
    report_excerpt(tightest, result);
}

void wy_report_rule_notes(const wy_rule *rule, wy_result *result)
{
    const char *const texts[][2] = {{"operator", rule->grid_operator},
                                    {"status", rule->status},
                                    {"as_of", rule->as_of},
                                    {"source", rule->source},
                                    {"not_checked", rule->not_checked}};
    wy_result_declare(result, wy_rule_terms);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1])
            wy_result_set_text(result, texts[i][1], "grid.rules.%s.%s", rule->name, texts[i][0]);
    if (!isnan(rule->applies_above_kw))
        wy_result_set(result, rule->applies_above_kw, "grid.rules.%s.applies_above_kw", rule->name);
    wy_result_warn(
        result,
        "grid.rules.%s is a second-hand reading of %s's rule (%s, as of %s), and ticks show nothing above 5 Hz%s%s",
        rule->name, rule->grid_operator, rule->status, rule->as_of, rule->not_checked ? "; not checked: " : "",
        rule->not_checked ? rule->not_checked : "");
}
