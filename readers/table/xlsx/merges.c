/* The merges follow all the rows, so they are looked for first. A search is many times quicker than parsing twice. */
#include "readers/table/xlsx/merges.h"

#include <string.h>

#define OPENING "mergeCell ref=\""
enum { BLOCK_BYTES = 1 << 16, LONGEST_MERGE = 64, MOST_MERGES = 1 << 20 };

bool wy_xlsx_take_place(const char **at, wy_xlsx_place *place)
{
    int column = 0, row = 0;
    for (; g_ascii_isalpha(**at) && column <= WY_XLSX_COLUMNS; ++*at)
        column = column * 26 + g_ascii_toupper(**at) - 'A' + 1;
    for (; g_ascii_isdigit(**at) && row <= WY_XLSX_ROWS; ++*at)
        row = row * 10 + **at - '0';
    *place = (wy_xlsx_place){row, column - 1};
    return column >= 1 && column <= WY_XLSX_COLUMNS && row >= 1 && row <= WY_XLSX_ROWS;
}

static gint64 key_of(wy_xlsx_place place)
{
    return (gint64)place.column * (WY_XLSX_ROWS + 1) + place.row;
}

static void take_merges(GHashTable *merges, const char *text)
{
    for (const char *at = text; (at = strstr(at, OPENING));) {
        at += strlen(OPENING);
        wy_xlsx_place from, to;
        if (wy_xlsx_take_place(&at, &from) && *at == ':' && ++at && wy_xlsx_take_place(&at, &to) && *at == '"' &&
            to.row > from.row)
            g_hash_table_insert(merges, g_memdup2(&(gint64){key_of(from)}, sizeof(gint64)), GINT_TO_POINTER(to.row));
    }
}

GHashTable *wy_xlsx_merges_read(wy_zip *zip, const char *path, GError **error)
{
    g_autoptr(GHashTable) merges = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    int member = wy_zip_find(zip, path);
    if (member >= 0 && !wy_zip_seek(zip, member, error))
        return NULL;
    g_autofree char *block = g_malloc(LONGEST_MERGE + BLOCK_BYTES + 1);
    size_t kept = 0; /* the end of the block before, in which one may have begun */
    for (gssize count; member >= 0 && (count = wy_zip_read(zip, block + kept, BLOCK_BYTES, error));) {
        if (count < 0)
            return NULL;
        size_t length = kept + (size_t)count;
        block[length] = '\0';
        take_merges(merges, block);
        if (g_hash_table_size(merges) > MOST_MERGES)
            return wy_fail(error, "%s: the sheet has more than %d merged cells; save it as CSV", wy_zip_name(zip),
                           MOST_MERGES);
        kept = MIN(length, LONGEST_MERGE);
        memmove(block, block + length - kept, kept);
    }
    return g_steal_pointer(&merges);
}

int wy_xlsx_merge_end(GHashTable *merges, wy_xlsx_place place)
{
    return g_hash_table_size(merges) ? GPOINTER_TO_INT(g_hash_table_lookup(merges, &(gint64){key_of(place)})) : 0;
}
