#include "output/folder/install.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "output/folder/failure.h"
#include "output/folder/file_names.h"

#define INTERIM_FILE ".interim"
#define UNDO_FILE ".undo"
#define BACKUP_PREFIX ".earlier-"

typedef struct {
    const char *path;
    int fd;
    bool is_locked, amends;
    const wy_staging *staging;
    const wy_manifest *files, *earlier;
} installation;

wy_manifest *wy_check_earlier_result(const char *folder, wy_earlier_rule rule, GError **error)
{
    g_autoptr(wy_manifest) earlier = wy_manifest_read(folder, error);
    if (!earlier)
        return NULL;
    bool has_only_leftovers = earlier->is_unfinished && !wy_manifest_has(earlier, WY_SUMMARY_FILE);
    if (earlier->names->len && !has_only_leftovers && rule == WY_REFUSE_EARLIER)
        return wy_fail(error, "%s: the folder holds earlier results; add --force to replace them, or choose another",
                       folder);
    return g_steal_pointer(&earlier);
}

typedef struct {
    int from_fd, to_fd;
    const char *from, *to;
} move;

/* Appends moves for the files of `manifest` that are the summary, or for those that are not. */
static void plan_files(GArray *moves, GStringChunk *names, const installation *work, const wy_manifest *manifest,
                       bool summary)
{
    for (guint i = 0; i < manifest->names->len; i++) {
        const char *name = manifest->names->pdata[i];
        if (g_str_equal(name, WY_SUMMARY_FILE) != summary || (work->amends && !wy_manifest_has(work->files, name)))
            continue;
        g_autofree char *backup = g_strconcat(BACKUP_PREFIX, name, NULL);
        move step = manifest == work->files
                        ? (move){work->staging->fd, work->fd, name, name}
                        : (move){work->fd, work->staging->fd, name, g_string_chunk_insert(names, backup)};
        g_array_append_val(moves, step);
    }
}

/* The summary leaves first and arrives last, so it never stands beside a part of a result. Sets errno on failure. */
static bool move_files(const installation *work)
{
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(move));
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    plan_files(moves, names, work, work->earlier, true);
    plan_files(moves, names, work, work->earlier, false);
    plan_files(moves, names, work, work->files, false);
    plan_files(moves, names, work, work->files, true);
    move last = {work->staging->fd, work->fd, WY_MANIFEST_FILE, WY_MANIFEST_FILE};
    g_array_append_val(moves, last);

    const move *steps = &g_array_index(moves, move, 0);
    guint done = 0;
    while (done < moves->len && !renameat(steps[done].from_fd, steps[done].from, steps[done].to_fd, steps[done].to))
        done++;
    if (done == moves->len)
        return true;
    int cause = errno;
    while (done--)
        (void)renameat(steps[done].to_fd, steps[done].to, steps[done].from_fd, steps[done].from);
    errno = cause;
    return false;
}

static bool install_manifest(const installation *work, const char *staged_name)
{
    return renameat(work->staging->fd, staged_name, work->fd, WY_MANIFEST_FILE) == 0;
}

/* At every moment the manifest lists whichever of our files are there. Sets errno on failure. */
static bool move_in(const installation *work)
{
    if (!install_manifest(work, INTERIM_FILE))
        return false;
    if (move_files(work))
        return true;
    int cause = errno;
    if (work->earlier->names->len)
        install_manifest(work, UNDO_FILE);
    else
        unlinkat(work->fd, WY_MANIFEST_FILE, 0);
    errno = cause;
    return false;
}

static bool exchange(const char *a, const char *b)
{
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
}

static bool holds_only_ours(const installation *work)
{
    g_autoptr(GPtrArray) names = wy_names_in(work->path);
    g_autofree char *staging_name = g_path_get_basename(work->staging->path);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!wy_manifest_has(work->earlier, name) && !g_str_equal(name, WY_MANIFEST_FILE) &&
            !g_str_equal(name, staging_name))
            return false;
    }
    return true;
}

/* Several files cannot move in one step, but two folders can trade places. So while the files move, a stand-in with
 * links to the whole new result takes the folder's name. Returns NULL where the file system cannot do that, or where
 * a kill would leave the user's files or working directory out of sight. */
