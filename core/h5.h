/* HDF5 files that also follow the netCDF-4 conventions. Objects are named by path: "/", "time", "tables/months/mwh".
 *
 * The first failure sticks: later calls do nothing, or give NULL or 0, and wy_h5_close() reports it. Not every build of
 * HDF5 is thread-safe, so a file belongs to the thread that opened it, and other threads wait until it is closed.
 * The same calls write the same bytes. */
#pragma once

#include <stdint.h>

#include "core/error.h"

typedef struct wy_h5 wy_h5;

/* Overwrites `path` in place, so give it one in a temporary folder, which messages leave out. */
wy_h5 *wy_h5_create(const char *path, GError **error);
/* Opens a file for reading. */
wy_h5 *wy_h5_open(const char *path, GError **error);
/* Finishes the file and reports the first failure; in reading, that means a damaged file. Free the handle afterwards.
 */
bool wy_h5_close(wy_h5 *file, GError **error);
void wy_h5_free(wy_h5 *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_h5, wy_h5_free)

/* Writing. A group must be put before what it holds, and a dimension before the arrays along it. */
void wy_h5_put_group(wy_h5 *file, const char *name);
/* A dimension whose coordinates are the 64-bit integers `first`, `first + step`, ... */
void wy_h5_put_dimension(wy_h5 *file, const char *name, int64_t first, int64_t step, size_t count);
/* Arrays as long as their dimension. Numbers carry a `checksum` attribute. */
void wy_h5_put_numbers(wy_h5 *file, const char *name, const char *dimension, const double *values);
void wy_h5_put_texts(wy_h5 *file, const char *name, const char *dimension, const char *const *texts);
/* One text with a `checksum`. Prefer it for what is read back: HDF5 keeps other texts in a heap that it does not
 * check, and can crash or hang if that is damaged. */
void wy_h5_put_document(wy_h5 *file, const char *name, const char *text);
/* Attributes of `object`. */
void wy_h5_set_text(wy_h5 *file, const char *object, const char *name, const char *text);
void wy_h5_set_integer(wy_h5 *file, const char *object, const char *name, int64_t value);

/* Reading. The caller frees the numbers and the document with g_free. An array must have `count` values. */
double *wy_h5_numbers(wy_h5 *file, const char *name, size_t count);
char *wy_h5_document(wy_h5 *file, const char *name);
bool wy_h5_has_attribute(wy_h5 *file, const char *object, const char *name);
int64_t wy_h5_integer(wy_h5 *file, const char *object, const char *name);
/* For the caller's own checks: marks the file as damaged if `holds` is false. Returns false if anything has failed so
 * far. */
bool wy_h5_require(wy_h5 *file, bool holds);
