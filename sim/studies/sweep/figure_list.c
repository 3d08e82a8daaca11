#include "sim/studies/sweep/figure_list.h"

#include <math.h>

#include "core/result_parts.h"
#include "sim/studies/provenance.h"

enum { MOST_NAMED_RUNS = 20, MOST_WARNINGS = 30 };

/* Warnings that differ only in their numbers are of one kind. */
typedef struct {
    const char *kind, *text;
    size_t first_run, last_run, runs;
    wy_rank rank;
    bool varies;
} warning;

static const char *kind_of(const char *text, GString *kind)
{
    for (; *text; text++)
        if (!g_ascii_isdigit(*text) && *text != '.' && *text != ',')
            g_string_append_c(kind, *text);
    return kind->str;
}

static void count_warning(wy_figure_list *list, GArray *warnings, const char *text, wy_rank rank, size_t run)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const char *kind = kind_of(text, buffer);
    for (guint i = 0; i < warnings->len; i++) {
        warning *known = &g_array_index(warnings, warning, i);
        if (g_str_equal(known->kind, kind)) {
            known->runs += known->last_run != run;
            known->last_run = run;
            known->varies = known->varies || !g_str_equal(known->text, text);
            return;
        }
    }
    if (warnings->len > MOST_WARNINGS)
        return;
    warning first = {
        g_string_chunk_insert(list->strings, kind), g_string_chunk_insert(list->strings, text), run, run, 1, rank};
    g_array_append_val(warnings, first);
}

static void pass_on_warnings(const GArray *warnings, const wy_plan *plan, wy_result *result)
{
    for (guint i = 0; i < warnings->len; i++) {
        const warning *each = &g_array_index(warnings, warning, i);
        size_t probes = plan->grid->probes, runs = wy_plan_runs(plan) - probes;
        g_autofree char *name = probes ? g_strdup_printf("seed %" G_GINT64_FORMAT, wy_plan_seed(plan, each->first_run))
                                       : wy_plan_run_name(plan, each->first_run);
        g_autofree char *text =
            each->runs == runs && !each->varies
                ? g_strdup(each->text)
                : g_strdup_printf("in %zu of %zu runs, first at %s: %s", each->runs, runs, name, each->text);
        if (i == MOST_WARNINGS)
            wy_result_mention(result,
                              "the runs have more warnings; each run's are in its file under " WY_RUNS_FOLDER "/");
        else
            wy_result_add_warning(result, each->rank, text);
    }
}

static void add_figure(wy_figure_list *list, const wy_figure *figure)
{
    wy_listed_figure *known = g_hash_table_lookup(list->figures_by_name, figure->term.name);
    if (!known) {
        known = g_new(wy_listed_figure, 1);
        *known = (wy_listed_figure){{g_string_chunk_insert(list->strings, figure->term.name),
                                     g_string_chunk_insert(list->strings, figure->term.unit),
                                     g_string_chunk_insert(list->strings, figure->term.label), ""},
                                    list->figures->len};
        g_ptr_array_add(list->figures, known);
        g_hash_table_insert(list->figures_by_name, (char *)known->term.name, known);
    }
    known->is_number = known->is_number || !isnan(figure->number);
    if (figure->text && !known->text)
        known->text = g_string_chunk_insert(list->strings, figure->text);
    known->texts_differ = known->texts_differ || (figure->text && !g_str_equal(known->text, figure->text));
}

static void copy_assumption(const wy_figure_list *list, const char *name, bool are_drawn, wy_result *result)
{
    const wy_listed_figure *figure = wy_figure_list_find(list, name);
    if (figure && figure->texts_differ && are_drawn)
        wy_result_mention(result, "the runs differ in %s; " WY_RUNS_FILE " gives it for each", name);
    else if (figure && figure->texts_differ)
        wy_result_mention(result, "the points differ in %s; " WY_POINTS_FILE " gives it for each", name);
    else if (figure && figure->text)
        wy_result_copy_figure(result, &(wy_figure){figure->term, WY_TEXT, .text = figure->text});
}

