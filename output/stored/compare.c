#include "output/stored/compare.h"

#include <math.h>
#include <string.h>

#include "core/result_parts.h"
#include "output/format.h"
#include "output/store.h"
#include "output/stored/compare_parts.h"
#include "output/unequal_work.h"

static const wy_term terms[] = {
    {"provenance.name", "", "Name", "What the result is."},
    {"provenance.command", "", "Command", "The command that gives this result."},
    {"runs.*.folder", "", "Folder of run *", "As it was given."},
    {"runs.*.command", "", "Command of run *", "The command that gave it."},
    {"compared_figures", "", "Figures that differ", "Table: their values are under runs.N."},
    {"compared_figures.figure", "", "Figure", "Its name."},
    {"leading_figures", "", "Chief figures that differ",
     "Table: a dozen of them, which a decision most often rests on."},
    {"leading_figures.figure", "", "Figure", "Its name."},
    {"compared_keys", "", "Scenario keys that differ", "Table: a row for each, and a column for each run."},
    {"compared_keys.key", "", "Key", "Its dotted path."},
    {"compared_keys.*", "", "*", "The value in that run; empty if it has none."},
    {"compared_inputs", "", "Inputs that differ", "Table: a row for each, and a column for each run."},
    {"compared_inputs.input", "", "Input", "What it served as."},
    {"compared_inputs.*", "", "*", "Its SHA-256 in that run; empty if it has none."},
    {"load_duration", "", "Load duration curves", "Curve: that of each run."},
    {"load_duration.run", "", "Run", "Its number and folder."},
    {"load_duration.share_of_time", "1", "Share of time", "How much of the period the load is at or above it_kw."},
    {"load_duration.it_kw", "kW", "IT power", "The one-minute mean."},
    {0},
};

static bool same_figure(const wy_figure *a, const wy_figure *b)
{
    bool has_a = a && a->kind != WY_ABSENT, has_b = b && b->kind != WY_ABSENT;
    if (!has_a || !has_b)
        return has_a == has_b;
    return g_strcmp0(a->text, b->text) == 0 && (a->text || a->number == b->number);
}

static bool differs(const GPtrArray *runs, const char *name)
{
    for (guint i = 1; i < runs->len; i++)
        if (!same_figure(wy_result_figure(runs->pdata[0], name), wy_result_figure(runs->pdata[i], name)))
            return true;
    return false;
}

/* Sets runs.N.`part`.NAME. */
static void put_figure(wy_result *result, guint index, const char *part, wy_figure figure)
{
    g_autofree char *name = g_strdup_printf("runs.%u.%s.%s", index + 1, part, figure.term.name);
    figure.term.name = name;
    wy_result_copy_figure(result, &figure);
}

static void put_values(wy_result *result, const GPtrArray *runs, const wy_term *term)
{
    const wy_figure *first = wy_result_figure(runs->pdata[0], term->name);
    for (guint i = 0; i < runs->len; i++) {
        const wy_figure *own = wy_result_figure(runs->pdata[i], term->name);
        put_figure(result, i, "value", own ? *own : (wy_figure){*term, WY_ABSENT, NAN, "this run has no such figure"});
        if (!i || !own || !first || own->text || first->text || !g_str_equal(own->term.unit, first->term.unit))
            continue;
        if (g_str_has_prefix(term->name, "cost.") &&
            g_strcmp0(wy_result_text(runs->pdata[0], "cost.currency"), wy_result_text(runs->pdata[i], "cost.currency")))
            continue;
        double difference = own->number - first->number;
        put_figure(result, i, "difference",
                   (wy_figure){*term, own->kind == first->kind ? own->kind : WY_NUMBER, difference});
        if (first->number != 0 && !wy_term_is_share(term))
            put_figure(
                result, i, "relative_difference",
                (wy_figure){{term->name, "1", term->label, term->help}, WY_NUMBER, difference / fabs(first->number)});
    }
}

/* What a decision rests on comes first. */
static void compare_figures(wy_result *result, const GPtrArray *runs)
{
    static const char *const order[] = {"it.energy_mwh",
                                        "it.peak_kw",
                                        "facility.*",
                                        "cost.*",
                                        "emissions.*",
                                        "jobs.*_wait*",
                                        "jobs.queued_share",
                                        "power_budget.*",
                                        "serving.*",
                                        "it.*",
                                        "utilization.*",
                                        "jobs.*",
                                        "*"};
    wy_frame *table = wy_result_add_frame(result, "compared_figures", false);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t rank = 0; rank < G_N_ELEMENTS(order) * runs->len; rank++) {
        const wy_result *run = runs->pdata[rank % runs->len];
        for (guint i = 0; i < run->figures->len; i++) {
            const wy_term *term = run->figures->pdata[i];
            if (!g_pattern_match_simple(order[rank / runs->len], term->name) ||
                g_str_has_prefix(term->name, "provenance.") || !g_hash_table_add(seen, (char *)term->name) ||
                !differs(runs, term->name))
                continue;
            wy_frame_put_text(table, "figure", term->name);
            put_values(result, runs, term);
        }
    }
}

