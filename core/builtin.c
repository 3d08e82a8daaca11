#include "core/builtin.h"

#include <string.h>

#include "core/error.h"
#include "core/names.h"

const char *wy_builtin_text(const char *folder, const char *name, const char *suffix)
{
    g_autofree char *path = g_strconcat(folder, "/", name, suffix, NULL);
    for (const wy_builtin_file *file = wy_builtin_files; file->path; file++)
        if (g_str_equal(file->path, path))
            return file->text;
    return NULL;
}

GStrv wy_builtin_names(const char *folder, const char *suffix)
{
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const wy_builtin_file *file = wy_builtin_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, prefix) || !g_str_has_suffix(file->path, suffix))
            continue;
        const char *name = file->path + strlen(prefix);
        g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(suffix)));
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

char *wy_builtin_hint(const char *folder, const char *name)
{
    g_auto(GStrv) known = wy_builtin_names(folder, ".yaml");
    return wy_name_hint(name, (const char *const *)known);
}

const char *wy_builtin_yaml(const char *folder, const char *kind, const char *name, GError **error)
{
    const char *text = wy_builtin_text(folder, name, ".yaml");
    g_autofree char *hint = text ? NULL : wy_builtin_hint(folder, name);
    return text ? text : wy_fail(error, "no %s is called \"%s\"; %s", kind, name, hint);
}