wy_figure_list *wy_figure_list_new(const wy_run_store *store, wy_result *result, GError **error)
{
    g_autoptr(wy_figure_list) list = g_new(wy_figure_list, 1);
    *list = (wy_figure_list){g_ptr_array_new_with_free_func(g_free), false, g_hash_table_new(g_str_hash, g_str_equal),
                             g_string_chunk_new(4096)};
    g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(warning));
    g_autoptr(GString) names = g_string_new(NULL);
    size_t missing = 0, runs = wy_plan_runs(store->plan);
    for (size_t run = 0; run < runs; run++) {
        g_autoptr(wy_record) record = wy_run_store_record(store, run);
        if (!record) {
            g_autofree char *name = wy_plan_run_name(store->plan, run);
            if (++missing <= MOST_NAMED_RUNS)
                g_string_append_printf(names, "\n  run %zu: %s", run + 1, name);
            continue;
        }
        list->has_failures = list->has_failures || record->failure;
        for (guint i = 0; i < record->figures->len; i++)
            add_figure(list, &g_array_index(record->figures, wy_figure, i));
        for (guint i = 0; run >= store->plan->grid->probes && i < record->notes->warnings->len; i++)
            count_warning(list, warnings, record->notes->warnings->pdata[i], wy_result_warning_rank(record->notes, i),
                          run);
    }
    if (missing > MOST_NAMED_RUNS)
        g_string_append_printf(names, "\n  and %zu more", missing - MOST_NAMED_RUNS);
    if (missing)
        return wy_fail_system(error,
                              "%s: %zu of %zu runs %s missing; wait for the shards, or repeat the sweep's command, "
                              "which does only these:%s",
                              store->path, missing, runs, missing == 1 ? "is" : "are", names->str);
    pass_on_warnings(warnings, store->plan, result);
    for (const char *const *name = wy_assumption_figures; *name; name++)
        copy_assumption(list, *name, store->plan->grid->probes, result);
    for (const char *const *name = wy_period_figures; *name; name++) {
        const wy_listed_figure *figure = wy_figure_list_find(list, *name);
        if (figure && !figure->texts_differ)
            copy_assumption(list, *name, false, result);
    }
    return g_steal_pointer(&list);
}

void wy_figure_list_free(wy_figure_list *list)
{
    if (!list)
        return;
    g_ptr_array_unref(list->figures);
    g_hash_table_unref(list->figures_by_name);
    g_string_chunk_free(list->strings);
    g_free(list);
}

const wy_listed_figure *wy_figure_list_find(const wy_figure_list *list, const char *name)
{
    return g_hash_table_lookup(list->figures_by_name, name);
}

wy_figure *wy_figure_list_align(const wy_figure_list *list, const wy_record *record)
{
    wy_figure *figures = g_new(wy_figure, list->figures->len + 1);
    for (guint i = 0; i < list->figures->len; i++)
        figures[i] = (wy_figure){.kind = WY_ABSENT, .number = NAN};
    for (guint i = 0; i < record->figures->len; i++) {
        const wy_figure *figure = &g_array_index(record->figures, wy_figure, i);
        const wy_listed_figure *known = wy_figure_list_find(list, figure->term.name);
        if (known)
            figures[known->index] = *figure;
    }
    return figures;
}

bool wy_figure_list_choose(const wy_figure_list *list, const char *name, GPtrArray *chosen)
{
    const wy_listed_figure *figure = wy_figure_list_find(list, name);
    if (figure && figure->is_number && !g_ptr_array_find(chosen, figure, NULL))
        g_ptr_array_add(chosen, (wy_listed_figure *)figure);
    return figure && figure->is_number;
}

void wy_figure_list_choose_like(const wy_figure_list *list, const char *pattern, GPtrArray *chosen)
{
    for (guint i = 0; i < list->figures->len; i++) {
        const wy_term *term = list->figures->pdata[i];
        if (g_pattern_match_simple(pattern, term->name))
            wy_figure_list_choose(list, term->name, chosen);
    }
}

void wy_figure_list_end_row(const wy_figure_list *list, const wy_figure *figures, const char *failure, wy_csv *csv)
{
    for (guint i = 0; i < list->figures->len; i++)
        if (figures[i].kind == WY_TEXT)
            wy_csv_text(csv, figures[i].text);
        else
            wy_csv_number(csv, figures[i].number);
    if (list->has_failures)
        wy_csv_text(csv, failure);
    wy_csv_end_row(csv);
}
