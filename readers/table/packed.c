#include "readers/table/packed.h"

#include "core/buffer.h"
#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/table/xlsx/sheet.h"

enum { BLOCK_BYTES = 1 << 16 };
/* What comes with a table: what macOS and Excel leave beside it, and the notes of a download. */
#define BESIDE_A_TABLE "^$|(^|/)(__MACOSX/|\\.|~\\$|(read.?me|licen[cs]e)[^/]*$)|\\.(pdf|md|html?|docx?|png|jpe?g)$"
/* And beside an EPW file. */
#define BESIDE_WEATHER "\\.(ddy|stat|clm|wea|rain|pvsyst)$"
#define SHEET_OF_NOTES "^\\s*(read.?me|notes?|about|info(rmation)?|cover|contents|instructions|legend|disclaimer)\\s*$"
#define WORKBOOK "\\.xls[xm]$"

struct wy_packed {
    wy_zip *zip;
    wy_xlsx_book *book;
    wy_xlsx_sheet *sheet;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_packed, wy_packed_free)

/* `*packed` is the size of the file on disk, which this sets if it is 0. */
static wy_zip *read_zip(const char *name, wy_read_function *read, void *data, int64_t *packed, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size = 0, capacity = 0;
    for (gssize count = 1; count; size += count) {
        if (!wy_reserve(&bytes, &capacity, size + BLOCK_BYTES))
            return wy_fail_system(error, "%s: not enough memory to unpack it", name);
        count = read(data, bytes + size, BLOCK_BYTES, error);
        if (count < 0 || !wy_check_zip_size(name, (int64_t)size + count, error))
            return NULL;
    }
    *packed = *packed ? *packed : (int64_t)size;
    return wy_zip_new(name, g_steal_pointer(&bytes), size, *packed, error);
}

/* Returns the member to read, or -1. It clears the selection's sheet if that named the member. */
static int choose_member(const wy_zip *zip, wy_selection *selection, GError **error)
{
    g_autoptr(GRegex) beside = g_regex_new(BESIDE_A_TABLE "|" BESIDE_WEATHER, G_REGEX_CASELESS, 0, NULL);
    const char *const *members = wy_zip_members(zip);
    g_autofree const char **tables = g_new0(const char *, g_strv_length((GStrv)members) + 1);
    int count = 0, index = 0;
    for (const char *const *member = members; *member; member++)
        if (!g_regex_match(beside, *member, 0, NULL))
            tables[count++] = *member;
    if (!count) {
        (void)wy_fail(error, "%s is a zip file that holds no table; check that it is the right file", wy_zip_name(zip));
        return -1;
    }
    if (count > 1 || (selection->sheet && !wy_fits(WORKBOOK, *tables))) {
        index = wy_selection_find_sheet(selection, wy_zip_name(zip), "file", tables, error);
        selection->sheet = NULL;
    }
    for (int member = 0; index >= 0 && members[member]; member++)
        if (members[member] == tables[index])
            return member;
    return -1;
}

/* The names of the sheets that hold anything; unless `are_all`, only those in view. */
static GStrv filled_sheets(const wy_xlsx_book *book, bool are_all, GError **error)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < book->tabs->len; i++) {
        const wy_xlsx_tab *tab = &g_array_index(book->tabs, wy_xlsx_tab, i);
        bool is_filled = false;
        if ((are_all || !tab->is_hidden) && !wy_xlsx_sheet_is_filled(book, tab, &is_filled, error))
            return NULL;
        if (is_filled)
            g_strv_builder_add(names, tab->name);
    }
    return g_strv_builder_end(names);
}

/* The name of the one sheet that holds a table. The caller frees it. */
static char *only_sheet(const wy_xlsx_book *book, const wy_selection *selection, GError **error)
{
    g_auto(GStrv) filled = filled_sheets(book, false, error);
    if (!filled)
        return NULL;
    if (!*filled)
        return wy_fail(error, "%s has no sheet in view that holds anything; check that it is the right file",
                       wy_zip_name(book->zip));
    int count = 0, found = 0;
    for (int i = 0; filled[i]; i++)
        if (!wy_fits(SHEET_OF_NOTES, filled[i])) {
            count++;
            found = i;
        }
    if (count != 1 && filled[1])
        found = wy_selection_find_sheet(selection, wy_zip_name(book->zip), "sheet", (const char **)filled, error);
    return found < 0 ? NULL : g_strdup(filled[found]);
}

