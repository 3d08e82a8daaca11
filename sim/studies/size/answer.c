#include "sim/studies/size/answer.h"

#include <math.h>

#include "core/result_parts.h"
#include "output/format.h"
#include "sim/studies/provenance.h"

typedef struct {
    const wy_size_spec *spec;
    const wy_search *search;
    const wy_result *sample;
    const wy_trial *best, *next; /* either may be NULL */
    wy_result *result;
} report;

static wy_label text_at(const report *self, size_t position)
{
    return wy_range_text(&self->search->candidates.values, wy_search_trial(self->search, position)->index);
}

static void set_value(const report *self, const wy_trial *trial, const char *name)
{
    const wy_range *values = &self->search->candidates.values;
    double number = wy_range_number(values, trial->index);
    if (values->places || values->is_duration)
        wy_result_set(self->result, number, "%s", name);
    else
        wy_result_set_count(self->result, llround(number), "%s", name);
}

/* The limit that `trial` misses by the largest share, of those that `before` meets if it can be one of them.
 * The caller frees its text. */
static char *worst_limit(const wy_search *search, const wy_trial *trial, const wy_trial *before)
{
    size_t worst = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < search->limit_count; i++) {
        const wy_figure_limit *limit = &search->limits[i];
        double share = wy_figure_limit_excess(limit, trial->figures[i]) / fmax(fabs(limit->bound), 1e-9);
        if (isnan(share) || (share > 0 && before && !wy_trial_meets(search, before, i)))
            share = G_MINDOUBLE;
        if (share > most) {
            most = share;
            worst = i;
        }
    }
    return wy_figure_limit_text(&search->limits[worst]);
}

static char *why_nothing_fits(const report *self)
{
    const wy_search *search = self->search;
    size_t last = search->trials->len - 1, too_far = wy_search_first_too_far(search);
    size_t low = search->seeks_most ? 0 : last, nearest = MIN(too_far, last);
    GString *reason = g_string_new(NULL);
    g_string_printf(reason, "nothing fits among the values tried from %s to %s:", text_at(self, low).text,
                    text_at(self, last - low).text);
    const wy_trial *before = NULL;
    for (size_t position = too_far && too_far <= last ? too_far - 1 : nearest; position <= nearest; position++) {
        g_autofree char *limit = worst_limit(search, wy_search_trial(search, position), before);
        before = wy_search_trial(search, position);
        g_string_append_printf(reason, " %s misses %s%s", text_at(self, position).text, limit,
                               position < nearest ? ", and" : "");
    }
    return g_string_free(g_string_append(reason, "; loosen a limit, or look elsewhere with --between"), FALSE);
}

/* The furthest value fits. That is an answer only if the user or the key set that end. */
static bool report_open_end(const report *self)
{
    const wy_candidates *candidates = &self->search->candidates;
    bool is_fixed_end = candidates->start < 0 || !self->search->seeks_most ||
                        (candidates->ends_at_key_maximum && self->best->index == candidates->values.count - 1);
    g_autofree char *reason = g_strdup_printf(
        "no limit binds: all still hold at %s=%s, %s", self->spec->key,
        wy_range_text(&candidates->values, self->best->index).text,
        candidates->start < 0 ? "the end of --between; widen it to find where they fail"
        : is_fixed_end        ? "and the key goes no further"
                       : "where the search gave up; add a limit that tightens as the key grows, or give --between");
    wy_result_set_absent(self->result, reason, is_fixed_end ? "size.binding_limit" : "value");
    if (is_fixed_end)
        wy_result_warn(self->result, "%s", reason);
    return is_fixed_end;
}

static bool report_value(const report *self)
{
    if (!self->best) {
        g_autofree char *reason = why_nothing_fits(self);
        wy_result_set_absent(self->result, reason, "value");
        return false;
    }
    if (!self->next && !report_open_end(self))
        return false;
    set_value(self, self->best, "value");
    g_autofree char *setting = g_strconcat(
        self->spec->key, "=", wy_range_text(&self->search->candidates.values, self->best->index).text, NULL);
    wy_result_set_text(self->result, setting, "size.setting");
    if (!self->next)
        return true;
    set_value(self, self->next, "size.next_value");
    if (self->next->is_refused) {
        const char *reason = "no limit binds: the answer is only the last value that the scenario can run";
        wy_result_set_absent(self->result, reason, "size.binding_limit");
        wy_result_warn(self->result, "%s", reason);
    } else {
        g_autofree char *limit = worst_limit(self->search, self->next, NULL);
        wy_result_set_text(self->result, limit, "size.binding_limit");
    }
    return true;
}

static void warn_of_turning_back(const report *self, size_t limit)
{
    const wy_search *search = self->search;
    size_t furthest = search->trials->len - 1;
    while (furthest && !wy_trial_fits(search, wy_search_trial(search, furthest)))
        furthest--;
    g_autofree char *advice =
        self->best && wy_search_trial(search, furthest) > self->best
            ? g_strdup_printf("%s fits too, but lies past a value that fails, so the answer stops short of it",
                              text_at(self, furthest).text)
            : g_strdup("a value that was not tried may fit, or fail");
    wy_result_warn(self->result, "%s does not move one way with %s: %s; `wattyear sweep` shows the whole curve",
                   search->limits[limit].figure, self->spec->key, advice);
}

