#include "output/folder/manifest.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "core/fingerprint.h"
#include "output/folder/staging.h"

#define HEADING "# The files that wattyear wrote here, and that --force may replace.\n"
#define UNFINISHED "unfinished"

static wy_manifest *manifest_new(void)
{
    wy_manifest *manifest = g_new(wy_manifest, 1);
    *manifest = (wy_manifest){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    return manifest;
}

void wy_manifest_free(wy_manifest *manifest)
{
    if (!manifest)
        return;
    g_ptr_array_unref(manifest->names);
    g_ptr_array_unref(manifest->lines);
    g_free(manifest);
}

/* NULL unless `name` is a plain file that can be read. */
static GMappedFile *map(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat info;
    return lstat(path, &info) == 0 && S_ISREG(info.st_mode) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
}

/* Adds a file, if it can be read, and if `only` is NULL or has its line. */
static bool add(wy_manifest *manifest, const char *folder, const char *name, const char *const *only)
{
    g_autoptr(GMappedFile) file = map(folder, name);
    if (!file)
        return false;
    size_t size = g_mapped_file_get_length(file);
    g_autofree char *line =
        g_strdup_printf("%016" PRIx64 "\t%zu\t%s", wy_fingerprint(g_mapped_file_get_contents(file), size), size, name);
    if (only && !g_strv_contains(only, line))
        return false;
    g_ptr_array_add(manifest->names, g_strdup(name));
    g_ptr_array_add(manifest->lines, g_steal_pointer(&line));
    return true;
}

wy_manifest *wy_manifest_scan(const char *folder, GError **error)
{
    g_autoptr(wy_manifest) manifest = manifest_new();
    g_autoptr(GPtrArray) names = wy_names_in(folder);
    for (guint i = 0; i < names->len; i++)
        if (!add(manifest, folder, names->pdata[i], NULL))
            return wy_fail_system(error,
                                  "%s/%s: cannot map it into memory to check it; allow more memory, or write elsewhere",
                                  folder, (char *)names->pdata[i]);
    return g_steal_pointer(&manifest);
}

wy_manifest *wy_manifest_read(const char *folder, GError **error)
{
    g_autoptr(wy_manifest) manifest = manifest_new();
    g_autoptr(GMappedFile) file = map(folder, WY_MANIFEST_FILE);
    g_autofree char *text = file ? g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) : NULL;
    if (!text || !g_str_has_prefix(text, HEADING))
        return wy_manifest_check_name(manifest, folder, WY_MANIFEST_FILE, error) ? g_steal_pointer(&manifest) : NULL;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    manifest->is_unfinished = g_strv_contains((const char *const *)lines, UNFINISHED);
    for (char **line = lines; *line; line++) {
        const char *tab = strrchr(*line, '\t');
        if (tab && !strchr(tab, '/') && !wy_manifest_has(manifest, tab + 1))
            add(manifest, folder, tab + 1, (const char *const *)lines);
    }
    return g_steal_pointer(&manifest);
}

bool wy_manifest_has(const wy_manifest *manifest, const char *name)
{
    return g_ptr_array_find_with_equal_func(manifest->names, name, g_str_equal, NULL);
}

bool wy_manifest_check_name(const wy_manifest *manifest, const char *folder, const char *name, GError **error)
{
    if (wy_manifest_has(manifest, name) || !wy_exists(folder, name))
        return true;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return wy_fail(error,
                   "%s: wattyear did not write this file, or it has changed since, so not even --force replaces it; "
                   "move it, or choose another folder",
                   path);
}

static void append_lines(GString *text, const wy_manifest *manifest, const wy_manifest *except)
{
    for (guint i = 0; manifest && i < manifest->lines->len; i++)
        if (!except || !wy_manifest_has(except, manifest->names->pdata[i]))
            g_string_append_printf(text, "%s\n", (const char *)manifest->lines->pdata[i]);
}

char *wy_manifest_text(const wy_manifest *files, const wy_manifest *kept)
{
    GString *text = g_string_new(HEADING);
    append_lines(text, files, NULL);
    append_lines(text, kept, files);
    return g_string_free(text, FALSE);
}

char *wy_manifest_interim_text(const wy_manifest *files, const wy_manifest *earlier, bool is_unfinished)
{
    GString *text = g_string_new(is_unfinished ? HEADING UNFINISHED "\n" : HEADING);
    append_lines(text, files, NULL);
    append_lines(text, earlier, NULL);
    return g_string_free(text, FALSE);
}
