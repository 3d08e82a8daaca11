#include "sim/scenario/grid/rules.h"

#include "core/builtin.h"
#include "facility/grid/figures.h"

typedef struct {
    const wy_yaml *node;
    const char *built_in;
    double swing_kw, ramp_kw_per_min, rms_kw;
    wy_tick within, over;
    wy_items band_hz;
} rule_keys;

/* A file of data/rules/. */
typedef struct {
    const wy_yaml *node;
    const char *grid_operator, *status, *as_of, *source, *not_checked;
    double applies_above_kw;
    wy_items limits;
} built_in_keys;

#define DROPS(...) \
    .alternative = 1, .drops = (const char *const[]) \
    { \
        __VA_ARGS__, NULL \
    }

const wy_section wy_rule_section = {
    sizeof(rule_keys),
    (const wy_key[]){
        {WY_KEY(rule_keys, built_in, TEXT),
         "An operator's rule, second-hand: aeso, atc, caiso, ercot, ieso, lipa, miso or southern.",
         DROPS("within", "over", "band_hz")},
        {WY_KEY(rule_keys, swing_kw, NUMBER), "Limits the maximum less the minimum in any span of `within`.",
         WY_LIMIT_RANGE, .unit = "kW", DROPS("over", "band_hz")},
        {WY_KEY(rule_keys, ramp_kw_per_min, NUMBER),
         "Limits the change of the sliding one-minute mean across `over`, a minute.", WY_LIMIT_RANGE, .unit = "kW/min",
         DROPS("within", "band_hz")},
        {WY_KEY(rule_keys, rms_kw, NUMBER),
         "Limits the root mean square of the load's part in `band_hz`, in any span of `within`.", WY_LIMIT_RANGE,
         .unit = "kW", DROPS("over")},
        {WY_KEY(rule_keys, within, DURATION),
         "The span of a swing, or of rms_kw, where it is by default a minute or three periods of the lowest frequency.",
         WY_SPAN_RANGE},
        {WY_KEY(rule_keys, over, DURATION), "The span of a ramp. By default, 1min.", WY_SPAN_RANGE},
        {WY_KEY(rule_keys, band_hz, NUMBER), "The lowest and the highest frequency. Ticks show nothing above 5 Hz.",
         WY_LIST_OF, .unit = "Hz", .min = 0.001, .max = 1000},
        {0},
    },
    "built_in"};

static const wy_section built_in_section = {
    sizeof(built_in_keys),
    (const wy_key[]){
        {"operator", offsetof(built_in_keys, grid_operator), WY_KEY_TEXT, "Whose rule it is.", .required = true},
        {WY_KEY(built_in_keys, status, TEXT), "Such as draft or issued.", .required = true},
        {WY_KEY(built_in_keys, as_of, TEXT), "The date of its document.", .required = true},
        {WY_KEY(built_in_keys, source, TEXT), "That document.", .required = true},
        {WY_KEY(built_in_keys, not_checked, TEXT), "What the limits leave out."},
        {WY_KEY(built_in_keys, applies_above_kw, NUMBER), "The size of site from which it holds."},
        {WY_KEY(built_in_keys, limits, SECTION), "As a scenario's rules.", WY_LIST_OF, .section = &wy_rule_section},
        {0},
    }};

/* Fails if the rule has one of the NULL-terminated `keys`, which do not go with its `kind`. */
static bool lacks(const rule_keys *stated, const char *kind, const char *const *keys, GError **error)
{
    for (; *keys; keys++)
        if (wy_yaml_get(stated->node, *keys))
            return wy_fail_at(error, wy_keys_place(stated->node, *keys),
                              "%s does not go with %s; a rule has swing_kw and within, ramp_kw_per_min and over, or "
                              "rms_kw and band_hz",
                              *keys, kind);
    return true;
}

static bool read_band(const rule_keys *stated, wy_rule_part *part, GError **error)
{
    const double *hz = stated->band_hz.values;
    if (stated->band_hz.count != 2 || hz[0] >= MIN(hz[1], WY_HIGHEST_HZ))
        return wy_fail_at(error, wy_keys_place(stated->node, "band_hz"),
                          "band_hz takes two rising frequencies, the first below the 5 Hz that ticks of 0.1 s can "
                          "show; write [0.1, 2] or the like");
    wy_tick span = stated->within == WY_UNSET ? MAX(WY_MINUTE, llround(3 * WY_SECOND / hz[0])) : stated->within;
    *part = (wy_rule_part){WY_BAND, stated->rms_kw, span, hz[0], hz[1]};
    return lacks(stated, "rms_kw", (const char *[]){"over", NULL}, error);
}