static void add_run(wy_result *result, wy_frame *curves, const wy_result *run, guint number, const char *path)
{
    const char *command = wy_result_text(run, "provenance.command");
    wy_result_set_text(result, path, "runs.%u.folder", number);
    if (command)
        wy_result_set_text(result, command, "runs.%u.command", number);

    const wy_frame *curve = wy_result_frame(run, "load_duration");
    g_autofree char *label = g_strdup_printf("%u: %s", number, path);
    for (guint row = 0; row < wy_frame_rows(curve); row++) {
        wy_frame_put_text(curves, "run", label);
        wy_frame_put(curves, "share_of_time", wy_frame_number(curve, "share_of_time", row));
        wy_frame_put(curves, "it_kw", wy_frame_number(curve, "it_kw", row));
    }
}

/* What a reader must know of all the runs, if they agree in it. */
static void copy_common_figures(wy_result *result, const GPtrArray *runs)
{
    static const char *const names[] = {
        "period.start",  "period.end",      "period.timezone", "it.boundary",      "hardware.origin",
        "traces.origin", "facility.origin", "weather.source",  "provenance.title", NULL};
    for (const char *const *name = names; *name; name++) {
        const wy_figure *figure = wy_result_figure(runs->pdata[0], *name);
        if (figure && figure->kind == WY_TEXT && !differs(runs, *name))
            wy_result_copy_figure(result, figure);
    }
}

static bool all_warn(const GPtrArray *runs, const char *warning)
{
    for (guint i = 0; i < runs->len; i++)
        if (!wy_result_has_warning(runs->pdata[i], warning))
            return false;
    return true;
}

static void pass_on_warnings(wy_result *result, const GPtrArray *runs)
{
    for (guint number = 1; number <= runs->len; number++) {
        const GArray *warnings = ((wy_result *)runs->pdata[number - 1])->given_warnings;
        for (guint i = 0; i < warnings->len; i++) {
            const wy_warning *warning = &g_array_index(warnings, wy_warning, i);
            g_autofree char *text = all_warn(runs, warning->text)
                                        ? g_strdup_printf("every run: %s", warning->text)
                                        : g_strdup_printf("run %u: %s", number, warning->text);
            wy_result_add_warning(result, warning->rank, text);
        }
    }
}

static void warn_if_not_comparable(wy_result *result, const GPtrArray *runs)
{
    static const char *const consequences[][2] = {
        {"it.boundary", "their IT figures do not include the same parts"},
        {"period.hours", "their totals are over different lengths of time"},
        {"period.timezone", "times are shown in UTC"},
        {"cost.currency", "costs have a difference only where the currency is the same"},
        {"provenance.version", "a difference may come from wattyear itself"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(consequences); i++)
        if (differs(runs, consequences[i][0]))
            wy_result_warn(result, "the runs differ in %s, so %s", consequences[i][0], consequences[i][1]);
    g_auto(wy_work_range) work = {0};
    for (guint i = 0; i < runs->len; i++) {
        g_autofree char *name = g_strdup_printf("run %u", i + 1);
        wy_work_range_add_runs(&work, name, (const wy_result *const *)&runs->pdata[i], 1);
    }
    wy_work_range_warn(&work, result);
}

wy_result *wy_compare(const char *const *paths, GError **error)
{
    g_autoptr(wy_result) result = wy_result_new();
    wy_result_declare(result, terms);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)wy_result_free);
    g_autoptr(GString) command = g_string_new("wattyear compare");
    wy_frame *curves = wy_result_add_frame(result, "load_duration", true);
    for (; *paths; paths++) {
        wy_result *run = wy_result_drop_series(wy_result_load(*paths, error)); /* or many runs would not fit */
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
        add_run(result, curves, run, runs->len, *paths);
        g_autofree char *quoted = g_shell_quote(*paths);
        g_string_append_printf(command, " %s", quoted);
    }
    wy_result_set_text(result, "Comparison of runs", "provenance.name");
    wy_result_set_text(result, command->str, "provenance.command");
    copy_common_figures(result, runs);
    warn_if_not_comparable(result, runs);
    pass_on_warnings(result, runs);
    wy_compare_scenarios(runs, result);
    compare_figures(result, runs);
    wy_choose_leading_figures(wy_result_frame(result, "compared_figures"),
                              wy_result_add_frame(result, "leading_figures", false));
    return g_steal_pointer(&result);
}
