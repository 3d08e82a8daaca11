#include "cli/trace/update.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/progress.h"
#include "output/folder/failure.h"
#include "output/folder/staging.h"

struct wy_library_update {
    char *path, *staged_path;
    bool force;
    int folder;      /* holds the lock */
    wy_library *old; /* NULL if there is none */
    GHashTable *old_names, *new_names;
    wy_staging *staging;
    wy_library_writer *writer;
};

wy_library_update *wy_library_update_new(const char *path, bool force, GError **error)
{
    g_autofree char *target = realpath(path, NULL); /* a link stays a link */
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    g_autoptr(wy_library_update) update = g_new(wy_library_update, 1);
    *update = (wy_library_update){g_strdup(target ? target : path), .force = force,
                                  .old_names = g_hash_table_new(g_str_hash, g_str_equal),
                                  .new_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    update->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    update->staging = update->folder < 0 ? NULL : wy_staging_new(folder);
    if (!update->staging)
        return wy_fail_to_stage(error, folder, errno);
    (void)flock(update->folder, LOCK_EX); /* some cluster file systems have no locks */

    if (access(update->path, F_OK) == 0) {
        update->old = wy_library_open(path, error);
        if (!update->old)
            return wy_fail_within(error, "nothing was imported, and --out is as it was: ");
    }
    for (size_t i = 0; update->old && i < wy_library_count(update->old); i++)
        g_hash_table_add(update->old_names, wy_library_at(update->old, i)->about.name);
    g_autofree char *name = g_path_get_basename(update->path);
    update->staged_path = g_build_filename(update->staging->path, name, NULL);
    update->writer = wy_library_create(update->staged_path, error);
    return update->writer ? g_steal_pointer(&update) : NULL;
}

void wy_library_update_free(wy_library_update *update)
{
    if (!update)
        return;
    wy_library_writer_free(update->writer);
    wy_staging_free(update->staging);
    if (update->folder >= 0)
        close(update->folder);
    g_hash_table_unref(update->old_names);
    g_hash_table_unref(update->new_names);
    wy_library_free(update->old);
    g_free(update->staged_path);
    g_free(update->path);
    g_free(update);
}

static bool check_not_stopped(const wy_library_update *update, GError **error)
{
    if (wy_stop_signal())
        g_set_error(error, WY_ERROR, WY_CANCELLED, "stopped; %s is as it was", update->path);
    return !wy_stop_signal();
}

bool wy_library_update_put(void *update, const wy_trace *trace, json_t *notes, GError **error)
{
    wy_library_update *own = update;
    if (!own->force && g_hash_table_contains(own->old_names, trace->name))
        return wy_fail(error, "%s already has a trace %s; add --force to replace it", own->path, trace->name);
    if (!g_hash_table_add(own->new_names, g_strdup(trace->name)))
        return wy_fail(error, "two runs would both be called %s; check that this is the published archive",
                       trace->name);
    return check_not_stopped(own, error) && wy_library_put(own->writer, trace, notes, error);
}

/* The bytes reach the disk before the name does, so that not even a crash of the machine loses both files. */
static bool publish(const wy_library_update *update, GError **error)
{
    struct stat former;
    int file = open(update->staged_path, O_RDWR | O_CLOEXEC);
    if (file >= 0 && stat(update->path, &former) == 0)
        (void)fchmod(file, former.st_mode & ACCESSPERMS);
    bool is_published = file >= 0 && fsync(file) == 0 && rename(update->staged_path, update->path) == 0;
    int cause = errno;
    if (file >= 0)
        close(file);
    return is_published || wy_fail_to_write(error, update->path, cause);
}

bool wy_library_update_commit(wy_library_update *update, int64_t *added, int64_t *total, GError **error)
{
    *total = *added = g_hash_table_size(update->new_names);
    for (size_t i = 0; update->old && i < wy_library_count(update->old); i++) {
        const wy_library_entry *entry = wy_library_at(update->old, i);
        if (g_hash_table_contains(update->new_names, entry->about.name))
            continue;
        g_autoptr(wy_trace) trace = wy_library_read(update->old, i, error);
        if (!trace || !check_not_stopped(update, error) || !wy_library_put(update->writer, trace, entry->record, error))
            return false;
        ++*total;
    }
    return wy_library_finish(update->writer, error) && check_not_stopped(update, error) && publish(update, error);
}
