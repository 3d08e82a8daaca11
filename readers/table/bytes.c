#include "readers/table/bytes.h"

#include <archive.h>
#include <string.h>
#include <sys/stat.h>

#include "core/names.h"
#include "readers/table/packed.h"
#include "readers/table/zip.h"

enum { BLOCK_BYTES = 1 << 16, GZIP_TRAILER_BYTES = 8, HEAD_BYTES = 1 << 14 };
#define ZIP_SIGNATURE "PK\3\4"

struct wy_bytes {
    char *name;
    wy_input input;
    FILE *file;
    size_t text_left;
    struct sha256_ctx sha256;
    char sha256_text[2 * SHA256_DIGEST_SIZE + 1];
    int64_t stored, delivered;

    /* The stored bytes that have been read and not yet passed on. */
    char block[BLOCK_BYTES];
    size_t block_start, block_end;

    /* The text that was peeked at. */
    char head[HEAD_BYTES + 1];
    size_t head_start, head_end;

    wy_packed *packed;    /* NULL for what is no zip file */
    struct archive *gzip; /* likewise */
    GError *read_error;   /* what failed beneath libarchive */
    uint64_t trailer;     /* the last eight stored bytes, little-endian */
    uint32_t crc, crc_table[256];
};

static gssize read_stored(wy_bytes *bytes, char *buffer, size_t most, GError **error)
{
    if (bytes->input.text) {
        size_t count = MIN(most, bytes->text_left);
        memcpy(buffer, bytes->input.text, count);
        bytes->input.text += count;
        bytes->text_left -= count;
        return (gssize)count;
    }
    if (!bytes->file)
        return bytes->input.read(bytes->input.data, buffer, most, error);
    return wy_file_read(bytes->file, bytes->name, buffer, most, error);
}

/* Leaves the block empty only at the end of the input. */
static bool fill_block(wy_bytes *bytes, GError **error)
{
    if (bytes->block_start < bytes->block_end)
        return true;
    bytes->block_start = bytes->block_end = 0;
    for (gssize count = 1; count && bytes->block_end < BLOCK_BYTES; bytes->block_end += count) {
        count = read_stored(bytes, bytes->block + bytes->block_end, BLOCK_BYTES - bytes->block_end, error);
        if (count < 0)
            return false;
    }
    const guchar *stored = (const guchar *)bytes->block;
    bytes->stored += (int64_t)bytes->block_end;
    sha256_update(&bytes->sha256, bytes->block_end, stored);
    wy_sha256_text(bytes->sha256, bytes->sha256_text);
    for (size_t i = bytes->block_end - MIN(bytes->block_end, GZIP_TRAILER_BYTES); i < bytes->block_end; i++)
        bytes->trailer = bytes->trailer >> 8 | (uint64_t)stored[i] << 56;
    return true;
}

static la_ssize_t feed_gzip(G_GNUC_UNUSED struct archive *gzip, void *data, const void **buffer)
{
    wy_bytes *bytes = data;
    if (bytes->read_error || !fill_block(bytes, &bytes->read_error))
        return ARCHIVE_FATAL;
    *buffer = bytes->block;
    bytes->block_start = bytes->block_end;
    return (la_ssize_t)bytes->block_end;
}

static bool fail_gzip(wy_bytes *bytes, GError **error)
{
    if (!bytes->read_error)
        return wy_fail(error,
                       "%s: the gzip file is cut short, damaged, or several files joined; copy it again, or unpack it "
                       "with gunzip",
                       bytes->name);
    g_propagate_error(error, g_steal_pointer(&bytes->read_error));
    return false;
}

static bool open_gzip(wy_bytes *bytes, GError **error)
{
    /* libarchive does not check the CRC-32 of RFC 1952, so we do. */
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        bytes->crc_table[byte] = crc;
    }
    bytes->crc = UINT32_MAX;

    struct archive_entry *entry;
    bytes->gzip = archive_read_new();
    if (!bytes->gzip)
        return wy_fail_system(error, "%s: not enough memory to unpack it", bytes->name);
    archive_read_support_filter_gzip(bytes->gzip);
    archive_read_support_format_raw(bytes->gzip);
    if (archive_read_open(bytes->gzip, bytes, NULL, feed_gzip, NULL) != ARCHIVE_OK ||
        archive_read_next_header(bytes->gzip, &entry) != ARCHIVE_OK ||
        archive_filter_code(bytes->gzip, 0) != ARCHIVE_FILTER_GZIP)
        return fail_gzip(bytes, error);
    return true;
}

static gssize read_plain(void *data, char *buffer, size_t most, GError **error)
{
    wy_bytes *bytes = data;
    if (!fill_block(bytes, error))
        return -1;
    size_t count = MIN(most, bytes->block_end - bytes->block_start);
    memcpy(buffer, bytes->block + bytes->block_start, count);
    bytes->block_start += count;
    return (gssize)count;
}

static bool starts_with(const wy_bytes *bytes, const char *signature)
{
    return bytes->block_end >= strlen(signature) && !memcmp(bytes->block, signature, strlen(signature));
}

static bool fail_parquet(const char *name, GError **error)
{
    g_autofree char *quoted = g_shell_quote(name);
    return wy_fail(error,
                   "%s: this is Parquet, which is not read; convert it with: python3 -c 'import pandas, sys; "
                   "pandas.read_parquet(sys.argv[1]).to_csv(\"table.csv\")' %s",
                   name, quoted);
}

