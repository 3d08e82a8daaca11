#include "output/report/scope.h"

#include <math.h>
#include <string.h>

#include "output/decimal.h"
#include "output/format.h"
#include "output/report/element.h"

enum { MOST_CHIEF_WARNINGS = 3, TURNS_A_RANK = 3 };

static const wy_term metadata_terms[] = {
    {"provenance.scenario", "", "Scenario", ""},
    {"provenance.warnings", "", "Warnings", ""},
    {"provenance.major_warnings", "1", "Warnings that change the answer", ""},
    {"provenance.minor_warnings", "1", "Warnings worth knowing", ""},
    {"warnings", "", "Warnings", ""},
    {"warnings.*", "", "*", ""},
    {"chief_warnings", "", "The warnings that matter most", ""},
    {"chief_warnings.*", "", "*", ""},
    {"inputs", "", "Inputs", ""},
    {"inputs.*", "", "*", ""},
    {0},
};

/* Within a rank, a limit that is passed comes first. What is hypothetical comes last, as the first page says that
 * beside the warnings. */
static guint turn_of(const char *text, wy_rank rank)
{
    bool is_passed = strstr(text, " is broken ") || strstr(text, "the load is above ");
    return TURNS_A_RANK * rank + (is_passed ? 0 : strstr(text, "hypothetical") ? 2 : 1);
}

static void choose_chief_warnings(const wy_result *result, wy_frame *chief)
{
    for (guint turn = 0; turn < 2 * TURNS_A_RANK; turn++)
        for (guint i = 0; i < result->warnings->len && wy_frame_rows(chief) < MOST_CHIEF_WARNINGS; i++)
            if (turn_of(result->warnings->pdata[i], wy_result_warning_rank(result, i)) == turn)
                wy_frame_put_text(chief, "text", result->warnings->pdata[i]);
}

wy_result *wy_scope_metadata(const wy_result *result)
{
    wy_result *metadata = wy_result_new();
    wy_result_declare(metadata, metadata_terms);
    g_autofree char *scenario = result->scenario ? wy_yaml_text(result->scenario) : NULL;
    if (scenario)
        wy_result_set_text(metadata, scenario, "provenance.scenario");
    g_autofree char *count =
        g_strdup_printf("%u warning%s", result->warnings->len, result->warnings->len == 1 ? "" : "s");
    wy_result_set_text(metadata, count, "provenance.warnings");
    wy_frame *warnings = wy_result_add_frame(metadata, "warnings", false);
    for (guint i = 0; i < result->warnings->len; i++) {
        wy_frame_put_text(warnings, "text", result->warnings->pdata[i]);
        wy_frame_put_text(warnings, "rank", wy_rank_names[wy_result_warning_rank(result, i)]);
        wy_frame_put(warnings, "number", i + 1);
    }
    wy_result_set_count(metadata, result->major_warnings, "provenance.major_warnings");
    wy_result_set_count(metadata, result->warnings->len - result->major_warnings, "provenance.minor_warnings");
    choose_chief_warnings(result, wy_result_add_frame(metadata, "chief_warnings", false));
    wy_frame *inputs = wy_result_add_frame(metadata, "inputs", false);
    for (guint i = 0; i < result->sources->len; i++) {
        const wy_source *input = &g_array_index(result->sources, wy_source, i);
        wy_frame_put_text(inputs, "name", input->name);
        wy_frame_put_text(inputs, "source", input->source);
        wy_frame_put_text(inputs, "sha256", input->sha256);
        wy_frame_put_text(inputs, "origin", input->origin);
    }
    return metadata;
}

wy_figure wy_column_figure(const wy_column *column, size_t row)
{
    if (column->texts)
        return (wy_figure){column->term, WY_TEXT, NAN, column->texts->pdata[row]};
    double value = g_array_index(column->numbers, double, row);
    return (wy_figure){column->term, isfinite(value) ? WY_NUMBER : WY_ABSENT, value};
}

/* The column that `name` gives as TABLE.COLUMN, or NULL. Both parts may have dots of their own. */
static const wy_column *column_of(const wy_frame *frame, const char *name)
{
    if (!frame || !g_str_has_prefix(name, frame->term.name))
        return NULL;
    name += strlen(frame->term.name);
    return *name == '.' ? wy_frame_column(frame, name + 1) : NULL;
}

bool wy_scope_figure(const wy_scope *scope, const char *name, wy_figure *figure)
{
    const wy_result *result = scope->result, *metadata = scope->metadata;
    for (const wy_scope *at = scope; at; at = at->outer) {
        const wy_column *column = column_of(at->frame, name);
        if (column) {
            *figure = wy_column_figure(column, at->row);
            return true;
        }
    }
    const wy_figure *found = wy_result_figure(result, name);
    found = found ? found : wy_result_figure(metadata, name);
    if (found)
        *figure = *found;
    return found;
}

const wy_frame *wy_scope_frame(const wy_scope *scope, const char *name)
{
    const wy_frame *frame = wy_result_frame(scope->result, name);
    return frame ? frame : wy_result_frame(scope->metadata, name);
}

