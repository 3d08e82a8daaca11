#include "sim/studies/sweep/folder/run_store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "output/folder/failure.h"
#include "output/folder/install.h"
#include "output/store.h"
#include "sim/studies/sweep/folder/checked_json.h"
#include "sim/studies/sweep/folder/plan_file.h"

static char *run_path(const wy_run_store *store, size_t run, const char *suffix)
{
    return g_strdup_printf("%s/" WY_RUNS_FOLDER "/point-%zu-seed-%" PRId64 "%s", store->path,
                           run / store->plan->seeds + 1, wy_plan_seed(store->plan, run), suffix);
}

/* Removes the files that wattyear wrote in a result's folder. The summary goes first, as it vouches for the rest. */
static bool remove_result(const char *folder, GError **error)
{
    g_autoptr(wy_manifest) files = wy_manifest_read(folder, error);
    for (guint i = 0; files && i <= files->names->len; i++) {
        const char *name = i ? files->names->pdata[i - 1] : WY_SUMMARY_FILE;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (wy_manifest_has(files, name) && unlink(path) && errno != ENOENT)
            return wy_fail_to_write(error, path, errno);
    }
    return files;
}

/* Removes the runs of the store's sweep, to make way for `plan`, which other shards may have begun meanwhile. */
static bool remove_runs(const wy_run_store *store, const wy_plan *plan, GError **error)
{
    for (size_t run = 0; run < wy_plan_runs(store->plan); run++) {
        g_autofree char *record = run_path(store, run, ".json"), *folder = run_path(store, run, "");
        g_autofree char *manifest = g_build_filename(folder, WY_MANIFEST_FILE, NULL);
        bool has_record = access(record, F_OK) == 0;
        if (has_record && !wy_record_is_of_other_sweep(record, plan))
            continue;
        if (!remove_result(folder, error))
            return false;
        unlink(manifest);
        rmdir(folder); /* unless the user keeps something there */
        if (has_record)
            unlink(record);
    }
    return true;
}

static bool read_plan(wy_run_store *store, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, WY_PLAN_FILE, NULL);
    wy_plan_free(store->plan);
    store->plan = wy_plan_read(path, error);
    return store->plan;
}

static bool is_same_sweep(const wy_run_store *store, const wy_plan *plan, GError **error)
{
    if (g_str_equal(store->plan->id, plan->id))
        return true;
    g_autofree char *difference = wy_plan_difference(store->plan, plan);
    return wy_fail(error, "%s: the folder holds another sweep: %s; add --force to replace it, or choose another folder",
                   store->path, difference);
}

static bool start_staging(wy_run_store *store, GError **error)
{
    if (!store->staging && g_mkdir_with_parents(store->path, 0777) == 0)
        store->staging = wy_staging_new(store->path);
    return store->staging || wy_fail_to_stage(error, store->path, errno);
}

/* Gives the staged file `name` the name `path`. Unless it `replaces`, a file that has got there first stays. */
static bool publish(const wy_run_store *store, const char *name, const char *path, bool replaces, GError **error)
{
    bool is_published = replaces ? renameat(store->staging->fd, name, AT_FDCWD, path) == 0
                                 : wy_staging_publish(store->staging, name, path) || errno == EEXIST;
    return is_published || wy_fail_to_write(error, path, errno);
}

static bool expect_tables(const wy_folder *folder, GError **error)
{
    const char *names[] = {WY_RUNS_FILE, WY_POINTS_FILE, WY_SUMMARY_FILE, WY_RESULT_FILE, WY_REPORT_FILE};
    for (size_t i = 0; folder && i < G_N_ELEMENTS(names); i++)
        if (!wy_folder_expect(folder, names[i], error))
            return false;
    return folder;
}

/* Makes `plan` the folder's, in place of the store's if it has one. */
static bool begin(wy_run_store *store, const wy_plan *plan, bool force, GError **error)
{
    g_autoptr(wy_folder) folder = wy_folder_open(store->path, NULL, force, error);
    if (!expect_tables(folder, error) || !start_staging(store, error))
        return false;
    /* First, so that a disk that is full costs no earlier result. */
    g_autofree char *path = g_build_filename(store->path, WY_PLAN_FILE, NULL), *text = wy_plan_text(plan);
    if (!wy_staging_put(store->staging, WY_PLAN_FILE, text))
        return wy_fail_to_write(error, path, errno);
    if ((force && !remove_result(store->path, error)) || (store->plan && !remove_runs(store, plan, error)))
        return false;
    return publish(store, WY_PLAN_FILE, path, store->plan, error) && read_plan(store, error);
}

