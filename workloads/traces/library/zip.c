#include "workloads/traces/library/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "readers/excerpt.h"
#include "readers/table/zip.h"

enum { BLOCK_BYTES = 1 << 16 };

typedef struct archive zip_file;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file, archive_read_free)

typedef struct {
    const char *path;
    zip_file *zip;
    double size;
    wy_zip_report *report;
    void *report_data;
    int64_t unpacked; /* of all members so far */
} zip_reader;

bool wy_is_zip(const char *path)
{
    char start[4];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    bool is_zip = file && fread(start, sizeof start, 1, file) == 1 && !memcmp(start, "PK\3\4", sizeof start);
    if (file)
        (void)fclose(file);
    return is_zip;
}

static bool fail_damaged(const zip_reader *reader, GError **error)
{
    const char *cause = archive_error_string(reader->zip);
    g_autofree char *line = g_strchomp(g_strdup(cause ? cause : "no cause given"));
    return wy_fail(error, "%s: the zip file is cut short or damaged (%s); download it again", reader->path,
                   wy_excerpt_of(line).text);
}

static gssize read_member(void *data, char *buffer, size_t most, GError **error)
{
    zip_reader *reader = data;
    double done = MIN((double)archive_filter_bytes(reader->zip, -1) / reader->size, 1);
    if (reader->report && !reader->report(done, reader->report_data)) {
        g_set_error(error, WY_ERROR, WY_CANCELLED, "stopped before the end of %s", reader->path);
        return -1;
    }
    la_ssize_t count = archive_read_data(reader->zip, buffer, most);
    if (count < 0) {
        fail_damaged(reader, error);
        return -1;
    }
    reader->unpacked += count;
    return wy_check_unpacked(reader->path, (int64_t)reader->size, reader->unpacked, error) ? count : -1;
}

bool wy_zip_walk(const char *path, bool (*visit)(void *data, const char *member, const wy_input *input, GError **error),
                 void *data, wy_zip_report *report, void *report_data, GError **error)
{
    struct stat info;
    g_autoptr(zip_file) zip = archive_read_new();
    if (!zip)
        return wy_fail_system(error, "%s: not enough memory to unpack it", path);
    zip_reader reader = {path, zip, stat(path, &info) == 0 ? (double)info.st_size : 1, report, report_data};
    /* This reader starts from the directory at the file's end, so a download that is cut short fails at once. */
    archive_read_support_format_zip_seekable(zip);
    if (archive_read_open_filename(zip, path, BLOCK_BYTES) != ARCHIVE_OK)
        return fail_damaged(&reader, error);

    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(zip, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN)
            return fail_damaged(&reader, error);
        const char *member = archive_entry_pathname(entry);
        g_autofree char *name = member ? g_strconcat(path, ":", member, NULL) : NULL;
        if (member && !visit(data, member, &(wy_input){name, .read = read_member, .data = &reader}, error))
            return false;
    }
    return true;
}

static bool seek_raw_folder(void *is_found, const char *member, G_GNUC_UNUSED const wy_input *input,
                            G_GNUC_UNUSED GError **error)
{
    *(bool *)is_found = strstr(member, "00_raw_datasets/");
    return !*(bool *)is_found;
}

bool wy_is_published_archive(const char *path)
{
    bool is_found = false;
    if (wy_is_zip(path))
        wy_zip_walk(path, seek_raw_folder, &is_found, NULL, NULL, NULL);
    return is_found;
}
