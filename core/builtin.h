/* The text files under data/, compiled into the library. */
#pragma once

#include <glib.h>

typedef struct {
    const char *path; /* below data/, such as "scenarios/colocation.yaml" */
    const char *text;
} wy_builtin_file;

/* Sorted by path, and ended by an empty entry. */
extern const wy_builtin_file wy_builtin_files[];

/* The text of data/FOLDER/NAME+SUFFIX, or NULL if there is no such file. */
const char *wy_builtin_text(const char *folder, const char *name, const char *suffix);

/* The names, less `suffix`, of the files in `folder` that end with it. The caller frees the list. */
GStrv wy_builtin_names(const char *folder, const char *suffix);

/* The advice for a `name` that is no YAML file of `folder`, as wy_name_hint gives it. The caller frees it. */
char *wy_builtin_hint(const char *folder, const char *name);

/* The text of data/FOLDER/NAME.yaml. If there is none, it fails with "no KIND is called NAME" and that advice. */
const char *wy_builtin_yaml(const char *folder, const char *kind, const char *name, GError **error);
