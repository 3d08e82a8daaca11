/* The lists that markup can repeat over. */
#include <string.h>

#include "output/report/scope.h"

static void clear_scope(void *scope)
{
    g_free((char *)((wy_scope *)scope)->value);
}

/* Takes `value`. */
static void bind(GArray *scopes, wy_scope inner, const char *value)
{
    inner.value = value;
    g_array_append_val(scopes, inner);
}

/* Binds what the pattern's `*` stands for in each name that fits. Figures, series, tables and columns all start with
 * their term. */
static void bind_matches(GArray *scopes, wy_scope inner, const GPtrArray *list, const char *pattern)
{
    size_t before = strcspn(pattern, "*"), fixed = strlen(pattern) - (pattern[before] == '*');
    for (guint i = 0; i < list->len; i++) {
        const char *name = ((const wy_term *)list->pdata[i])->name;
        if (g_pattern_match_simple(pattern, name))
            bind(scopes, inner, g_strndup(name + before, strlen(name) - fixed));
    }
}

static void bind_values(GArray *scopes, wy_scope inner, const wy_column *column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; column && column->texts && row < column->texts->len; row++)
        if (g_hash_table_add(seen, column->texts->pdata[row]))
            bind(scopes, inner, g_strdup(column->texts->pdata[row]));
}

static void bind_tables(GArray *scopes, wy_scope inner, const char *pattern, bool curves)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    for (guint i = 0; i < inner.result->frames->len; i++)
        if (((const wy_frame *)inner.result->frames->pdata[i])->is_curve == curves)
            g_ptr_array_add(frames, inner.result->frames->pdata[i]);
    bind_matches(scopes, inner, frames, pattern);
}

static void bind_within(GArray *scopes, wy_scope inner, const wy_frame *frame, const char *kind, const char *which)
{
    if (!frame)
        return;
    if (g_str_equal(kind, "column")) {
        bind_matches(scopes, inner, frame->columns, which ? which : "*");
    } else if (g_str_equal(kind, "value") && which) {
        bind_values(scopes, inner, wy_frame_column(frame, which));
    } else if (g_str_equal(kind, "row")) {
        for (inner.frame = frame; inner.row < wy_frame_rows(frame); inner.row++)
            bind(scopes, inner, NULL);
    } else {
        g_error("each=\"%s ...\" in the report's markup names no kind of list", kind);
    }
}

GArray *wy_scope_each(const wy_scope *scope, const char *each, const char *variable)
{
    GArray *scopes = g_array_new(FALSE, FALSE, sizeof(wy_scope));
    g_array_set_clear_func(scopes, clear_scope);
    g_autofree char *filled = wy_scope_fill(scope, each, WY_AS_TEXT);
    g_auto(GStrv) words = g_strsplit(filled ? filled : "", " ", -1);
    if (g_strv_length(words) < 2)
        return scopes;

    const wy_result *result = scope->result;
    wy_scope inner = {result, scope->metadata, scope->zone, variable, .outer = scope, .most_rows = scope->most_rows};
    if (g_str_equal(*words, "word")) {
        for (char **word = words + 1; *word; word++)
            if (**word)
                bind(scopes, inner, g_strdup(*word));
    } else if (g_str_equal(*words, "figure") || g_str_equal(*words, "series")) {
        bind_matches(scopes, inner, **words == 'f' ? result->figures : result->series, words[1]);
    } else if (g_str_equal(*words, "table") || g_str_equal(*words, "curve")) {
        bind_tables(scopes, inner, words[1], **words == 'c');
    } else {
        bind_within(scopes, inner, wy_scope_frame(scope, words[1]), *words, words[2]);
    }
    return scopes;
}
