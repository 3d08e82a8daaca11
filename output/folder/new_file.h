/* Files for the user to keep or edit. Each appears whole or not at all, and never in place of another. */
#pragma once

#include <stdio.h>

#include "core/error.h"

/* Prints a file's contents. The caller checks the stream. */
typedef void wy_printer(const void *data, FILE *stream);

/* These create the file `path`, from what `print` writes or from `text`. Messages assume that --out gave the path. */
bool wy_new_file_print(const char *path, wy_printer *print, const void *data, GError **error);
bool wy_new_file(const char *path, const char *text, GError **error);

/* Writes each of `texts` under its name in `folder`, which is created if need be. `names` ends with NULL. A failure
 * leaves none of the files. The first appears last, so if it is there, all are, even after a kill. */
bool wy_new_files(const char *folder, const char *const *names, const char *const *texts, GError **error);
