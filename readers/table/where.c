#include "readers/table/where.h"

#include <string.h>

#include "core/names.h"
#include "readers/excerpt.h"

/* More than the nodes of any power market. */
enum { MOST_REMEMBERED = 50000 };

struct wy_where {
    const wy_yaml *conditions;
    wy_setting_name setting;
    bool has_kept;
    /* Until a row passes: the furthest condition that a row has failed, and the cells that failed it. */
    size_t furthest;
    GHashTable *seen;
    GPtrArray *in_order;
};

wy_where *wy_where_new(const wy_selection *selection)
{
    if (!wy_yaml_count(selection->where))
        return NULL;
    wy_where *where = g_new(wy_where, 1);
    *where =
        (wy_where){selection->where, wy_setting(selection->lead, "where"),
                   .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), .in_order = g_ptr_array_new()};
    return where;
}

void wy_where_free(wy_where *where)
{
    if (!where)
        return;
    g_hash_table_unref(where->seen);
    g_ptr_array_unref(where->in_order);
    g_free(where);
}

const char *wy_where_column(const wy_where *where, size_t condition)
{
    return condition < wy_yaml_count(where->conditions) ? wy_yaml_at(where->conditions, condition)->key : NULL;
}

/* One of the values that pass a condition; NULL after the last. */
static const char *wanted(const wy_where *where, size_t condition, size_t index)
{
    const wy_yaml *values = wy_yaml_at(where->conditions, condition);
    if (values->kind == WY_LIST)
        return index < wy_yaml_count(values) ? wy_yaml_at(values, index)->text : NULL;
    return index ? NULL : values->kind == WY_SCALAR ? values->text : "";
}

/* Without what typing adds: letter case, the several ways to spell one character, and a closing full stop. */
static char *plain_form(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1), *folded = g_utf8_casefold(valid, -1);
    char *plain = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
    if (g_str_has_suffix(plain, "."))
        plain[strlen(plain) - 1] = '\0';
    return plain;
}

static bool is_same(const char *cell, const char *value)
{
    if (!g_ascii_strcasecmp(cell, value))
        return true;
    if (g_str_is_ascii(cell) && (!*cell || cell[strlen(cell) - 1] != '.'))
        return false;
    g_autofree char *one = plain_form(cell), *other = plain_form(value);
    return g_str_equal(one, other);
}

static bool passes(const wy_where *where, size_t condition, const char *cell)
{
    const char *value;
    for (size_t i = 0; (value = wanted(where, condition, i)); i++)
        if (is_same(cell, value))
            return true;
    return false;
}

static void remember(wy_where *where, size_t condition, const char *cell)
{
    if (condition > where->furthest) {
        where->furthest = condition;
        g_hash_table_remove_all(where->seen);
        g_ptr_array_set_size(where->in_order, 0);
    }
    if (condition < where->furthest || where->in_order->len == MOST_REMEMBERED)
        return;
    wy_excerpt excerpt = wy_excerpt_of(cell);
    if (g_hash_table_contains(where->seen, excerpt.text))
        return;
    char *kept = g_strdup(excerpt.text);
    g_hash_table_add(where->seen, kept);
    g_ptr_array_add(where->in_order, kept);
}

bool wy_where_keeps(wy_where *where, const char *(*cell)(const void *row, size_t condition), const void *row)
{
    for (size_t condition = 0; wy_where_column(where, condition); condition++) {
        const char *text = cell(row, condition);
        if (passes(where, condition, text))
            continue;
        if (!where->has_kept)
            remember(where, condition, text);
        return false;
    }
    where->has_kept = true;
    return true;
}

bool wy_where_check(const wy_where *where, const char *name, const char *item, GError **error)
{
    if (where->has_kept || !where->in_order->len)
        return true;
    g_autoptr(GString) asked = g_string_new(NULL);
    for (size_t i = 0; i <= where->furthest; i++)
        g_string_append_printf(asked, "%s%s \"%s\"%s", i ? " and " : "", wy_excerpt_of(wy_where_column(where, i)).text,
                               wy_excerpt_of(wanted(where, i, 0)).text, wanted(where, i, 1) ? " or the others" : "");
    g_autofree const char **values = g_new0(const char *, where->in_order->len + 1);
    for (guint i = 0; i < where->in_order->len; i++)
        values[i] = where->in_order->pdata[i];
    g_autofree char *list = wy_quoted_list(values), *hint = wy_name_hint(wanted(where, where->furthest, 0), values);
    bool is_hint_new = g_str_has_suffix(list, " more") && g_str_has_suffix(hint, "?");
    return wy_fail(error, "%s: no %s has %s; in %s, choose from %s%s%s", name, item, asked->str, where->setting.text,
                   list, is_hint_new ? "; " : "", is_hint_new ? hint : "");
}
