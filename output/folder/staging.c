#include "output/folder/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool wy_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat info;
    return lstat(path, &info) == 0;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *wy_names_in(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    return names;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *walk)
{
    (void)remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_abandoned(const char *parent, const char *pattern)
{
    g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
    size_t length = strlen(pattern);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (strlen(name) != length || strncmp(name, pattern, length - strlen("XXXXXX")) != 0)
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        int fd = open_folder(path);
        if (fd < 0)
            continue;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            remove_tree(path);
        close(fd);
    }
}

wy_staging *wy_staging_new(const char *parent)
{
    /* On a shared file system a lock may not reach other machines, so each clears only its own folders. */
    g_autofree char *pattern = g_strdup_printf(".wattyear-staging-%08x-XXXXXX", g_str_hash(g_get_host_name()));
    remove_abandoned(parent, pattern);
    for (;;) {
        g_autoptr(wy_staging) staging = g_new(wy_staging, 1);
        g_autofree char *path = g_build_filename(parent, pattern, NULL);
        *staging = (wy_staging){.fd = -1};
        if (!g_mkdtemp_full(path, 0777))
            return NULL;
        staging->path = g_steal_pointer(&path);
        staging->fd = open_folder(staging->path);
        if (staging->fd < 0 && errno != ENOENT)
            return NULL;
        /* Until it is locked, another process can take it for abandoned. */
        bool taken = staging->fd < 0 || (flock(staging->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK);
        if (!taken && access(staging->path, F_OK) == 0)
            return g_steal_pointer(&staging);
    }
}

void wy_staging_free(wy_staging *staging)
{
    if (!staging)
        return;
    int cause = errno;
    if (staging->path)
        remove_tree(staging->path);
    if (staging->fd >= 0)
        close(staging->fd);
    g_free(staging->path);
    g_free(staging);
    errno = cause;
}

bool wy_staging_put(const wy_staging *staging, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(staging->path, name, NULL);
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

bool wy_staging_publish(const wy_staging *staging, const char *name, const char *path)
{
    /* Only a link refuses a name that is taken on NFS too, but some file systems have no links. */
    return linkat(staging->fd, name, AT_FDCWD, path, 0) == 0 ||
           (errno != EEXIST && renameat(staging->fd, name, AT_FDCWD, path) == 0);
}
