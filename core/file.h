/* Opens and reads input files, within the limit on their size, and takes their SHA-256. */
#pragma once

#include <nettle/sha2.h>
#include <stdint.h>
#include <stdio.h>

#include "core/error.h"

#define WY_MOST_INPUT_BYTES (INT64_C(16) << 30)

/* Fails if `size` is above WY_MOST_INPUT_BYTES. The message calls the input `name`. */
bool wy_check_input_size(const char *name, int64_t size, GError **error);

/* Opens a file for reading, unless it is too large. The caller closes it. */
FILE *wy_file_open(const char *path, GError **error);
/* Reads up to `most` bytes and returns how many: 0 at the end, or -1 on failure. `path` is for the message. */
gssize wy_file_read(FILE *file, const char *path, char *buffer, size_t most, GError **error);

/* Writes the SHA-256 of all that `sum` has been given so far to `text`, in hexadecimal. More may be added afterwards.
 * We use Nettle because it has the processor's SHA instructions: GLib's sum would be the largest cost of a job log. */
void wy_sha256_text(struct sha256_ctx sum, char text[2 * SHA256_DIGEST_SIZE + 1]);
/* Returns the SHA-256 of a file's bytes, in hexadecimal. The caller frees it. */
char *wy_file_sha256(const char *path, GError **error);
