#include "output/stored/compare.h"

#include <math.h>
#include <string.h>

#include "core/result_parts.h"
#include "output/format.h"
#include "output/store.h"

static const wy_term terms[] = {
    {"provenance.name", "", "Name", "What the result is."},
    {"provenance.command", "", "Command", "The command that gives this result."},
    {"runs.*.folder", "", "Folder of run *", "As it was given."},
    {"runs.*.command", "", "Command of run *", "The command that gave it."},
    {"compared_figures", "", "Figures that differ", "Table: their values are under runs.N."},
    {"compared_figures.figure", "", "Figure", "Its name."},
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

/* Only so much of a list stands in one cell. */
enum { LONGEST_IN_LINE = 8 };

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

/* Texts by name, with one for each run. */
typedef struct {
    GPtrArray *names;  /* in the order in which they were met */
    GHashTable *cells; /* a name's texts, each "" at first */
    guint runs, run;   /* how many there are, and which is being read */
} text_table;

static void add_text(text_table *texts, const char *name, const char *text)
{
    char **cells = g_hash_table_lookup(texts->cells, name);
    if (!cells) {
        cells = g_new0(char *, texts->runs + 1);
        for (guint i = 0; i < texts->runs; i++)
            cells[i] = g_strdup("");
        g_ptr_array_add(texts->names, g_strdup(name));
        g_hash_table_insert(texts->cells, texts->names->pdata[texts->names->len - 1], cells);
    }
    g_autofree char *earlier = cells[texts->run];
    cells[texts->run] = g_strconcat(earlier, *earlier ? ", " : "", text, NULL);
}

static void add_node(text_table *texts, const wy_yaml *node, const char *path)
{
    if (node && node->text)
        add_text(texts, path, node->text);
    for (size_t i = 0; i < wy_yaml_count(node); i++) {
        const wy_yaml *child = wy_yaml_at(node, i);
        g_autofree char *index = g_strdup_printf("%zu", i);
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", child->key ? child->key : index, NULL);
        bool is_in_line = !child->key && child->text && wy_yaml_count(node) <= LONGEST_IN_LINE;
        add_node(texts, child, is_in_line ? path : inner);
    }
}

static void add_keys(text_table *texts, const wy_result *run)
{
    add_node(texts, run->scenario, "");
}

static void add_inputs(text_table *texts, const wy_result *run)
{
    for (guint i = 0; i < run->sources->len; i++)
        add_text(texts, g_array_index(run->sources, wy_source, i).name,
                 g_array_index(run->sources, wy_source, i).sha256);
}

static void compare_texts(wy_frame *table, const char *heading, const GPtrArray *runs,
                          void (*read)(text_table *, const wy_result *))
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
    for (guint i = 0; i < runs->len; i++)
        read(&(text_table){names, all, runs->len, i}, runs->pdata[i]);
    for (guint row = 0; row < names->len; row++) {
        char **cells = g_hash_table_lookup(all, names->pdata[row]), **other = cells;
        while (*other && g_str_equal(*other, *cells))
            other++;
        if (!*other)
            continue;
        wy_frame_put_text(table, heading, names->pdata[row]);
        for (guint i = 0; i < runs->len; i++) {
            g_autofree char *column = g_strdup_printf("run_%u", i + 1);
            wy_frame_put_text(table, column, cells[i]);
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
    for (const char *const *name = (const char *[]){"period.timezone", "it.boundary", "traces.origin", NULL}; *name;
         name++) {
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
    pass_on_warnings(result, runs);
    warn_if_not_comparable(result, runs);
    compare_texts(wy_result_add_frame(result, "compared_keys", false), "key", runs, add_keys);
    compare_texts(wy_result_add_frame(result, "compared_inputs", false), "input", runs, add_inputs);
    compare_figures(result, runs);
    return g_steal_pointer(&result);
}
