#include "readers/table/xlsx/book.h"

#include <string.h>

#include "core/buffer.h"
#include "readers/table/xlsx/values.h"

#define PACKAGE_LINKS "_rels/.rels"
#define USUAL_BOOK "xl/workbook.xml"
enum { MOST_TABS = 1000, MOST_LINKS = 10000, MOST_STYLES = 1 << 20, LONGEST_TEXT = 128 << 10, LONGEST_NAME = 1024 };
enum { MOST_LETTERS = 256 << 20 };

/* What a part's relationships lead to, as paths in the zip file. */
typedef struct {
    char *folder;
    GHashTable *sheets; /* by their ids */
    char *book, *styles, *texts;
} links;

typedef struct {
    wy_xlsx_book *book;
    links links;
    GHashTable *formats; /* what each of the workbook's own shows, plus 1, by its id */
    bool is_in_formats, is_in_styles;
    wy_xlsx_runs runs;
} book_reader;

bool wy_is_xlsx(const wy_zip *zip)
{
    return wy_zip_find(zip, PACKAGE_LINKS) >= 0 || wy_zip_find(zip, USUAL_BOOK) >= 0;
}

static bool is_named(const wy_xml_element *element, const char *name)
{
    return g_str_equal(element->name, name);
}

static bool is_true(const wy_xml_element *element, const char *attribute)
{
    const char *value = wy_xml_attribute(element, attribute);
    return !g_strcmp0(value, "1") || !g_strcmp0(value, "true");
}

static bool take_link(void *data, const wy_xml_element *element, GError **error)
{
    links *found = data;
    const char *id = wy_xml_attribute(element, "Id"), *target = wy_xml_attribute(element, "Target");
    const char *type = wy_xml_attribute(element, "Type");
    if (!id || !type || !target || strlen(id) + strlen(target) > LONGEST_NAME)
        return true;
    g_autofree char *path = g_canonicalize_filename(target, found->folder);
    char **place = g_str_has_suffix(type, "/officeDocument")  ? &found->book
                   : g_str_has_suffix(type, "/styles")        ? &found->styles
                   : g_str_has_suffix(type, "/sharedStrings") ? &found->texts
                                                              : NULL;
    if (place && !*place)
        *place = g_strdup(path + 1);
    if (g_str_has_suffix(type, "/worksheet"))
        g_hash_table_insert(found->sheets, g_strdup(id), g_strdup(path + 1));
    return g_hash_table_size(found->sheets) <= MOST_LINKS || wy_fail(error, "it has more than %d sheets", MOST_TABS);
}

static bool take_setting(void *data, const wy_xml_element *element, GError **error)
{
    book_reader *reader = data;
    wy_xlsx_book *book = reader->book;
    book->is_from_1904 |= is_named(element, "workbookPr") && is_true(element, "date1904");
    book->is_uncalculated |= is_named(element, "calcPr") && is_true(element, "fullCalcOnLoad");
    const char *id = wy_xml_attribute(element, "id"), *name = wy_xml_attribute(element, "name");
    const char *path = is_named(element, "sheet") && id && name ? g_hash_table_lookup(reader->links.sheets, id) : NULL;
    if (!path)
        return true;
    const char *state = wy_xml_attribute(element, "state");
    wy_xlsx_tab tab = {g_utf8_make_valid(name, (gssize)strnlen(name, LONGEST_NAME)), g_strdup(path),
                       state && !g_str_equal(state, "visible")};
    g_array_append_val(book->tabs, tab);
    return book->tabs->len <= MOST_TABS || wy_fail(error, "it has more than %d sheets", MOST_TABS);
}

/* Formats and styles stand elsewhere too, for conditional formatting and for named styles. */
static bool take_style(void *data, const wy_xml_element *element, GError **error)
{
    book_reader *reader = data;
    reader->is_in_formats |= is_named(element, "numFmts");
    reader->is_in_styles |= is_named(element, "cellXfs");
    const char *id_text = wy_xml_attribute(element, "numFmtId");
    guint id = id_text ? (guint)g_ascii_strtoull(id_text, NULL, 10) : 0;
    if (reader->is_in_formats && is_named(element, "numFmt")) {
        guint shows = wy_xlsx_format_shows(wy_xml_attribute(element, "formatCode"), id);
        g_hash_table_insert(reader->formats, GUINT_TO_POINTER(id), GUINT_TO_POINTER(shows + 1));
    } else if (reader->is_in_styles && is_named(element, "xf")) {
        guint own = GPOINTER_TO_UINT(g_hash_table_lookup(reader->formats, GUINT_TO_POINTER(id)));
        g_byte_array_append(reader->book->styles, &(guint8){own ? own - 1 : wy_xlsx_format_shows(NULL, id)}, 1);
    }
    return reader->book->styles->len + g_hash_table_size(reader->formats) <= MOST_STYLES ||
           wy_fail(error, "it has more than %d styles", MOST_STYLES);
}

static bool end_style(void *data, const char *name, G_GNUC_UNUSED const char *text, G_GNUC_UNUSED GError **error)
{
    book_reader *reader = data;
    reader->is_in_formats &= !g_str_equal(name, "numFmts");
    reader->is_in_styles &= !g_str_equal(name, "cellXfs");
    return true;
}

/* What XML cannot hold is written as _x000D_. */
static gunichar escaped_at(const char *at)
{
    bool is_escape = at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789ABCDEFabcdef") == 4 && at[6] == '_';
    return is_escape ? MAX((gunichar)g_ascii_strtoull(at + 2, NULL, 16), ' ') : 0;
}