static const char *value_of(const wy_scope *scope, const char *variable)
{
    for (; scope; scope = scope->outer) {
        const wy_column *column = wy_frame_column(scope->frame, variable);
        if (column && column->texts)
            return column->texts->pdata[scope->row];
        if (scope->value && g_str_equal(scope->variable, variable))
            return scope->value;
    }
    return NULL;
}

/* `text` with its variables replaced. A `$` that starts none stays. */
static char *expand(const wy_scope *scope, const char *text)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        size_t length = 1 + (*text == '$' ? strspn(text + 1, G_CSET_a_2_z) : strcspn(text + 1, "$"));
        g_autofree char *variable = *text == '$' ? g_strndup(text + 1, length - 1) : NULL;
        const char *value = variable ? value_of(scope, variable) : NULL;
        g_string_append_len(out, value ? value : text, value ? -1 : (gssize)length);
        text += length;
    }
    return g_string_free(out, FALSE);
}

static void append_text(GString *out, const char *text, wy_fill_target target)
{
    g_autofree char *escaped = target == WY_AS_TEXT ? NULL : g_markup_escape_text(text, -1);
    g_string_append(out, escaped ? escaped : text);
}

static bool append_field(GString *out, const wy_scope *scope, const char *field, wy_fill_target target)
{
    g_autofree char *name = expand(scope, field + strspn(field, WY_FIELD_FORMS));
    const wy_frame *frame = wy_scope_frame(scope, name);
    wy_figure figure = {.kind = WY_ABSENT}; /* a table has a label and help, but no value */
    if (frame)
        figure.term = frame->term;
    if (!wy_scope_figure(scope, name, &figure) && !frame)
        return false;
    g_autofree char *text = wy_format_field(&figure, *field, scope->zone);
    if (!text)
        return false;
    if (target == WY_IN_PAGE && *field == '@' && wy_figure_time(&figure) != WY_NEVER) {
        wy_html(out, "<time>%s</time>", text);
        return true;
    }
    if (target == WY_AS_TEXT || figure.text || *field == ':' || *field == '^') {
        append_text(out, text, target);
        return true;
    }
    char exact[WY_DECIMAL_SIZE];
    *wy_decimal(exact, figure.number) = '\0';
    const char *tag = target == WY_IN_PAGE ? "span" : "tspan";
    wy_html(out, "<%s data-name=\"%s\" data-value=\"%s\">%s</%s>", tag, name, exact, text, tag);
    return true;
}

char *wy_scope_fill(const wy_scope *scope, const char *text, wy_fill_target target)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "{}", -1);
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        g_autofree char *plain = i % 2 ? NULL : expand(scope, parts[i]);
        if (plain)
            append_text(out, plain, target);
        else if (!append_field(out, scope, parts[i], target))
            return NULL;
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}

static bool exists(const wy_scope *scope, const char *name)
{
    wy_figure figure;
    if (wy_scope_figure(scope, name, &figure))
        return figure.kind != WY_ABSENT;
    for (guint i = 0; i < scope->result->frames->len; i++)
        if (column_of(scope->result->frames->pdata[i], name))
            return true;
    return wy_result_series(scope->result, name) || wy_frame_rows(wy_scope_frame(scope, name));
}

/* What `>` compares: a figure's number, a table's rows, or how many figures fit a pattern. */
static double size_of(const wy_scope *scope, const char *name)
{
    wy_figure figure;
    if (wy_scope_figure(scope, name, &figure))
        return figure.number;
    if (!strchr(name, '*'))
        return (double)wy_frame_rows(wy_scope_frame(scope, name));
    double count = 0;
    for (guint i = 0; i < scope->result->figures->len; i++)
        count += g_pattern_match_simple(name, ((const wy_term *)scope->result->figures->pdata[i])->name);
    return count;
}

static bool holds(const wy_scope *scope, const char *condition)
{
    if (*condition == '!')
        return !holds(scope, condition + 1);
    const char *sign = condition + strcspn(condition, ">~");
    g_autofree char *written = g_strndup(condition, (size_t)(sign - condition)), *name = expand(scope, written);
    if (!*sign)
        return strchr(name, '*') ? size_of(scope, name) > 0 : exists(scope, name);
    g_autofree char *operand = expand(scope, sign + 1);
    if (*sign == '>')
        return size_of(scope, name) > g_ascii_strtod(operand, NULL);
    wy_figure figure;
    if (*condition == '$')
        return g_pattern_match_simple(operand, name);
    return wy_scope_figure(scope, name, &figure) && figure.kind == WY_TEXT &&
           g_pattern_match_simple(operand, figure.text);
}

bool wy_scope_holds(const wy_scope *scope, const char *conditions)
{
    g_auto(GStrv) all = g_strsplit(conditions, " ", -1);
    for (char **condition = all; *condition; condition++) {
        g_auto(GStrv) alternatives = g_strsplit(*condition, "|", -1);
        bool any = !*alternatives;
        for (char **one = alternatives; *one && !any; one++)
            any = holds(scope, *one);
        if (!any)
            return false;
    }
    return true;
}
