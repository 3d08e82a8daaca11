#include "core/result.h"

#include <math.h>
#include <string.h>

const wy_term wy_result_terms[] = {
    {"provenance.version", "", "Version", "The version of wattyear that computed the result."},
    {"provenance.format", "1", "Format", "The number of the layout of the result files."},
    {0},
};

static void series_free(void *series)
{
    g_free(((wy_series *)series)->values);
    g_free(series);
}

static void column_free(void *data)
{
    wy_column *column = data;
    g_clear_pointer(&column->numbers, g_array_unref);
    g_clear_pointer(&column->texts, g_ptr_array_unref);
    g_free(column);
}

static void frame_free(void *frame)
{
    g_ptr_array_unref(((wy_frame *)frame)->columns);
    g_free(frame);
}

wy_result *wy_result_new(void)
{
    wy_result *result = g_new(wy_result, 1);
    *result = (wy_result){.figures = g_ptr_array_new_with_free_func(g_free),
                          .series = g_ptr_array_new_with_free_func(series_free),
                          .frames = g_ptr_array_new_with_free_func(frame_free),
                          .warnings = g_ptr_array_new(),
                          .given_warnings = g_array_new(FALSE, FALSE, sizeof(wy_warning)),
                          .sources = g_array_new(FALSE, FALSE, sizeof(wy_source)),
                          .declared = g_ptr_array_new_with_free_func(g_free),
                          .figures_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                          .strings = g_string_chunk_new(4096)};
    wy_result_declare(result, wy_result_terms);
    wy_result_set_text(result, WY_VERSION, "provenance.version");
    wy_result_set_count(result, WY_RESULT_FORMAT, "provenance.format");
    return result;
}

void wy_result_free(wy_result *result)
{
    if (!result)
        return;
    g_ptr_array_unref(result->figures);
    g_ptr_array_unref(result->series);
    g_ptr_array_unref(result->frames);
    g_ptr_array_unref(result->warnings);
    g_array_unref(result->given_warnings);
    g_array_unref(result->sources);
    wy_yaml_free(result->scenario);
    g_ptr_array_unref(result->declared);
    g_hash_table_unref(result->figures_by_name);
    g_string_chunk_free(result->strings);
    g_free(result);
}

/* A result's strings are UTF-8, whatever a path held, and equal ones share an address. */
static const char *keep(wy_result *result, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return g_string_chunk_insert_const(result->strings, valid);
}

static wy_term keep_term(wy_result *result, wy_term term)
{
    return (wy_term){keep(result, term.name), keep(result, term.unit), keep(result, term.label),
                     keep(result, term.help)};
}

void wy_result_declare(wy_result *result, const wy_term *terms)
{
    for (; terms->name; terms++)
        g_ptr_array_add(result->declared, g_memdup2(terms, sizeof *terms));
}

void wy_result_declare_copy(wy_result *result, const wy_term *term)
{
    wy_result_declare(result, (wy_term[]){keep_term(result, *term), {0}});
}

/* Whether `name` fits `pattern`. The parts that a `*` stood for go to `parts`, with spaces between them. */
static bool matches(const char *pattern, const char *name, GString *parts)
{
    g_string_truncate(parts, 0);
    for (; *pattern; pattern++) {
        if (*pattern == '*') {
            size_t length = strcspn(name, ".");
            g_string_append_len(g_string_append(parts, parts->len ? " " : ""), name, (gssize)length);
            name += length;
        } else if (*pattern != *name++) {
            return false;
        }
    }
    return !*name;
}

static wy_term describe(wy_result *result, const char *name)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    for (guint i = result->declared->len; i-- > 0;) {
        const wy_term *term = result->declared->pdata[i];
        if (!matches(term->name, name, parts))
            continue;
        g_autoptr(GString) label = g_string_new(term->label);
        if (parts->len)
            g_string_replace(label, "*", parts->str, 1);
        return keep_term(result, (wy_term){name, term->unit, label->str, term->help});
    }
    g_error("\"%s\" is set without being declared", name); /* a fault of the program, never of its input */
}

static void put_figure(wy_result *result, wy_figure value)
{
    wy_figure *figure = g_hash_table_lookup(result->figures_by_name, value.term.name);
    if (!figure) {
        figure = g_new(wy_figure, 1);
        g_ptr_array_add(result->figures, figure);
        g_hash_table_insert(result->figures_by_name, (char *)value.term.name, figure);
    }
    *figure = value;
    figure->text = value.kind == WY_TEXT || value.kind == WY_ABSENT ? keep(result, value.text) : NULL;
}

G_GNUC_PRINTF(3, 0) static void set_figure(wy_result *result, wy_figure value, const char *format, va_list arguments)
{
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    value.term = describe(result, name);
    if (value.kind == WY_NUMBER && !isfinite(value.number)) {
        value.kind = WY_ABSENT;
        value.number = NAN;
        value.text = value.text ? value.text : "it is not a finite number";
    }
    put_figure(result, value);
}

/* The body of a setter whose last named parameter is `name`. */
#define SET_FIGURE(...) \
    va_list arguments; \
    va_start(arguments, name); \
    set_figure(result, (wy_figure){__VA_ARGS__}, name, arguments); \
    va_end(arguments)

void wy_result_set(wy_result *result, double value, const char *name, ...)
{
    SET_FIGURE(.kind = WY_NUMBER, .number = value);
}

void wy_result_set_count(wy_result *result, int64_t value, const char *name, ...)
{
    SET_FIGURE(.kind = WY_COUNT, .number = (double)value);
}

