#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "readers/table/lines.h"
#include "tests/support/check.h"

enum { ROWS = 40000 };

/* Long enough to cross several buffers, with a CRLF split at some of their ends. */
static GString *numbered_lines(void)
{
    GString *text = g_string_new(NULL);
    for (int row = 1; row <= ROWS; row++)
        g_string_append_printf(text, "%d\r\n", row);
    return text;
}

/* Stored without compression, so that a changed byte still unpacks and only the checksum can tell. */
static GString *gzipped(const GString *text)
{
    GString *packed = g_string_set_size(g_string_new(NULL), text->len + 1000);
    size_t length = 0;
    struct archive *writer = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_add_filter_gzip(writer);
    archive_write_set_format_raw(writer);
    archive_write_set_options(writer, "gzip:compression-level=0");
    archive_write_open_memory(writer, packed->str, packed->len, &length);
    archive_write_header(writer, entry);
    archive_write_data(writer, text->str, text->len);
    assert_int_equal(archive_write_free(writer), ARCHIVE_OK);
    archive_entry_free(entry);
    return g_string_truncate(packed, length);
}

static wy_input stored(const char *bytes, size_t length)
{
    const char *path = scratch_path("lines");
    assert_true(g_file_set_contents(path, bytes, (gssize)length, NULL));
    return (wy_input){path};
}

static void assert_numbered_lines(wy_input input, const GString *as_stored)
{
    GError *error = NULL;
    g_autoptr(wy_lines) lines = wy_lines_open(&input, &error);
    assert_no_error(error);
    for (const char *line; (line = wy_lines_next(lines, &error));)
        assert_int_equal(g_ascii_strtoll(line, NULL, 10), wy_lines_number(lines));
    assert_no_error(error);
    assert_int_equal(wy_lines_number(lines), ROWS);
    g_autofree char *sha256 = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)as_stored->str, as_stored->len);
    assert_string_equal(wy_lines_sha256(lines), sha256);
}

static void assert_input_refused(wy_input input, const char *cause)
{
    GError *error = NULL;
    g_autoptr(wy_lines) lines = wy_lines_open(&input, &error);
    while (lines && wy_lines_next(lines, &error))
        assert_null(wy_lines_sha256(lines));
    assert_true(!lines || !wy_lines_sha256(lines));
    assert_refused(&error, cause);
}

static gssize read_one_byte(void *data, char *buffer, G_GNUC_UNUSED size_t most, G_GNUC_UNUSED GError **error)
{
    const char **at = data;
    *buffer = **at;
    *at += *buffer != '\0';
    return *buffer != '\0';
}

TEST(every_source_gives_the_same_lines_and_the_checksum_of_what_it_stores)
{
    g_autoptr(GString) text = numbered_lines();
    g_autoptr(GString) packed = gzipped(text);
    const char *at = text->str;
    assert_numbered_lines((wy_input){"text", text->str}, text);
    assert_numbered_lines((wy_input){"entry", .read = read_one_byte, .data = &at}, text);
    assert_numbered_lines(stored(text->str, text->len), text);
    assert_numbered_lines(stored(packed->str, packed->len), packed);
}

TEST(a_gzip_file_that_is_cut_or_damaged_is_refused)
{
    g_autoptr(GString) text = numbered_lines();
    g_autoptr(GString) packed = gzipped(text);
    const size_t lengths[] = {2, 12, packed->len / 2, packed->len - 8, packed->len - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        assert_input_refused(stored(packed->str, lengths[i]), "gzip file is cut short");
    packed->str[1000] ^= 1;
    assert_input_refused(stored(packed->str, packed->len), "damaged");
}

TEST(what_is_no_text_file_is_refused)
{
    assert_input_refused((wy_input){scratch_path("absent.csv")}, "absent.csv: cannot open");
    assert_input_refused((wy_input){scratch_path("")}, "is a folder");
    assert_input_refused(stored("a\0,\0b\0\n\0", 8), ":1: this is not UTF-8");
    assert_input_refused(stored("a,b\n\0\0", 6), ":2: the line has zero bytes");
}

TEST(a_line_may_reach_the_limit_but_not_pass_it)
{
    g_autofree char *text = g_strnfill(WY_LONGEST_LINE + 1, 'x');
    assert_input_refused((wy_input){"text", text}, "text:1: the line is longer than 1 MiB");
    g_autoptr(wy_lines) lines = wy_lines_open(&(wy_input){"text", text + 1}, NULL);
    assert_int_equal(strlen(wy_lines_next(lines, NULL)), WY_LONGEST_LINE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_source_gives_the_same_lines_and_the_checksum_of_what_it_stores),
        cmocka_unit_test(a_gzip_file_that_is_cut_or_damaged_is_refused),
        cmocka_unit_test(what_is_no_text_file_is_refused),
        cmocka_unit_test(a_line_may_reach_the_limit_but_not_pass_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
