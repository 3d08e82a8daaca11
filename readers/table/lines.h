/* Text, a line at a time, from a file, from memory or from the caller. */
#pragma once

#include "readers/table/bytes.h"

enum { WY_MOST_COLUMNS = 16384, WY_LONGEST_LINE = 1 << 20 };

typedef struct wy_lines wy_lines;

wy_lines *wy_lines_open(const wy_input *input, GError **error);
void wy_lines_free(wy_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_lines, wy_lines_free)

/* What it reads from. */
const wy_bytes *wy_lines_bytes(const wy_lines *lines);

/* The next line in UTF-8, without its LF, CRLF or CR and without a byte-order mark. A byte that is not UTF-8 becomes
 * U+FFFD. It lasts until the next call. Returns NULL at the end and on failure; wy_lines_sha256 tells which. */
const char *wy_lines_next(wy_lines *lines, GError **error);

/* The number of the line that was last returned, from 1. */
int64_t wy_lines_number(const wy_lines *lines);

/* The number of the last line, once that has been returned, if it has no line end. Otherwise 0. */
int64_t wy_lines_unended(const wy_lines *lines);

/* The checksum of the input as stored, once wy_lines_next has reached its end. NULL until then, and after a failure. */
const char *wy_lines_sha256(const wy_lines *lines);
