#include "output/terminal/phrases.h"

#include <string.h>

#include "output/format.h"

static bool append_figure(GString *text, const wy_result *result, const char *field)
{
    g_autoptr(wy_zone) zone = *field == '@' ? wy_result_zone(result) : NULL;
    g_autofree char *value =
        wy_format_field(wy_result_figure(result, field + strspn(field, WY_FIELD_FORMS)), *field, zone);
    g_string_append(text, value ? value : "");
    return value;
}

char *wy_phrase_fill(const wy_result *result, const char *phrase, const char *name)
{
    g_autoptr(GString) named = g_string_new(phrase);
    if (name)
        g_string_replace(named, "*", name, 0);
    g_auto(GStrv) parts = g_strsplit_set(named->str, "{}", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        if (i % 2 == 0)
            g_string_append(text, parts[i]);
        else if (!append_figure(text, result, parts[i]))
            return g_strdup("");
    }
    return g_strdup(text->str);
}

char *wy_phrases_fill(const wy_result *result, wy_phrases parts, const char *name)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < WY_MOST_PHRASES; i++) {
        g_autofree char *part = wy_phrase_fill(result, parts[i], name);
        g_string_append(g_string_append(text, text->len && *part ? ", " : ""), part);
    }
    return g_string_free(text, FALSE);
}

void wy_screen_phrases(wy_screen *screen, wy_style style, const wy_result *result, wy_phrases parts)
{
    g_autofree char *text = wy_phrases_fill(result, parts, NULL);
    wy_screen_print(screen, style, "%s", text);
}

void wy_screen_topic(wy_screen *screen, const char *label, const wy_result *result, wy_phrases parts)
{
    g_autofree char *text = wy_phrases_fill(result, parts, NULL);
    wy_screen_pair(screen, label, WY_PLAIN, text);
}

void wy_screen_phrase_table(wy_screen *screen, const wy_result *result, const char *corner, const char *const *names,
                            const char *const (*columns)[2], size_t count)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autofree bool *has_column = g_new0(bool, count);
    for (; *names; names++) {
        bool has_row = false;
        for (size_t column = 0; column < count; column++) {
            g_autofree char *text = wy_phrase_fill(result, columns[column][1], *names);
            if (*text)
                has_row = has_column[column] = true;
        }
        if (has_row)
            g_ptr_array_add(rows, (char *)*names);
    }
    if (!rows->len)
        return;
    wy_screen_gap(screen);
    wy_screen_row(screen);
    wy_screen_left(screen, WY_DIM, corner);
    for (size_t column = 0; column < count; column++)
        wy_screen_right(screen, WY_DIM, has_column[column] ? columns[column][0] : "");
    for (guint row = 0; row < rows->len; row++) {
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, rows->pdata[row]);
        for (size_t column = 0; column < count; column++) {
            g_autofree char *text = wy_phrase_fill(result, columns[column][1], rows->pdata[row]);
            wy_screen_right(screen, WY_PLAIN, text);
        }
    }
}

GStrv wy_names_between(const wy_result *result, const char *prefix, const char *suffix)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < result->figures->len; i++) {
        const char *name = ((const wy_figure *)result->figures->pdata[i])->term.name;
        if (g_str_has_prefix(name, prefix) && g_str_has_suffix(name + strlen(prefix), suffix))
            g_ptr_array_add(names, g_strndup(name + strlen(prefix), strlen(name) - strlen(prefix) - strlen(suffix)));
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}
