#include "output/folder/new_file.h"

#include <errno.h>
#include <unistd.h>

#include "output/folder/failure.h"
#include "output/folder/staging.h"

static bool fail_to_name(const char *path, int cause, GError **error)
{
    if (cause == EEXIST)
        return wy_fail(error, "%s is there already; remove it, or name another with --out", path);
    return wy_fail_to_write(error, path, cause);
}

static bool is_free(const char *path, GError **error)
{
    if (!*path)
        return wy_fail(error, "--out is empty; name a file");
    return !wy_exists(path, NULL) || fail_to_name(path, EEXIST, error);
}

bool wy_new_file_print(const char *path, wy_printer *print, const void *data, GError **error)
{
    if (!is_free(path, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autoptr(wy_staging) staging = wy_staging_new(folder);
    g_autofree char *staged = staging ? g_build_filename(staging->path, name, NULL) : NULL;
    FILE *file = staged ? fopen(staged, "wbe") : NULL;
    if (!file)
        return wy_fail_to_stage(error, staged ? path : folder, errno);
    print(data, file);
    bool is_written = !ferror(file);
    return (fclose(file) == 0 && is_written && wy_staging_publish(staging, name, path)) ||
           fail_to_name(path, errno, error);
}

static void print_text(const void *text, FILE *stream)
{
    (void)fputs(text, stream);
}

bool wy_new_file(const char *path, const char *text, GError **error)
{
    return wy_new_file_print(path, print_text, text, error);
}

/* Returns false, with errno set, once it has taken back those that it had shown. */
static bool publish_all(const wy_staging *staging, const char *const *names, const GPtrArray *paths)
{
    guint first = paths->len;
    while (first && wy_staging_publish(staging, names[first - 1], paths->pdata[first - 1]))
        first--;
    int cause = errno;
    for (guint i = first; first && i < paths->len; i++)
        unlink(paths->pdata[i]);
    errno = cause;
    return !first;
}

bool wy_new_files(const char *folder, const char *const *names, const char *const *texts, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; names[i]; i++) {
        g_ptr_array_add(paths, g_build_filename(folder, names[i], NULL));
        if (!is_free(*folder ? paths->pdata[i] : folder, error))
            return false;
    }
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL), *parent = g_path_get_dirname(absolute);
    bool is_new = !wy_exists(absolute, NULL);
    g_autoptr(wy_staging) staging =
        !is_new || g_mkdir_with_parents(parent, 0777) == 0 ? wy_staging_new(is_new ? parent : folder) : NULL;
    if (!staging)
        return wy_fail_to_stage(error, folder, errno);
    for (guint i = 0; i < paths->len; i++)
        if (!wy_staging_put(staging, names[i], texts[i]))
            return wy_fail_to_write(error, paths->pdata[i], errno);
    if (is_new ? rename(staging->path, folder) != 0 : !publish_all(staging, names, paths))
        return fail_to_name(folder, errno, error);
    if (is_new)
        g_clear_pointer(&staging->path, g_free);
    return true;
}
