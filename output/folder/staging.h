/* Hidden folders for unfinished work. Each is locked while its process lives, and those that a killed process left are
 * removed when the next is made beside them. */
#pragma once

#include "core/error.h"

typedef struct {
    char *path; /* set it to NULL to keep the folder, once that is renamed */
    int fd;
} wy_staging;

/* Creates a staging folder in `parent`. Returns NULL and sets errno on failure. */
wy_staging *wy_staging_new(const char *parent);
/* Removes it with all that it holds. */
void wy_staging_free(wy_staging *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_staging, wy_staging_free)

/* Writes `text` as the file `name` there. Sets errno on failure. */
bool wy_staging_put(const wy_staging *staging, const char *name, const char *text);
/* Makes the staged file `name` appear at `path`, unless something is there (EEXIST). Sets errno on failure. */
bool wy_staging_publish(const wy_staging *staging, const char *name, const char *path);

/* Whether anything has this name in `folder`, even a broken link. With a NULL `name`, asks about `folder` itself. */
bool wy_exists(const char *folder, const char *name);
/* The sorted names in a folder, or none if it cannot be read. The caller frees the list. */
GPtrArray *wy_names_in(const char *path);
