/* What the tests of result folders share. */
#pragma once

#include <unistd.h>

#include "output/folder.h"
#include "output/folder/staging.h"
#include "tests/output/sample.h"

/* Makes a new empty folder the working directory. */
static inline int enter_empty_folder(G_GNUC_UNUSED void **state)
{
    g_autofree char *path = g_strdup(scratch_path("XXXXXX"));
    return chdir(g_mkdtemp(path));
}

/* Commits summary.json and `other`, both with `text`. */
static inline bool commit(const char *path, bool force, const char *other, const char *text, GError **error)
{
    g_autoptr(wy_folder) folder = wy_folder_open(path, "run", force, error);
    return folder && wy_folder_put(folder, "summary.json", text, error) && wy_folder_put(folder, other, text, error) &&
           wy_folder_commit(folder, error);
}

/* "a=text b/ " for a file and a folder; hidden ones show only if `all`, and without their text. */
static inline const char *listing(const char *path, bool all)
{
    g_autoptr(GPtrArray) names = wy_names_in(path);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *file = g_build_filename(path, name, NULL), *text = text_of(file);
        if (*name != '.')
            g_string_append_printf(list, "%s%s%s ", name, text ? "=" : "/", text ? text : "");
        else if (all)
            g_string_append_printf(list, "%s ", name);
    }
    return g_intern_string(list->str);
}

static inline void write_own(const char *path, const char *text)
{
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

#define FOLDER_TEST(name) cmocka_unit_test_setup(name, enter_empty_folder)
