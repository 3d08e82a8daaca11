/* The bytes of an input, unpacked if it is gzipped, zipped or a workbook, with the checksum of what was stored. */
#pragma once

#include "core/file.h"
#include "readers/table/selection.h"

typedef struct wy_bytes wy_bytes;

/* Where text comes from: `text` if set, else `read` if set, else the file `name`. Whatever it points to must outlive
 * the reader, except `name`. */
typedef struct {
    const char *name; /* the path, or what messages call the text */
    const char *text;
    /* Fills in up to `most` bytes and returns how many: 0 at the end, or -1 with `error` set. */
    gssize (*read)(void *data, char *buffer, size_t most, GError **error);
    void *data;
    wy_bytes *opened;    /* for lines and tables: the input, if the caller has opened it to peek */
    wy_selection select; /* not needed with `opened`, which has it */
} wy_input;

wy_bytes *wy_bytes_open(const wy_input *input, GError **error);
void wy_bytes_free(wy_bytes *bytes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_bytes, wy_bytes_free)

/* The selection that it was opened with. */
const wy_selection *wy_bytes_selection(const wy_bytes *bytes);
/* Whether the text is a sheet of a workbook, as CSV with a line for each row. */
bool wy_bytes_is_sheet(const wy_bytes *bytes);

/* The first 16 KiB as a string that `bytes` owns, or NULL on failure. Call it at most once, before reading, which still
 * starts at the first byte. */
const char *wy_bytes_peek(wy_bytes *bytes, GError **error);

/* Fills in up to `most` bytes and returns how many: 0 at the end, or -1 on failure. Damage to a gzip file may show only
 * at the end, so trust nothing before that. */
gssize wy_bytes_read(wy_bytes *bytes, char *buffer, size_t most, GError **error);

/* In hexadecimal. Ask only at the end. */
const char *wy_bytes_sha256(const wy_bytes *bytes);

/* The names of the sheets that hold anything in the workbook at `path`, hidden or not. The caller frees them. */
GStrv wy_sheet_names(const char *path, GError **error);
