#include "readers/table/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "readers/excerpt.h"

enum { FREELY_UNPACKED_BYTES = 64 << 20, MOST_UNPACKED_RATIO = 200, MOST_MEMBERS = 2000, LARGEST_BYTES = 512 << 20 };

struct wy_zip {
    char *name, *bytes;
    size_t size;
    int64_t packed, unpacked; /* the latter of all that has been read so far */
    GPtrArray *members;
    struct archive *reader;
    int next; /* the entry that the reader comes to next */
};

bool wy_check_unpacked(const char *name, int64_t packed, int64_t unpacked, GError **error)
{
    return unpacked <= FREELY_UNPACKED_BYTES || unpacked / MOST_UNPACKED_RATIO <= packed ||
           wy_fail(error, "%s unpacks to over %d times its size; if it is the right file, unpack it or save it as CSV",
                   name, MOST_UNPACKED_RATIO);
}

bool wy_check_zip_size(const char *name, int64_t size, GError **error)
{
    return size <= LARGEST_BYTES ||
           wy_fail(error, "%s is a zip file or workbook of more than %d MiB; unpack it, or save it as CSV", name,
                   LARGEST_BYTES >> 20);
}

static bool fail_damaged(const wy_zip *zip, GError **error)
{
    const char *cause = archive_error_string(zip->reader);
    g_autofree char *line = g_strchomp(g_strdup(cause ? cause : "no cause given"));
    return wy_fail(error, "%s: the zip file or workbook is cut short or damaged (%s); copy or save it again", zip->name,
                   wy_excerpt_of(line).text);
}

/* This reader starts from the directory at the file's end, so a file that is cut short fails at once. */
static bool rewind_reader(wy_zip *zip, GError **error)
{
    archive_read_free(zip->reader);
    zip->reader = archive_read_new();
    zip->next = 0;
    if (!zip->reader)
        return wy_fail_system(error, "%s: not enough memory to unpack it", zip->name);
    archive_read_support_format_zip_seekable(zip->reader);
    return archive_read_open_memory(zip->reader, zip->bytes, zip->size) == ARCHIVE_OK || fail_damaged(zip, error);
}

/* libarchive gives no name that the locale cannot spell. */
static char *path_of(struct archive_entry *entry, guint index)
{
    const char *path = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) != AE_IFREG)
        return g_strdup("");
    return path ? g_strdelimit(g_utf8_make_valid(path, -1), "\\", '/') : g_strdup_printf("file %u", index + 1);
}

static bool list_members(wy_zip *zip, GError **error)
{
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(zip->reader, &entry)) != ARCHIVE_EOF; zip->next++) {
        if (status < ARCHIVE_WARN)
            return fail_damaged(zip, error);
        if (zip->next == MOST_MEMBERS)
            return wy_fail(error, "%s holds more than %d files; unpack the one that is needed", zip->name,
                           MOST_MEMBERS);
        if (archive_entry_is_encrypted(entry))
            return wy_fail(error, "%s is locked with a password; unpack it first", zip->name);
        if (!wy_check_unpacked(zip->name, zip->packed, archive_entry_size(entry), error))
            return false;
        g_ptr_array_add(zip->members, path_of(entry, zip->members->len));
    }
    g_ptr_array_add(zip->members, NULL);
    return true;
}

wy_zip *wy_zip_new(const char *name, void *bytes, size_t size, int64_t packed, GError **error)
{
    g_autoptr(wy_zip) zip = g_new(wy_zip, 1);
    *zip = (wy_zip){g_strdup(name), bytes, size, packed, .members = g_ptr_array_new_with_free_func(g_free)};
    return rewind_reader(zip, error) && list_members(zip, error) ? g_steal_pointer(&zip) : NULL;
}

void wy_zip_free(wy_zip *zip)
{
    if (!zip)
        return;
    archive_read_free(zip->reader);
    g_ptr_array_unref(zip->members);
    g_free(zip->bytes);
    g_free(zip->name);
    g_free(zip);
}

const char *wy_zip_name(const wy_zip *zip)
{
    return zip->name;
}

const char *const *wy_zip_members(const wy_zip *zip)
{
    return (const char *const *)zip->members->pdata;
}

int wy_zip_find(const wy_zip *zip, const char *path)
{
    for (int i = 0; *path && zip->members->pdata[i]; i++)
        if (!g_ascii_strcasecmp(zip->members->pdata[i], path))
            return i;
    return -1;
}

bool wy_zip_seek(wy_zip *zip, int member, GError **error)
{
    if (member < zip->next && !rewind_reader(zip, error))
        return false;
    for (struct archive_entry *entry; zip->next <= member; zip->next++) {
        int status = archive_read_next_header(zip->reader, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_damaged(zip, error);
    }
    return true;
}

gssize wy_zip_read(void *data, char *buffer, size_t most, GError **error)
{
    wy_zip *zip = data;
    la_ssize_t count = archive_read_data(zip->reader, buffer, most);
    if (count < 0) {
        fail_damaged(zip, error);
        return -1;
    }
    zip->unpacked += count;
    return wy_check_unpacked(zip->name, zip->packed, zip->unpacked, error) ? count : -1;
}
