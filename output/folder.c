#include "output/folder.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/folder/failure.h"
#include "output/folder/install.h"

struct wy_folder {
    char *path;
    char *stem; /* of a name that was made up, or NULL */
    wy_earlier_rule rule;
    wy_manifest *earlier; /* as it was at the opening */
    wy_staging *staging;  /* in the folder, or else in its nearest parent, and so on its file system */
    GStringChunk *paths;
};

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* Returns the nearest of `path` and its parents that is not simply missing. The others go to `missing`, which starts
 * with `path`. */
static char *nearest_existing(const char *path, GPtrArray *missing)
{
    char *at = g_strdup(path);
    for (size_t length = strlen(at); length > 1 && at[length - 1] == '/';)
        at[--length] = '\0';
    struct stat info;
    while (lstat(at, &info) && (errno == ENOENT || errno == ENOTDIR) && !g_str_equal(at, ".")) {
        g_ptr_array_add(missing, at);
        at = g_path_get_dirname(at);
    }
    return at;
}

static bool start_staging(wy_folder *folder, GError **error)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *base = nearest_existing(folder->stem ? "." : folder->path, missing);
    if (wy_exists(base, NULL) && !is_folder(base))
        return wy_fail(error, "%s: this is not a folder; choose another place for the results", base);
    folder->staging = wy_staging_new(base);
    return folder->staging || wy_fail_to_stage(error, folder->stem ? base : folder->path, errno);
}

static wy_folder *folder_new(const char *path, bool is_generated, wy_earlier_rule rule, GError **error)
{
    if (!*path)
        return wy_fail(error, "the folder for the results has an empty name; name one, or \".\" for this one");
    g_autoptr(wy_folder) folder = g_new(wy_folder, 1);
    *folder = (wy_folder){.path = g_strdup(path),
                          .stem = is_generated ? g_strdup(path) : NULL,
                          .rule = rule,
                          .paths = g_string_chunk_new(1024)};
    if (!is_generated) {
        folder->earlier = wy_check_earlier_result(path, rule, error);
        if (!folder->earlier)
            return NULL;
    }
    if (rule != WY_AMEND_EARLIER &&
        (!wy_folder_expect(folder, WY_SUMMARY_FILE, error) || !wy_folder_expect(folder, WY_RESULT_FILE, error) ||
         !wy_folder_expect(folder, WY_REPORT_FILE, error)))
        return NULL;
    return start_staging(folder, error) ? g_steal_pointer(&folder) : NULL;
}

wy_folder *wy_folder_open(const char *path, const char *name_hint, bool force, GError **error)
{
    if (path)
        return folder_new(path, false, force ? WY_REPLACE_EARLIER : WY_REFUSE_EARLIER, error);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *name = g_strdup_printf("wattyear-%.64s-%s", name_hint, stamp);
    return folder_new(g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-", '_'), true, WY_REFUSE_EARLIER,
                      error);
}

wy_folder *wy_folder_amend(const char *path, GError **error)
{
    return folder_new(path, false, WY_AMEND_EARLIER, error);
}

void wy_folder_free(wy_folder *folder)
{
    if (!folder)
        return;
    wy_staging_free(folder->staging);
    wy_manifest_free(folder->earlier);
    g_string_chunk_free(folder->paths);
    g_free(folder->path);
    g_free(folder->stem);
    g_free(folder);
}

const char *wy_folder_path(const wy_folder *folder)
{
    return folder->path;
}

bool wy_folder_expect(const wy_folder *folder, const char *name, GError **error)
{
    return !folder->earlier || wy_manifest_check_name(folder->earlier, folder->path, name, error);
}

const char *wy_folder_file(wy_folder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->staging->path, name, NULL);
    return g_string_chunk_insert_const(folder->paths, path);
}

bool wy_folder_put(wy_folder *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return wy_staging_put(folder->staging, name, text) || wy_fail_to_write(error, path, errno);
}

/* These rename the staging folder into place, and set errno on failure. */

static bool take_free_name(wy_folder *folder)
{
    for (unsigned number = 2;; number++) {
        /* A rename never replaces a folder that has files in it, so of two processes only one gets a name. */
        if (!wy_exists(folder->path, NULL)) {
            if (rename(folder->staging->path, folder->path) == 0)
                return true;
            if (errno != ENOTEMPTY && errno != EEXIST)
                return false;
        }
        g_free(folder->path);
        folder->path = g_strdup_printf("%s-%u", folder->stem, number);
    }
}

static bool take_given_name(const wy_folder *folder)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
    g_free(nearest_existing(folder->path, missing));
    if ((missing->len < 2 || g_mkdir_with_parents(missing->pdata[1], 0777) == 0) &&
        rename(folder->staging->path, folder->path) == 0)
        return true;
    int cause = errno;
    for (guint i = 1; i < missing->len && !is_folder(folder->path); i++)
        rmdir(missing->pdata[i]);
    errno = cause;
    return false;
}

bool wy_folder_commit(wy_folder *folder, GError **error)
{
    if (!is_folder(folder->staging->path))
        return wy_fail_to_write(error, folder->path, ENOENT);
    g_autoptr(wy_manifest) files = wy_manifest_scan(folder->staging->path, error);
    if (!files)
        return false;
    if (folder->stem || !is_folder(folder->path)) {
        g_autofree char *text = wy_manifest_text(files, NULL);
        if (wy_staging_put(folder->staging, WY_MANIFEST_FILE, text) &&
            (folder->stem ? take_free_name(folder) : take_given_name(folder))) {
            g_clear_pointer(&folder->staging->path, g_free);
            g_clear_pointer(&folder->staging, wy_staging_free);
            return true;
        }
        int cause = errno;
        if (folder->stem || !is_folder(folder->path)) /* or else another process has just made it */
            return wy_fail_to_write(error, folder->path, cause);
    }
    bool installed = wy_install_files(folder->path, folder->rule, folder->staging, files, error);
    g_clear_pointer(&folder->staging, wy_staging_free);
    return installed;
}