static wy_staging *swap_in_stand_in(const installation *work, const char *real_path)
{
    g_autofree char *here = realpath(".", NULL);
    if (!real_path || !work->is_locked || work->amends || g_strcmp0(here, real_path) == 0 || !holds_only_ours(work))
        return NULL;
    g_autofree char *parent = g_path_get_dirname(real_path);
    g_autoptr(wy_staging) stand_in = wy_staging_new(parent);
    for (guint i = 0; stand_in && i <= work->files->names->len; i++) {
        const char *name = i ? work->files->names->pdata[i - 1] : WY_MANIFEST_FILE;
        if (linkat(work->staging->fd, name, stand_in->fd, name, 0))
            return NULL;
    }
    return stand_in && exchange(stand_in->path, real_path) ? g_steal_pointer(&stand_in) : NULL;
}

static void swap_out_stand_in(const installation *work, const wy_staging *stand_in, const char *real_path)
{
    if (!exchange(stand_in->path, real_path))
        return;
    /* Another program may have put a file there in that instant. */
    g_autoptr(GPtrArray) names = wy_names_in(stand_in->path);
    for (guint i = 0; i < names->len; i++)
        if (!wy_manifest_has(work->files, names->pdata[i]) && !g_str_equal(names->pdata[i], WY_MANIFEST_FILE))
            renameat2(stand_in->fd, names->pdata[i], work->fd, names->pdata[i], RENAME_NOREPLACE);
}

/* Waiting for the disk can take longer than a run, so only files that replace others do: a power cut must not take
 * both. Sets errno on failure. */
static bool sync_files(const installation *work)
{
    for (guint i = 0; work->earlier->names->len && i < work->files->names->len; i++) {
        int fd = openat(work->staging->fd, work->files->names->pdata[i], O_RDONLY | O_CLOEXEC);
        if (fd < 0)
            return false;
        bool synced = fdatasync(fd) == 0 || errno == EINVAL;
        if (close(fd) || !synced)
            return false;
    }
    return true;
}

/* Writes all three manifests beforehand, so that a full disk shows before anything has moved. */
static bool stage_manifests(const installation *work)
{
    g_autofree char *before = wy_manifest_text(work->earlier, NULL);
    g_autofree char *during = wy_manifest_interim_text(work->files, work->earlier, !work->amends);
    g_autofree char *after = wy_manifest_text(work->files, work->amends ? work->earlier : NULL);
    return wy_staging_put(work->staging, UNDO_FILE, before) && wy_staging_put(work->staging, INTERIM_FILE, during) &&
           wy_staging_put(work->staging, WY_MANIFEST_FILE, after);
}

static bool install(const installation *work, GError **error)
{
    for (guint i = 0; i < work->files->names->len; i++)
        if (!wy_manifest_check_name(work->earlier, work->path, work->files->names->pdata[i], error))
            return false;
    if (!stage_manifests(work) || !sync_files(work))
        return wy_fail_to_write(error, work->path, errno);

    g_autofree char *real_path = realpath(work->path, NULL);
    g_autoptr(wy_staging) stand_in = swap_in_stand_in(work, real_path);
    int cause = move_in(work) ? 0 : errno;
    if (stand_in)
        swap_out_stand_in(work, stand_in, real_path);
    if (cause)
        return wy_fail_to_write(error, work->path, cause);
    return true;
}

/* Commits to one folder take turns. The wait has an end, because the holder may be `flock FOLDER wattyear ...`. */
static bool lock(int fd)
{
    for (int tries = 0; tries < 1000; tries++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            return true;
        if (errno != EWOULDBLOCK)
            break;
        g_usleep(G_USEC_PER_SEC / 100);
    }
    return false;
}

bool wy_install_files(const char *folder, wy_earlier_rule rule, const wy_staging *staging, const wy_manifest *files,
                      GError **error)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return wy_fail_to_write(error, folder, errno);
    bool is_locked = lock(fd);
    g_autoptr(wy_manifest) earlier = wy_check_earlier_result(folder, rule, error);
    bool installed =
        earlier &&
        install(&(installation){folder, fd, is_locked, rule == WY_AMEND_EARLIER, staging, files, earlier}, error);
    close(fd);
    return installed;
}
