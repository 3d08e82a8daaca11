/* Which files in a folder are wattyear's. A hidden file lists them with their sizes and fingerprints, so a file that
 * the user has edited or replaced counts as the user's, and a copy of the whole folder still counts as a result. */
#pragma once

#include "core/error.h"

#define WY_MANIFEST_FILE ".wattyear-files"

typedef struct {
    GPtrArray *names;   /* of the files that are there as they were written */
    GPtrArray *lines;   /* the manifest's line for each */
    bool is_unfinished; /* the last commit was cut short */
} wy_manifest;

/* Reads the folder's manifest, and keeps the files that are unchanged. The list is empty if there is no manifest, or no
 * folder. */
wy_manifest *wy_manifest_read(const char *folder, GError **error);
/* Lists all the files in a staging folder. */
wy_manifest *wy_manifest_scan(const char *folder, GError **error);
void wy_manifest_free(wy_manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_manifest, wy_manifest_free)

bool wy_manifest_has(const wy_manifest *manifest, const char *name);
/* Fails if `folder` has something of this name that the manifest does not list, since that belongs to the user. */
bool wy_manifest_check_name(const wy_manifest *manifest, const char *folder, const char *name, GError **error);

/* The text that lists `files`, and those of `kept` (or NULL) that have other names. The caller frees it. */
char *wy_manifest_text(const wy_manifest *files, const wy_manifest *kept);
/* The text to keep in the folder while `files` replace `earlier`: it lists both. The caller frees it. */
char *wy_manifest_interim_text(const wy_manifest *files, const wy_manifest *earlier, bool is_unfinished);
