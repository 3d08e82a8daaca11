#include "output/json.h"

#include <math.h>
#include <string.h>

#include "output/decimal.h"

/* Takes `value`, and makes the objects on the way to it. */
static void put_at(json_t *object, const char *dotted_name, json_t *value)
{
    g_auto(GStrv) parts = g_strsplit(dotted_name, ".", -1);
    char **part = parts;
    for (; part[0] && part[1]; part++) {
        if (!json_object_get(object, *part))
            json_object_set_new(object, *part, json_object());
        object = json_object_get(object, *part);
    }
    json_object_set_new(object, *part, value);
}

static json_t *cell_json(const wy_column *column, size_t row)
{
    if (column->texts)
        return json_string(column->texts->pdata[row]);
    double value = g_array_index(column->numbers, double, row);
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *rows_json(const wy_frame *frame)
{
    json_t *rows = json_array();
    for (size_t row = 0; row < wy_frame_rows(frame); row++) {
        json_t *cells = json_object();
        for (guint i = 0; i < frame->columns->len; i++) {
            const wy_column *column = frame->columns->pdata[i];
            json_object_set_new(cells, column->term.name, cell_json(column, row));
        }
        json_array_append_new(rows, cells);
    }
    return rows;
}

json_t *wy_json_texts(const GPtrArray *texts)
{
    json_t *list = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(list, json_string(texts->pdata[i]));
    return list;
}

json_t *wy_json_value(const wy_figure *figure)
{
    if (figure->kind == WY_NUMBER)
        return json_real(figure->number);
    if (figure->kind == WY_COUNT)
        return json_integer((json_int_t)figure->number);
    return figure->kind == WY_TEXT ? json_string(figure->text) : json_null();
}

json_t *wy_json_sources(const wy_result *result)
{
    json_t *list = json_array();
    for (guint i = 0; i < result->sources->len; i++) {
        const wy_source *input = &g_array_index(result->sources, wy_source, i);
        json_array_append_new(list, json_pack("{ss ss ss ss}", "name", input->name, "source", input->source, "sha256",
                                              input->sha256, "origin", input->origin));
    }
    return list;
}

bool wy_json_read_sources(const json_t *list, wy_result *result)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        wy_source input;
        if (json_unpack(json_array_get(list, i), "{ss ss ss ss}", "name", &input.name, "source", &input.source,
                        "sha256", &input.sha256, "origin", &input.origin))
            return false;
        wy_result_add_source(result, input);
    }
    return json_is_array(list);
}

void wy_json_put_warnings(json_t *object, const wy_result *result)
{
    json_t *texts = json_array(), *ranks = json_array();
    for (guint i = 0; result && i < result->given_warnings->len; i++) {
        const wy_warning *warning = &g_array_index(result->given_warnings, wy_warning, i);
        json_array_append_new(texts, json_string(warning->text));
        json_array_append_new(ranks, json_string(wy_rank_names[warning->rank]));
    }
    json_object_set_new(object, "warnings", texts);
    json_object_set_new(object, "warning_ranks", ranks);
}

bool wy_json_read_warnings(const json_t *object, wy_result *result)
{
    const json_t *texts = json_object_get(object, "warnings"), *ranks = json_object_get(object, "warning_ranks");
    result->is_unranked = !ranks;
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        if (!text)
            return false;
        bool is_minor = !g_strcmp0(json_string_value(json_array_get(ranks, i)), wy_rank_names[WY_WORTH_KNOWING]);
        wy_result_add_warning(result, is_minor ? WY_WORTH_KNOWING : WY_CHANGES_ANSWER, text);
    }
    return json_is_array(texts);
}

static int append(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

/* The length of the string, the number or the other character at `text`. */
static size_t token_length(const char *text)
{
    if (*text != '"')
        return g_ascii_isdigit(*text) ? strspn(text, "0123456789.e+-") : 1;
    size_t length = 1;
    while (text[length] != '"')
        length += text[length] == '\\' ? 2 : 1;
    return length + 1;
}

/* Jansson has one precision for a whole document, and at the one that loses nothing it writes 0.8 as
 * 0.80000000000000004. So its reals are written again. */
char *wy_json_dump(json_t *json, size_t indent)
{
    g_autoptr(GString) draft = g_string_new(NULL);
    json_dump_callback(json, append, draft, JSON_INDENT(indent));
    json_decref(json);

    GString *text = g_string_sized_new(draft->len + 1);
    for (const char *token = draft->str; *token;) {
        size_t length = token_length(token);
        if (g_ascii_isdigit(*token) && strspn(token, "0123456789") < length) {
            char number[WY_DECIMAL_SIZE];
            *wy_decimal(number, g_ascii_strtod(token, NULL)) = '\0';
            g_string_append(g_string_append(text, number), strpbrk(number, ".e") ? "" : ".0");
        } else {
            g_string_append_len(text, token, (gssize)length);
        }
        token += length;
    }
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

char *wy_json_text(const wy_result *result)
{
    json_t *root = json_object(), *absent = json_object();
    for (guint i = 0; i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        if (figure->kind == WY_ABSENT)
            json_object_set_new(absent, figure->term.name, json_string(figure->text));
        else
            put_at(root, figure->term.name, wy_json_value(figure));
    }
    for (guint i = 0; i < result->frames->len; i++) {
        const wy_frame *frame = result->frames->pdata[i];
        g_autofree char *name = g_strconcat(strchr(frame->term.name, '.') ? "" : "tables.", frame->term.name, NULL);
        if (!frame->is_curve)
            put_at(root, name, rows_json(frame));
    }
    put_at(root, "absent", absent);
    put_at(root, "warnings", wy_json_texts(result->warnings));

    /* Provenance is set first, and reads best last. */
    json_t *provenance = json_incref(json_object_get(root, "provenance"));
    json_object_del(root, "provenance");
    put_at(root, "provenance", provenance);
    if (result->scenario)
        put_at(provenance, "scenario", wy_yaml_json(result->scenario));
    put_at(provenance, "inputs", wy_json_sources(result));
    json_auto_t *ranks = json_array();
    for (guint i = 0; i < result->warnings->len; i++)
        json_array_append_new(ranks, json_string(wy_rank_names[wy_result_warning_rank(result, i)]));
    if (!result->is_unranked)
        put_at(provenance, "warning_ranks", json_incref(ranks));
    return wy_json_dump(root, 2);
}
