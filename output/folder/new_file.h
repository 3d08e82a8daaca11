/* Files for the user to keep or edit. Each appears whole or not at all, and never in place of another. */
#pragma once

#include <stdio.h>

#include "core/error.h"

/* Prints a file's contents. The caller checks the stream. */
typedef void wy_printer(const void *data, FILE *stream);

/* `path` is what --out names. */
bool wy_new_file_print(const char *path, wy_printer *print, const void *data, GError **error);
bool wy_new_file(const char *path, const char *text, GError **error);

/* Writes a text under each of `names`, which end with NULL, in a folder that is made if need be. A failure leaves none
 * of them. The first comes last, so after a kill it vouches for the rest. */
bool wy_new_files(const char *folder, const char *const *names, const char *const *texts, GError **error);