static void warn_of_scatter(const report *self, size_t limit, double reversal)
{
    const wy_figure_limit *bound = &self->search->limits[limit];
    double room = -wy_figure_limit_excess(bound, self->best->figures[limit]);
    if (reversal > 0 &&
        (room < reversal || (self->next && wy_figure_limit_excess(bound, self->next->figures[limit]) > 0)))
        wy_result_warn(self->result,
                       "%s scatters by %s or more between values, and the answer meets its limit by %s; a seed that "
                       "was not run may miss it, so leave a margin, and raise --seeds",
                       bound->figure, wy_format_number(reversal).text, wy_format_number(room).text);
}

static void report_limit(const report *self, size_t index, wy_frame *table)
{
    const wy_figure_limit *limit = &self->search->limits[index];
    g_autofree char *text = wy_figure_limit_text(limit);
    const char *boundary = wy_figure_limit_boundary(limit, self->sample);
    const char *it = g_strcmp0(boundary, "facility") ? boundary : wy_result_text(self->sample, "it.boundary");
    if (it && !g_str_equal(it, "wall"))
        wy_result_warn(self->result,
                       "%s is not a contract check: IT power is at the %s boundary, below the wall, and leaves out "
                       "memory, fans, network and supply losses; give the pools boundary: wall and rest_w, and limit "
                       "facility.peak_kw",
                       text, it);
    wy_trend trend = wy_search_trend(self->search, index);
    if (trend.turns_back)
        warn_of_turning_back(self, index);
    if (self->best)
        warn_of_scatter(self, index, trend.reversal);
    if (self->next && !self->next->is_refused && isnan(self->next->figures[index]))
        wy_result_mention(self->result, "the next value has no %s, which counts as missing the limit", limit->figure);
    wy_frame_put_text(table, "limit", text);
    wy_frame_put_text(table, "figure", limit->figure);
    wy_frame_put_text(table, "boundary", boundary ? boundary : "none");
    wy_frame_put_text(table, "unit", wy_result_figure(self->sample, limit->figure)->term.unit);
    wy_frame_put(table, "bound", limit->bound);
    wy_frame_put(table, "at_value", self->best ? self->best->figures[index] : NAN);
    wy_frame_put(table, "at_next", self->next ? self->next->figures[index] : NAN);
    wy_frame_put_text(table, "moves", trend.turns_back ? "both ways" : "one way");
}

static void report_trials(const report *self)
{
    const wy_search *search = self->search;
    size_t count = search->trials->len;
    wy_result_declare_copy(self->result, &(wy_term){"trials.value", search->candidates.values.is_duration ? "s" : "",
                                                    self->spec->key, "The value."});
    wy_frame *table = wy_result_add_frame(self->result, "trials", false);
    for (size_t row = 0; row < count; row++) {
        const wy_trial *trial = wy_search_trial(search, search->seeks_most ? row : count - 1 - row);
        wy_frame_put(table, "value", wy_range_number(&search->candidates.values, trial->index));
        wy_frame_put_text(table, "fits", wy_trial_fits(search, trial) ? "yes" : "no");
    }
    for (size_t i = 0; i < search->limit_count; i++) {
        wy_term term = wy_result_figure(self->sample, search->limits[i].figure)->term;
        if (wy_frame_column(table, term.name)) /* a floor and a cap on one figure */
            continue;
        g_autofree char *name = g_strconcat("trials.", term.name, NULL);
        wy_result_declare_copy(self->result, &(wy_term){name, term.unit, term.label, term.help});
        for (size_t row = 0; row < count; row++)
            wy_frame_put(table, term.name,
                         wy_search_trial(search, search->seeks_most ? row : count - 1 - row)->figures[i]);
    }
}

static void report_question(const report *self)
{
    const wy_size_spec *spec = self->spec;
    wy_result *result = self->result;
    wy_result_set_text(result, spec->key, "size.key");
    wy_result_set_text(result, spec->seeks_most ? "max" : "min", "size.goal");
    wy_result_set_count(result, (int64_t)spec->seeds, "size.seeds");
    wy_set_provenance(result, spec->scenario->name, spec->command);
    wy_result_copy_assumptions(result, self->sample);
    for (const char *const *name = wy_period_figures; *name; name++)
        wy_result_copy_figure(result, wy_result_figure(self->sample, *name));
    wy_result_copy_sources(result, self->sample);
}

const wy_trial *wy_answer_report(const wy_size_spec *spec, const wy_search *search, const wy_result *sample,
                                 wy_result *result)
{
    int best = wy_search_best(search);
    report self = {spec, search, sample, .result = result};
    self.best = best < 0 ? NULL : wy_search_trial(search, (size_t)best);
    self.next = best < 0 || best + 1 == (int)search->trials->len ? NULL : self.best + 1;
    wy_result_declare(result, wy_size_terms);
    if (!report_value(&self))
        self.best = NULL;
    report_question(&self);
    wy_frame *limits = wy_result_add_frame(result, "limits", false);
    for (size_t i = 0; i < search->limit_count; i++)
        report_limit(&self, i, limits);
    report_trials(&self);
    if (spec->best_figure) {
        const wy_term *term = &wy_result_figure(sample, spec->best_figure)->term;
        wy_result_declare_copy(result, &(wy_term){"best.value", term->unit, term->label, term->help});
        wy_result_set_or(result, self.best ? self.best->best_figure : NAN, "no answer has the figure", "best.value");
    }
    return self.best;
}