static bool read_part(const rule_keys *stated, wy_rule_part *part, GError **error)
{
    if (!isnan(stated->rms_kw))
        return read_band(stated, part, error);
    if (!isnan(stated->ramp_kw_per_min)) {
        *part = (wy_rule_part){WY_RAMP, stated->ramp_kw_per_min, stated->over == WY_UNSET ? WY_MINUTE : stated->over};
        return lacks(stated, "ramp_kw_per_min", (const char *[]){"within", "band_hz", NULL}, error);
    }
    if (isnan(stated->swing_kw))
        return wy_fail_at(error, stated->node,
                          "the rule has no limit; give swing_kw, ramp_kw_per_min or rms_kw, or name a built-in one");
    *part = (wy_rule_part){WY_SWING, stated->swing_kw, stated->within};
    return lacks(stated, "swing_kw", (const char *[]){"over", "band_hz", NULL}, error) &&
           (stated->within != WY_UNSET ||
            wy_fail_at(error, stated->node, "swing_kw needs a span; add within: 5s or the like"));
}

static bool read_built_in(wy_site *site, const rule_keys *stated, wy_rule *rule, GError **error)
{
    g_autofree char *name = g_ascii_strdown(stated->built_in, -1);
    const char *text = wy_builtin_yaml("rules", "built-in rule", name, error);
    if (!text)
        return wy_fail_under(error, wy_keys_place(stated->node, "built_in"));
    wy_yaml *tree = wy_site_keep(site, wy_yaml_parse(text, name, NULL, true, error), (GDestroyNotify)wy_yaml_free);
    const built_in_keys *own = tree ? wy_keys_bind(&built_in_section, tree, site->owned, error) : NULL;
    if (!own || !lacks(stated, "a built-in rule", (const char *[]){"within", "over", "band_hz", NULL}, error))
        return false;
    *rule = (wy_rule){rule->name,
                      MIN(own->limits.count, WY_MOST_RULE_PARTS),
                      .grid_operator = own->grid_operator,
                      own->status,
                      own->as_of,
                      own->source,
                      own->not_checked,
                      own->applies_above_kw};
    for (size_t i = 0; i < rule->part_count; i++)
        if (!read_part(wy_item(own->limits, const rule_keys *, i), &rule->parts[i], error))
            return false;
    g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *role = g_strconcat("grid.rules.", rule->name, NULL);
    wy_result_add_source(site->notes, (wy_source){role, name, sha256, "built-in"});
    wy_report_rule_notes(rule, site->notes);
    return true;
}

/* The time of the quickest change that a part is meant to see. */
static wy_tick shortest_change(const wy_rule_part *part)
{
    if (part->measure == WY_BAND)
        return llround(WY_SECOND / MIN(part->high_hz, WY_HIGHEST_HZ));
    return part->measure == WY_RAMP ? 2 * part->span : part->span;
}

static bool check_resolution(const wy_site *site, const wy_rule *rule, const wy_yaml *place, GError **error)
{
    bool by_minute = site->settings->resolution == WY_MINUTE;
    for (const wy_rule_part *part = rule->parts; part < rule->parts + rule->part_count; part++) {
        if (by_minute && wy_rule_part_needs_ticks(part))
            return wy_fail_at(
                error, place,
                "grid.rules.%s looks within a minute, which one-minute means cannot show; add resolution: "
                "0.1s",
                rule->name);
        if (by_minute && part->measure == WY_SWING)
            wy_result_warn(site->notes,
                           "grid.rules.%s sees one-minute means, which hide shorter swings; add "
                           "resolution: 0.1s",
                           rule->name);
        if (site->it_load && site->it_load->axis.step * 2 > shortest_change(part))
            wy_result_warn(site->notes,
                           "grid.rules.%s looks closer than the %s between it_load's readings, so it sees only their "
                           "steps; give a finer file",
                           rule->name, wy_duration_text(site->it_load->axis.step).text);
        if (part->high_hz > WY_HIGHEST_HZ)
            wy_result_warn(site->notes, "grid.rules.%s: ticks show nothing above 5 Hz, so 5 to %g Hz is not checked",
                           rule->name, part->high_hz);
    }
    return true;
}

bool wy_site_read_rules(wy_site *site, wy_items stated, GError **error)
{
    if (stated.count > WY_MOST_RULES)
        return wy_fail_at(error, stated.node, "there are more than %d rules; check them in several runs",
                          WY_MOST_RULES);
    wy_rule *rules = wy_site_keep(site, g_new0(wy_rule, stated.count), g_free);
    for (size_t i = 0; i < stated.count; i++) {
        const rule_keys *own = wy_item(stated, const rule_keys *, i);
        rules[i] = (wy_rule){wy_item_name(stated, i), 1};
        if (!(own->built_in ? read_built_in(site, own, &rules[i], error) : read_part(own, rules[i].parts, error)) ||
            !check_resolution(site, &rules[i], own->node, error))
            return false;
    }
    site->grid.rules = rules;
    site->grid.rule_count = stated.count;
    return true;
}
