/* The bytes of an input, unpacked if it is gzipped, with the checksum of what was stored. */
#pragma once

#include "core/file.h"

typedef struct wy_bytes wy_bytes;

/* Where text comes from: `text` if set, else `read` if set, else the file `name`. Whatever it points to must outlive
 * the reader, except `name`. */
typedef struct {
    const char *name; /* the path, or what messages call the text */
    const char *text;
    /* Fills in up to `most` bytes and returns how many: 0 at the end, or -1 with `error` set. */
    gssize (*read)(void *data, char *buffer, size_t most, GError **error);
    void *data;
    wy_bytes *opened; /* for lines and tables: the input, if the caller has opened it to peek */
} wy_input;

wy_bytes *wy_bytes_open(const wy_input *input, GError **error);
void wy_bytes_free(wy_bytes *bytes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_bytes, wy_bytes_free)

/* The first 16 KiB as a string that `bytes` owns, or NULL on failure. Call it at most once, before reading, which still
 * starts at the first byte. */
const char *wy_bytes_peek(wy_bytes *bytes, GError **error);

/* Fills in up to `most` bytes and returns how many: 0 at the end, or -1 on failure. Damage to a gzip file may show only
 * at the end, so trust nothing before that. */
gssize wy_bytes_read(wy_bytes *bytes, char *buffer, size_t most, GError **error);

/* In hexadecimal. Ask only at the end. */
const char *wy_bytes_sha256(const wy_bytes *bytes);

/* Fails if `packed` bytes have unpacked to far more than real data does, so that a small file cannot take long. */
bool wy_check_unpacked(const char *name, int64_t packed, int64_t unpacked, GError **error);