static char *make_new_folder(const char *name_hint, GError **error)
{
    g_autoptr(wy_folder) folder = wy_folder_open(NULL, name_hint, false, error);
    return folder && wy_folder_commit(folder, error) ? g_strdup(wy_folder_path(folder)) : NULL;
}

wy_run_store *wy_run_store_join(const char *path, const wy_plan *plan, bool force, GError **error)
{
    g_autoptr(wy_run_store) store = g_new0(wy_run_store, 1);
    store->path = path ? g_strdup(path) : make_new_folder(wy_result_text(plan->provenance, "provenance.name"), error);
    if (!store->path)
        return NULL;
    /* A sweep makes its plan before its runs, so looking in the other order never mistakes another shard's work. */
    bool has_runs = wy_exists(store->path, WY_RUNS_FOLDER), has_plan = wy_exists(store->path, WY_PLAN_FILE);
    g_autofree char *runs = g_build_filename(store->path, WY_RUNS_FOLDER, NULL);
    if (has_runs && !has_plan)
        return wy_fail(error,
                       "%s: a sweep needs this name, and there is no " WY_PLAN_FILE
                       " to show that it is wattyear's; move it, or choose another folder",
                       runs);
    if (has_plan && !read_plan(store, error))
        return NULL;
    bool begins = !has_plan || (force && !is_same_sweep(store, plan, NULL));
    if ((begins && !begin(store, plan, force, error)) || !is_same_sweep(store, plan, error) ||
        !start_staging(store, error))
        return NULL;
    if (g_mkdir_with_parents(runs, 0777))
        return wy_fail_to_write(error, runs, errno);
    return g_steal_pointer(&store);
}

wy_run_store *wy_run_store_open(const char *path, GError **error)
{
    if (!wy_exists(path, WY_PLAN_FILE))
        return wy_fail(error, "%s: there is no " WY_PLAN_FILE " here; name the folder that the sweep had as --out",
                       path);
    g_autoptr(wy_run_store) store = g_new0(wy_run_store, 1);
    store->path = g_strdup(path);
    return read_plan(store, error) ? g_steal_pointer(&store) : NULL;
}

void wy_run_store_free(wy_run_store *store)
{
    if (!store)
        return;
    wy_staging_free(store->staging);
    wy_plan_free(store->plan);
    g_free(store->path);
    g_free(store);
}

wy_record *wy_run_store_record(const wy_run_store *store, size_t run)
{
    g_autofree char *path = run_path(store, run, ".json");
    return wy_record_read(path, store->plan, run);
}

bool wy_run_store_has(const wy_run_store *store, size_t run, bool with_series)
{
    g_autoptr(wy_record) record = wy_run_store_record(store, run);
    g_autofree char *folder = run_path(store, run, "");
    return record && !record->failure && (!with_series || wy_exists(folder, WY_SUMMARY_FILE));
}

bool wy_run_store_save(const wy_run_store *store, size_t run, const wy_result *result, const char *failure,
                       GError **error)
{
    g_autofree char *path = run_path(store, run, ".json"), *text = wy_record_text(store->plan, run, result, failure);
    g_autofree char *name = g_path_get_basename(path);
    if (!wy_staging_put(store->staging, name, text))
        return wy_fail_to_write(error, path, errno);
    return publish(store, name, path, true, error);
}

bool wy_run_store_save_series(const wy_run_store *store, size_t run, const wy_result *result, GError **error)
{
    g_autofree char *path = run_path(store, run, "");
    g_autoptr(wy_folder) folder = wy_folder_open(path, NULL, true, error);
    return folder && wy_result_commit(result, folder, error);
}

bool wy_run_store_check_table_names(const wy_run_store *store, GError **error)
{
    g_autoptr(wy_folder) folder = wy_folder_amend(store->path, error);
    if (!expect_tables(folder, error))
        return false;
    g_autofree char *path = g_build_filename(store->path, WY_SUMMARY_FILE, NULL);
    json_auto_t *summary = wy_checked_json_load(path, NULL);
    return !summary || json_object_get(summary, "sweep") ||
           wy_fail(error, "%s: another command has put its result beside the sweep's runs; move that result away",
                   path);
}