void wy_result_set_text(wy_result *result, const char *text, const char *name, ...)
{
    SET_FIGURE(.kind = WY_TEXT, .number = NAN, .text = text);
}

void wy_result_set_absent(wy_result *result, const char *reason, const char *name, ...)
{
    SET_FIGURE(.kind = WY_ABSENT, .number = NAN, .text = reason);
}

void wy_result_set_or(wy_result *result, double value, const char *reason, const char *name, ...)
{
    SET_FIGURE(.kind = WY_NUMBER, .number = value, .text = reason);
}

size_t wy_result_steps(const wy_result *result)
{
    return result->axis.step ? (size_t)wy_steps(result->axis.length, result->axis.step) : 0;
}

void wy_result_add_series(wy_result *result, const char *name, double *values)
{
    wy_series *series = g_new(wy_series, 1);
    series->term = describe(result, name);
    series->values = values;
    g_ptr_array_add(result->series, series);
}

/* Series, tables and columns all start with their term. */
static void *find(const GPtrArray *list, const char *name)
{
    for (guint i = 0; i < list->len; i++)
        if (g_str_equal(((const wy_term *)list->pdata[i])->name, name))
            return list->pdata[i];
    return NULL;
}

static wy_frame *add_frame(wy_result *result, wy_term term, bool is_curve)
{
    wy_frame *frame = g_new(wy_frame, 1);
    *frame = (wy_frame){term, is_curve, g_ptr_array_new_with_free_func(column_free), result};
    g_ptr_array_add(result->frames, frame);
    return frame;
}

wy_frame *wy_result_add_frame(wy_result *result, const char *name, bool is_curve)
{
    return add_frame(result, describe(result, name), is_curve);
}

static wy_column *add_column(wy_frame *frame, wy_term term, bool is_text)
{
    wy_column *column = g_new0(wy_column, 1);
    column->term = term;
    if (is_text)
        column->texts = g_ptr_array_new();
    else
        column->numbers = g_array_new(FALSE, FALSE, sizeof(double));
    g_ptr_array_add(frame->columns, column);
    return column;
}

static wy_column *open_column(wy_frame *frame, const char *name, bool is_text)
{
    wy_column *column = find(frame->columns, name);
    if (column)
        return column;
    g_autofree char *full_name = g_strconcat(frame->term.name, ".", name, NULL);
    wy_term term = describe(frame->owner, full_name);
    term.name = keep(frame->owner, name);
    return add_column(frame, term, is_text);
}

void wy_frame_put(wy_frame *frame, const char *column, double value)
{
    g_array_append_val(open_column(frame, column, false)->numbers, value);
}

void wy_frame_put_text(wy_frame *frame, const char *column, const char *text)
{
    g_ptr_array_add(open_column(frame, column, true)->texts, (char *)keep(frame->owner, text));
}

size_t wy_frame_rows(const wy_frame *frame)
{
    if (!frame || !frame->columns->len)
        return 0;
    const wy_column *first = frame->columns->pdata[0];
    return first->numbers ? first->numbers->len : first->texts->len;
}

void wy_result_add_source(wy_result *result, wy_source source)
{
    wy_source kept = {keep(result, source.name), keep(result, source.source), keep(result, source.sha256),
                      keep(result, source.origin)};
    for (guint i = 0; i < result->sources->len; i++)
        if (memcmp(&g_array_index(result->sources, wy_source, i), &kept, sizeof kept) == 0)
            return;
    g_array_append_val(result->sources, kept);
}

static void copy_frame(wy_result *result, const wy_frame *original)
{
    wy_frame *frame = add_frame(result, keep_term(result, original->term), original->is_curve);
    for (guint i = 0; i < original->columns->len; i++) {
        const wy_column *from = original->columns->pdata[i];
        wy_column *to = add_column(frame, keep_term(result, from->term), from->texts);
        if (from->numbers)
            g_array_append_vals(to->numbers, from->numbers->data, from->numbers->len);
        for (guint row = 0; from->texts && row < from->texts->len; row++)
            g_ptr_array_add(to->texts, (char *)keep(result, from->texts->pdata[row]));
    }
}

void wy_result_absorb(wy_result *result, const wy_result *other)
{
    for (guint i = 0; i < other->figures->len; i++) {
        wy_figure figure = *(const wy_figure *)other->figures->pdata[i];
        figure.term = keep_term(result, figure.term);
        put_figure(result, figure);
    }
    for (guint i = 0; i < other->frames->len; i++)
        copy_frame(result, other->frames->pdata[i]);
    wy_result_copy_warnings(result, other, "");
    for (guint i = 0; i < other->sources->len; i++)
        wy_result_add_source(result, g_array_index(other->sources, wy_source, i));
}

const wy_figure *wy_result_figure(const wy_result *result, const char *name)
{
    return g_hash_table_lookup(result->figures_by_name, name);
}

double wy_result_number(const wy_result *result, const char *name)
{
    const wy_figure *figure = wy_result_figure(result, name);
    return figure ? figure->number : NAN;
}

const char *wy_result_text(const wy_result *result, const char *name)
{
    const wy_figure *figure = wy_result_figure(result, name);
    return figure && figure->kind == WY_TEXT ? figure->text : NULL;
}

const wy_series *wy_result_series(const wy_result *result, const char *name)
{
    return find(result->series, name);
}

const wy_frame *wy_result_frame(const wy_result *result, const char *name)
{
    return find(result->frames, name);
}

const wy_column *wy_frame_column(const wy_frame *frame, const char *name)
{
    return frame ? find(frame->columns, name) : NULL;
}
