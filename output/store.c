#include "output/store.h"

#include "core/file.h"
#include "output/h5/h5.h"
#include "output/json.h"
#include "output/report/report.h"

bool wy_report_store(const wy_result *result, wy_folder *folder, GError **error)
{
    g_autofree char *page = wy_report_html(result);
    return wy_folder_put(folder, WY_REPORT_FILE, page, error);
}

bool wy_result_store(const wy_result *result, wy_folder *folder, int threads, GError **error)
{
    const char *h5_path = wy_folder_file(folder, WY_RESULT_FILE);
    char *summary_text = NULL, *page_text = NULL;
    bool has_h5 = false;
#pragma omp parallel sections num_threads(MIN(threads, 2))
    {
#pragma omp section
        has_h5 = wy_h5_write(result, h5_path, error);
#pragma omp section
        {
            summary_text = wy_json_text(result);
            page_text = wy_report_html(result);
        }
    }
    g_autofree char *summary = summary_text, *page = page_text;
    return has_h5 && wy_folder_put(folder, WY_SUMMARY_FILE, summary, error) &&
           wy_folder_put(folder, WY_REPORT_FILE, page, error);
}

bool wy_result_commit(const wy_result *result, wy_folder *folder, GError **error)
{
    return wy_result_store(result, folder, 1, error) && wy_folder_commit(folder, error);
}

wy_folder *wy_folder_for_derived(const char *source, const char *out, const char *name, bool force, GError **error)
{
    if (!out && !g_file_test(source, G_FILE_TEST_IS_DIR))
        return wy_fail(error, "%s: this is a file; name its folder, or say where to write with --out", source);
    g_autoptr(wy_folder) folder = wy_folder_amend(out ? out : source, error);
    if (!folder || !wy_folder_expect(folder, name, error))
        return NULL;
    g_autofree char *path = g_build_filename(wy_folder_path(folder), name, NULL);
    if (out && !force && g_file_test(path, G_FILE_TEST_EXISTS))
        return wy_fail(error, "%s: this is an earlier result; add --force to replace it, or choose another folder",
                       path);
    return g_steal_pointer(&folder);
}

wy_result *wy_result_load(const char *folder_or_h5, GError **error)
{
    if (g_str_has_suffix(folder_or_h5, WY_SUMMARY_FILE) || g_str_has_suffix(folder_or_h5, WY_REPORT_FILE))
        return wy_fail(error, "%s: this is only a part of a result; name its folder", folder_or_h5);
    if (!g_file_test(folder_or_h5, G_FILE_TEST_IS_DIR))
        return wy_h5_read(folder_or_h5, error);
    g_autofree char *path = g_build_filename(folder_or_h5, WY_RESULT_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return wy_fail(error, "%s: the folder has no " WY_RESULT_FILE "; name one that wattyear wrote a result to",
                       folder_or_h5);
    return wy_h5_read(path, error);
}

bool wy_result_cite_stored(wy_result *result, const char *name, const char *folder_or_h5, GError **error)
{
    bool is_folder = g_file_test(folder_or_h5, G_FILE_TEST_IS_DIR);
    g_autofree char *absolute = g_canonicalize_filename(folder_or_h5, NULL);
    g_autofree char *path = g_build_filename(absolute, is_folder ? WY_RESULT_FILE : NULL, NULL);
    g_autofree char *sha256 = wy_file_sha256(path, error);
    if (sha256)
        wy_result_add_source(result, (wy_source){name, path, sha256, "modeled"});
    return sha256;
}
