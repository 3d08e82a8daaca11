/* The folder that a command writes to. Files are staged out of sight and appear at the commit, and no file that
 * wattyear did not write is ever lost. docs/reference/results.md says what an interruption can leave. */
#pragma once

#include "core/error.h"
#include "output/folder/file_names.h"

typedef struct wy_folder wy_folder;

/* Checks, before any work is done, that the folder can take a result. It may be new (parents are made), or hold other
 * files; an earlier result in it needs `force`, and is replaced as a whole. With a NULL `path`, it is a new
 * wattyear-HINT-YYYYMMDD-HHMMSS[-N] in the working directory. */
wy_folder *wy_folder_open(const char *path, const char *name_hint, bool force, GError **error);
/* Opens a result's folder to add files to it, or to replace some and keep the rest. */
wy_folder *wy_folder_amend(const char *path, GError **error);
/* Frees the handle, and deletes the staged files unless they were committed. */
void wy_folder_free(wy_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_folder, wy_folder_free)

/* Fails if a file of the user's has the name `name`. The commit checks this too, so call it only to fail before long
 * work. wy_folder_open() has done so for the summary, the HDF5 file and the report. */
bool wy_folder_expect(const wy_folder *folder, const char *name, GError **error);

/* Where to write the file `name`, which has no folder in it. The string lives as long as `folder`. */
const char *wy_folder_file(wy_folder *folder, const char *name);
/* Writes `text` there. */
bool wy_folder_put(wy_folder *folder, const char *name, const char *text, GError **error);

/* Moves the staged files, which must be closed, into the folder. Call it once. A failure leaves the folder as it was.
 */
bool wy_folder_commit(wy_folder *folder, GError **error);

/* The path as it was given. A generated name may still gain a number at the commit. */
const char *wy_folder_path(const wy_folder *folder);