static bool open_sheet(wy_packed *packed, wy_selection selection, GError **error)
{
    const wy_xlsx_book *book = packed->book = wy_xlsx_book_read(packed->zip, error);
    g_autofree char *only = book && !selection.sheet ? only_sheet(book, &selection, error) : NULL;
    selection.sheet = selection.sheet ? selection.sheet : only;
    if (!book || !selection.sheet)
        return false;
    g_autofree const char **names = g_new0(const char *, book->tabs->len + 1);
    for (guint i = 0; i < book->tabs->len; i++)
        names[i] = g_array_index(book->tabs, wy_xlsx_tab, i).name;
    int index = wy_selection_find_sheet(&selection, wy_zip_name(book->zip), "sheet", names, error);
    packed->sheet = index < 0 ? NULL : wy_xlsx_sheet_open(book, &g_array_index(book->tabs, wy_xlsx_tab, index), error);
    return packed->sheet;
}

/* Power markets hand out workbooks in zip files. */
static bool open_member(wy_packed *packed, wy_selection selection, int64_t stored, GError **error)
{
    wy_zip *zip = packed->zip;
    if (wy_zip_find(zip, "META-INF/manifest.xml") >= 0)
        return wy_fail(error, "%s is an OpenDocument file; save it as .xlsx or CSV", wy_zip_name(zip));
    int member = choose_member(zip, &selection, error);
    if (member < 0 || !wy_zip_seek(zip, member, error))
        return false;
    const char *path = wy_zip_members(zip)[member];
    if (wy_fits("\\.(zip|gz|xls|ods|parquet)$", path))
        return wy_fail(error, "%s holds \"%s\", which is no text; unpack it first", wy_zip_name(zip),
                       wy_excerpt_of(path).text);
    if (!wy_fits(WORKBOOK, path))
        return true;
    packed->zip = read_zip(wy_zip_name(zip), wy_zip_read, zip, &stored, error);
    wy_zip_free(zip);
    return packed->zip && open_sheet(packed, selection, error);
}

wy_packed *wy_packed_open(const char *name, wy_read_function *read, void *data, const wy_selection *selection,
                          GError **error)
{
    g_autoptr(wy_packed) packed = g_new0(wy_packed, 1);
    int64_t stored = 0;
    packed->zip = read_zip(name, read, data, &stored, error);
    if (!packed->zip)
        return NULL;
    bool is_open = wy_is_xlsx(packed->zip) ? open_sheet(packed, *selection, error)
                                           : open_member(packed, *selection, stored, error);
    return is_open ? g_steal_pointer(&packed) : NULL;
}

void wy_packed_free(wy_packed *packed)
{
    if (!packed)
        return;
    wy_xlsx_sheet_free(packed->sheet);
    wy_xlsx_book_free(packed->book);
    wy_zip_free(packed->zip);
    g_free(packed);
}

bool wy_packed_is_sheet(const wy_packed *packed)
{
    return packed->sheet;
}

gssize wy_packed_read(wy_packed *packed, char *buffer, size_t most, GError **error)
{
    return packed->sheet ? wy_xlsx_sheet_read(packed->sheet, buffer, most, error)
                         : wy_zip_read(packed->zip, buffer, most, error);
}

GStrv wy_packed_sheet_names(const char *name, wy_read_function *read, void *data, GError **error)
{
    g_autoptr(wy_zip) zip = read_zip(name, read, data, &(int64_t){0}, error);
    if (zip && !wy_is_xlsx(zip))
        return wy_fail(error, "%s is no .xlsx workbook; save it as one, or unpack it", name);
    g_autoptr(wy_xlsx_book) book = zip ? wy_xlsx_book_read(zip, error) : NULL;
    return book ? filled_sheets(book, true, error) : NULL;
}
