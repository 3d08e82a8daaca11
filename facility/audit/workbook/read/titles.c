/* The names that users give to groups and phases. */
#include "facility/audit/workbook/read/sheet.h"

char *wy_folded(const char *name)
{
    g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    return g_utf8_casefold(composed, -1);
}

wy_title wy_title_new(wy_workbook *book, const char *kind, const char *text, guint index)
{
    g_autoptr(GString) key = g_string_new(kind);
    size_t start = key->len;
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    for (const char *at = composed; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(key, g_unichar_isalnum(c) || c == '-' ? c : '_');
    }
    while (g_hash_table_contains(book->keys, key->str))
        g_string_append_printf(key, "_%u", index + 1);
    g_hash_table_add(book->keys, g_strdup(key->str));
    return (wy_title){text, g_string_chunk_insert(book->strings, key->str + start), index};
}