/* Opens it, and tells what is no text and cannot be unpacked to any. */
static wy_bytes *open_stored(const wy_input *input, GError **error)
{
    g_autoptr(wy_bytes) bytes = g_new0(wy_bytes, 1);
    bytes->name = g_strdup(input->name);
    bytes->input = *input;
    sha256_init(&bytes->sha256);
    if (input->text) {
        bytes->text_left = strlen(input->text);
    } else if (!input->read) {
        bytes->file = wy_file_open(input->name, error);
        if (!bytes->file)
            return NULL;
    }
    if (!fill_block(bytes, error))
        return NULL;
    if (starts_with(bytes, "PAR1") && !g_ascii_isprint(bytes->block[4]) && !fail_parquet(bytes->name, error))
        return NULL;
    if (starts_with(bytes, "\xD0\xCF\x11\xE0"))
        return wy_fail(error, "%s is an old .xls workbook, or has a password; save it as .xlsx without one, or as CSV",
                       bytes->name);
    struct stat info;
    if (starts_with(bytes, ZIP_SIGNATURE) && bytes->file && fstat(fileno(bytes->file), &info) == 0 &&
        !wy_check_zip_size(bytes->name, info.st_size, error))
        return NULL;
    return g_steal_pointer(&bytes);
}

wy_bytes *wy_bytes_open(const wy_input *input, GError **error)
{
    g_autoptr(wy_bytes) bytes = wy_selection_check(&input->select, error) ? open_stored(input, error) : NULL;
    if (!bytes)
        return NULL;
    if (starts_with(bytes, ZIP_SIGNATURE)) {
        bytes->packed = wy_packed_open(bytes->name, read_plain, bytes, &input->select, error);
        return bytes->packed ? g_steal_pointer(&bytes) : NULL;
    }
    if (input->select.sheet)
        return wy_fail(error, "%s is no workbook, so it has no sheets; remove %s", bytes->name,
                       wy_setting(input->select.lead, "sheet").text);
    return !starts_with(bytes, "\x1F\x8B") || open_gzip(bytes, error) ? g_steal_pointer(&bytes) : NULL;
}

GStrv wy_sheet_names(const char *path, GError **error)
{
    g_autoptr(wy_bytes) bytes = open_stored(&(wy_input){path}, error);
    if (bytes && !starts_with(bytes, ZIP_SIGNATURE))
        return wy_fail(error, "%s is no .xlsx workbook", path);
    return bytes ? wy_packed_sheet_names(path, read_plain, bytes, error) : NULL;
}

void wy_bytes_free(wy_bytes *bytes)
{
    if (!bytes)
        return;
    wy_packed_free(bytes->packed);
    archive_read_free(bytes->gzip);
    if (bytes->file)
        (void)fclose(bytes->file);
    g_clear_error(&bytes->read_error);
    g_free(bytes->name);
    g_free(bytes);
}

const wy_selection *wy_bytes_selection(const wy_bytes *bytes)
{
    return &bytes->input.select;
}

bool wy_bytes_is_sheet(const wy_bytes *bytes)
{
    return bytes->packed && wy_packed_is_sheet(bytes->packed);
}

/* The file must end here, with the checksum and the length of what it gave. */
static bool is_whole_gzip(wy_bytes *bytes)
{
    const void *rest;
    return feed_gzip(bytes->gzip, bytes, &rest) == 0 &&
           bytes->trailer == ((uint64_t)bytes->delivered << 32 | (uint32_t)~bytes->crc);
}

static gssize read_gzip(wy_bytes *bytes, char *buffer, size_t most, GError **error)
{
    la_ssize_t count = archive_read_data(bytes->gzip, buffer, most);
    if (count < 0 || (!count && !is_whole_gzip(bytes))) {
        fail_gzip(bytes, error);
        return -1;
    }
    uint32_t crc = bytes->crc;
    for (la_ssize_t i = 0; i < count; i++)
        crc = crc >> 8 ^ bytes->crc_table[(crc ^ (guchar)buffer[i]) & 0xFF];
    bytes->crc = crc;
    return count;
}

static gssize read_text(wy_bytes *bytes, char *buffer, size_t most, GError **error)
{
    gssize count = bytes->packed ? wy_packed_read(bytes->packed, buffer, most, error)
                   : bytes->gzip ? read_gzip(bytes, buffer, most, error)
                                 : read_plain(bytes, buffer, most, error);
    bytes->delivered += MAX(count, 0);
    if (count > 0 && !wy_check_unpacked(bytes->name, bytes->stored, bytes->delivered, error))
        return -1;
    return count <= 0 || wy_check_input_size(bytes->name, bytes->delivered, error) ? count : -1;
}

const char *wy_bytes_peek(wy_bytes *bytes, GError **error)
{
    for (gssize count = 1; count && bytes->head_end < HEAD_BYTES; bytes->head_end += count) {
        count = read_text(bytes, bytes->head + bytes->head_end, HEAD_BYTES - bytes->head_end, error);
        if (count < 0)
            return NULL;
    }
    return bytes->head;
}

gssize wy_bytes_read(wy_bytes *bytes, char *buffer, size_t most, GError **error)
{
    size_t count = MIN(most, bytes->head_end - bytes->head_start);
    if (!count)
        return read_text(bytes, buffer, most, error);
    memcpy(buffer, bytes->head + bytes->head_start, count);
    bytes->head_start += count;
    return (gssize)count;
}

const char *wy_bytes_sha256(const wy_bytes *bytes)
{
    return bytes->sha256_text;
}
