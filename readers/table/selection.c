#include "readers/table/selection.h"

#include "core/names.h"
#include "readers/excerpt.h"

enum { MOST_LISTED = 24, MOST_VALUES = 256 };

bool wy_selection_check(const wy_selection *selection, GError **error)
{
    const wy_yaml *where = selection->where;
    if (!where || where->kind == WY_NULL)
        return true;
    bool fits = where->kind == WY_MAP;
    size_t count = 0;
    for (size_t i = 0; fits && i < wy_yaml_count(where); i++) {
        const wy_yaml *wanted = wy_yaml_at(where, i);
        fits = wanted->kind != WY_MAP && (wanted->kind != WY_LIST || wy_yaml_count(wanted));
        for (size_t j = 0; j < wy_yaml_count(wanted); j++)
            fits &= wy_yaml_at(wanted, j)->kind == WY_SCALAR;
        count += MAX(wy_yaml_count(wanted), 1);
    }
    return (fits && count <= MOST_VALUES) ||
           wy_fail_at(error, where, "%s takes columns and up to %d values; write it as %s",
                      wy_setting(selection->lead, "where").text, MOST_VALUES,
                      g_strcmp0(selection->lead, "--") ? "{COLUMN: VALUE} or {COLUMN: [A, B]}" : "COLUMN=VALUE");
}

bool wy_selection_check_no_rows(const wy_selection *selection, const char *name, GError **error)
{
    return !wy_yaml_count(selection->where) || wy_fail(error, "%s has no columns by which to pick rows; remove %s",
                                                       name, wy_setting(selection->lead, "where").text);
}

char *wy_quoted_list(const char *const *names)
{
    GString *list = g_string_new(NULL);
    guint count = g_strv_length((GStrv)names);
    for (guint i = 0; i < MIN(count, MOST_LISTED); i++)
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", wy_excerpt_of(names[i]).text);
    if (count > MOST_LISTED)
        g_string_append_printf(list, " and %u more", count - MOST_LISTED);
    return g_string_free(list, FALSE);
}

static bool is_alike(const char *one, const char *other)
{
    g_autofree char *a = g_strstrip(g_strdup(one)), *b = g_strstrip(g_strdup(other));
    return !g_ascii_strcasecmp(a, b);
}

int wy_selection_find_sheet(const wy_selection *selection, const char *name, const char *kind, const char *const *names,
                            GError **error)
{
    int found = selection->sheet ? wy_name_index(names, selection->sheet) : -1;
    for (int i = 0; selection->sheet && found < 0 && names[i]; i++)
        found = is_alike(names[i], selection->sheet) ? i : -1;
    if (found >= 0)
        return found;
    g_autofree char *list = wy_quoted_list(names);
    wy_setting_name setting = wy_setting(selection->lead, "sheet");
    if (selection->sheet)
        (void)wy_fail(error, "%s has no %s \"%s\"; set %s to one of %s", name, kind,
                      wy_excerpt_of(selection->sheet).text, setting.text, list);
    else
        (void)wy_fail(error, "%s holds several %ss; set %s to one of %s", name, kind, setting.text, list);
    return -1;
}