bool wy_xlsx_append_text(GString *whole, const char *text, GError **error)
{
    for (const char *at = text; *at; at++) {
        gunichar escaped = escaped_at(at);
        if (escaped)
            g_string_append_unichar(whole, escaped);
        else
            g_string_append_c(whole, (guchar)*at < ' ' ? ' ' : *at);
        at += escaped ? 6 : 0;
    }
    return whole->len <= LONGEST_TEXT || wy_fail(error, "a cell is longer than %d KiB", LONGEST_TEXT >> 10);
}

void wy_xlsx_runs_open(wy_xlsx_runs *runs, const char *name)
{
    runs->is_phonetic |= g_str_equal(name, "rPh");
}

bool wy_xlsx_runs_close(wy_xlsx_runs *runs, const char *name, const char *text, GError **error)
{
    runs->is_phonetic &= !g_str_equal(name, "rPh");
    return runs->is_phonetic || !g_str_equal(name, "t") || wy_xlsx_append_text(runs->text, text, error);
}

static bool begin_text(void *data, const wy_xml_element *element, G_GNUC_UNUSED GError **error)
{
    wy_xlsx_runs_open(&((book_reader *)data)->runs, element->name);
    return true;
}

static bool end_text(void *data, const char *name, const char *text, GError **error)
{
    book_reader *reader = data;
    if (!g_str_equal(name, "si"))
        return wy_xlsx_runs_close(&reader->runs, name, text, error);
    wy_xlsx_book *book = reader->book;
    GString *whole = reader->runs.text;
    size_t needed = book->letter_count + whole->len + 1;
    if (needed + book->text_count * sizeof *book->starts > MOST_LETTERS)
        return wy_fail(error, "its texts take more than %d MiB", MOST_LETTERS >> 20);
    if (!wy_reserve(&book->letters, &book->letter_capacity, needed) ||
        !wy_reserve(&book->starts, &book->text_capacity, book->text_count + 1))
        return wy_fail(error, "there is not enough memory for its texts");
    book->starts[book->text_count++] = (guint32)book->letter_count;
    memcpy(book->letters + book->letter_count, whole->str, whole->len + 1);
    book->letter_count = needed;
    g_string_truncate(whole, 0);
    return true;
}

/* A part that no cell needs may be named and yet left out. */
static bool read_if_there(book_reader *reader, const char *path, wy_xml_handlers handlers, GError **error)
{
    wy_zip *zip = reader->book->zip;
    return !path || wy_zip_find(zip, path) < 0 || wy_xlsx_part_read(zip, path, &handlers, reader, error);
}

static bool read_parts(book_reader *reader, GError **error)
{
    wy_zip *zip = reader->book->zip;
    links *found = &reader->links;
    if (wy_zip_find(zip, PACKAGE_LINKS) < 0)
        found->book = g_strdup(USUAL_BOOK);
    else if (!wy_xlsx_part_read(zip, PACKAGE_LINKS, &(wy_xml_handlers){take_link}, found, error))
        return false;
    if (!found->book || !strcasestr(found->book, "workbook") || g_str_has_suffix(found->book, ".bin"))
        return wy_fail(error, "%s is an Office file but no .xlsx workbook; save its table as .xlsx or CSV",
                       wy_zip_name(zip));
    g_autofree char *whole = g_strconcat("/", found->book, NULL), *name = g_path_get_basename(whole);
    g_free(found->folder);
    found->folder = g_path_get_dirname(whole);
    g_autofree char *own = g_strconcat("_rels/", name, ".rels", NULL);
    g_autofree char *links_path = g_canonicalize_filename(own, found->folder);
    return wy_xlsx_part_read(zip, links_path + 1, &(wy_xml_handlers){take_link}, found, error) &&
           wy_xlsx_part_read(zip, found->book, &(wy_xml_handlers){take_setting}, reader, error) &&
           read_if_there(reader, found->styles, (wy_xml_handlers){take_style, end_style}, error) &&
           read_if_there(reader, found->texts, (wy_xml_handlers){begin_text, end_text}, error);
}

static void clear_tab(void *item)
{
    wy_xlsx_tab *tab = item;
    g_free(tab->name);
    g_free(tab->path);
}

wy_xlsx_book *wy_xlsx_book_read(wy_zip *zip, GError **error)
{
    g_autoptr(wy_xlsx_book) book = g_new(wy_xlsx_book, 1);
    *book = (wy_xlsx_book){zip, g_array_new(FALSE, FALSE, sizeof(wy_xlsx_tab)), .styles = g_byte_array_new()};
    g_array_set_clear_func(book->tabs, clear_tab);
    g_autoptr(GHashTable) sheets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) formats = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    book_reader reader = {book, {g_strdup("/"), sheets}, formats, .runs = {text}};
    bool is_read = read_parts(&reader, error);
    g_free(reader.links.folder);
    g_free(reader.links.book);
    g_free(reader.links.styles);
    g_free(reader.links.texts);
    return is_read ? g_steal_pointer(&book) : NULL;
}

void wy_xlsx_book_free(wy_xlsx_book *book)
{
    if (!book)
        return;
    g_array_unref(book->tabs);
    g_byte_array_unref(book->styles);
    g_free(book->letters);
    g_free(book->starts);
    g_free(book);
}
