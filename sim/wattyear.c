/* The installed interface. Its handles are the library's own objects under other names. */
#include "sim/wattyear.h"

#include "output/json.h"
#include "output/report/report.h"
#include "output/store.h"
#include "output/terminal/terminal.h"
#include "sim/studies/by_name.h"
#include "sim/studies/calibrate/calibrate.h"

/* Hands `cause`, if there is one, to the caller. Returns whether all went well. */
static bool pass_on(GError *cause, wattyear_error **error)
{
    if (cause && error)
        *error = (wattyear_error *)cause;
    else if (cause)
        g_error_free(cause);
    return !cause;
}

const char *wattyear_version(void)
{
    return WY_VERSION;
}

const char *wattyear_error_message(const wattyear_error *error)
{
    return ((const GError *)error)->message;
}

wattyear_status wattyear_error_status(const wattyear_error *error)
{
    if (g_error_matches((const GError *)error, WY_ERROR, WY_BAD_INPUT))
        return WATTYEAR_BAD_INPUT;
    return g_error_matches((const GError *)error, WY_ERROR, WY_CANCELLED) ? WATTYEAR_CANCELLED : WATTYEAR_FAILED;
}

void wattyear_error_free(wattyear_error *error)
{
    if (error)
        g_error_free((GError *)error);
}

wattyear_scenario *wattyear_scenario_load(const char *name_or_path, wattyear_error **error)
{
    GError *cause = NULL;
    wy_scenario *scenario = wy_scenario_load(name_or_path, &cause);
    pass_on(cause, error);
    return (wattyear_scenario *)scenario;
}

wattyear_scenario *wattyear_scenario_parse(const char *yaml, wattyear_error **error)
{
    GError *cause = NULL;
    wy_scenario *scenario = wy_scenario_parse(yaml, &cause);
    pass_on(cause, error);
    return (wattyear_scenario *)scenario;
}

bool wattyear_scenario_set(wattyear_scenario *scenario, const char *key, const char *value, wattyear_error **error)
{
    GError *cause = NULL;
    wy_scenario_set((wy_scenario *)scenario, key, value, &cause);
    return pass_on(cause, error);
}

void wattyear_scenario_free(wattyear_scenario *scenario)
{
    wy_scenario_free((wy_scenario *)scenario);
}

wattyear_result *wattyear_study(const char *name, const wattyear_scenario *scenario, const char *options, int threads,
                                wattyear_progress *progress, void *data, wattyear_error **error)
{
    GError *cause = NULL;
    g_autoptr(wy_yaml) tree = wy_yaml_parse(options ? options : "{}", name, NULL, false, &cause);
    wy_workers workers = {wy_threads(threads), {progress, data}};
    wy_result *result = tree ? wy_study_by_name(name, (const wy_scenario *)scenario, tree, &workers, &cause) : NULL;
    pass_on(cause, error);
    return (wattyear_result *)result;
}

wattyear_result *wattyear_run(const wattyear_scenario *scenario, int threads, wattyear_progress *progress, void *data,
                              wattyear_error **error)
{
    return wattyear_study("run", scenario, NULL, threads, progress, data, error);
}

wattyear_result *wattyear_result_open(const char *path, wattyear_error **error)
{
    GError *cause = NULL;
    wy_result *result = wy_result_load(path, &cause);
    pass_on(cause, error);
    return (wattyear_result *)result;
}

double wattyear_result_figure(const wattyear_result *result, const char *name)
{
    return wy_result_number((const wy_result *)result, name);
}

const char *wattyear_result_text(const wattyear_result *result, const char *name)
{
    return wy_result_text((const wy_result *)result, name);
}

const double *wattyear_result_series(const wattyear_result *result, const char *name, size_t *count)
{
    const wy_series *series = wy_result_series((const wy_result *)result, name);
    *count = series ? wy_result_steps((const wy_result *)result) : 0;
    return series ? series->values : NULL;
}

const char *wattyear_result_warning(const wattyear_result *result, size_t index)
{
    const GPtrArray *warnings = ((const wy_result *)result)->warnings;
    return index < warnings->len ? warnings->pdata[index] : NULL;
}

static wattyear_item item_of(wattyear_kind kind, const wy_term *term, size_t count)
{
    return (wattyear_item){kind, NULL, term->name, term->unit, term->label, term->help, count};
}

static bool column_item(const wy_result *result, size_t index, wattyear_item *item)
{
    for (guint i = 0; i < result->frames->len; i++) {
        const wy_frame *frame = result->frames->pdata[i];
        if (index < frame->columns->len) {
            const wy_column *column = frame->columns->pdata[index];
            *item = item_of(WATTYEAR_COLUMN, &column->term, wy_frame_rows(frame));
            item->table = frame->term.name;
            item->numbers = column->numbers ? &g_array_index(column->numbers, double, 0) : NULL;
            item->texts = column->texts ? (const char *const *)column->texts->pdata : NULL;
            return true;
        }
        index -= frame->columns->len;
    }
    return false;
}

bool wattyear_result_item(const wattyear_result *result, size_t index, wattyear_item *item)
{
    static const wattyear_kind kinds[] = {[WY_NUMBER] = WATTYEAR_NUMBER,
                                          [WY_COUNT] = WATTYEAR_COUNT,
                                          [WY_TEXT] = WATTYEAR_TEXT,
                                          [WY_ABSENT] = WATTYEAR_ABSENT};
    const wy_result *own = (const wy_result *)result;
    if (index < own->figures->len) {
        const wy_figure *figure = own->figures->pdata[index];
        *item = item_of(kinds[figure->kind], &figure->term, 1);
        item->numbers = figure->text ? NULL : &figure->number;
        item->texts = figure->text ? &figure->text : NULL;
        return true;
    }
    index -= own->figures->len;
    if (index >= own->series->len)
        return column_item(own, index - own->series->len, item);
    const wy_series *series = own->series->pdata[index];
    *item = item_of(WATTYEAR_SERIES, &series->term, wy_result_steps(own));
    item->numbers = series->values;
    return true;
}

void wattyear_result_axis(const wattyear_result *result, int64_t *start_ms, int64_t *step_ms)
{
    const wy_axis *axis = &((const wy_result *)result)->axis;
    *start_ms = axis->start_utc * (1000 / WY_SECOND);
    *step_ms = axis->step * (1000 / WY_SECOND);
}

char *wattyear_result_format(const wattyear_result *result, wattyear_format format)
{
    const wy_result *own = (const wy_result *)result;
    if (format == WATTYEAR_SUMMARY)
        return wy_terminal_any(own, false);
    return format == WATTYEAR_JSON ? wy_json_text(own) : wy_report_html(own);
}

void wattyear_text_free(char *text)
{
    g_free(text);
}

static void replace_text(wy_yaml *node, const char *former, const char *text)
{
    if (!g_strcmp0(node->text, former)) {
        g_free(node->text);
        node->text = g_strdup(text);
    }
    for (size_t i = 0; i < wy_yaml_count(node); i++)
        replace_text(wy_yaml_at(node, i), former, text);
}

/* Stages a copy of the file, and makes `scenario`, unless it is NULL, name that. */
static bool copy_into(wy_folder *folder, const char *path, wy_yaml *scenario, GError **error)
{
    g_autofree char *name = g_path_get_basename(path), *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *place = g_build_filename(wy_folder_path(folder), name, NULL),
                    *copy = g_canonicalize_filename(place, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (scenario)
        replace_text(scenario, absolute, copy);
    return file &&
           g_file_set_contents_full(wy_folder_file(folder, name), g_mapped_file_get_contents(file),
                                    (gssize)g_mapped_file_get_length(file), G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool write_result(wy_result result, const char *path, bool force, const char *const *files, GError **error)
{
    g_autoptr(wy_folder) folder = wy_folder_open(path, "run", force, error);
    g_autoptr(wy_yaml) scenario = result.scenario = result.scenario ? wy_yaml_copy(result.scenario) : NULL;
    for (; folder && files && *files; files++)
        if (!copy_into(folder, *files, scenario, error))
            return false;
    return folder && wy_calibrated_store(&result, folder, error) && wy_result_commit(&result, folder, error);
}

bool wattyear_result_write_with(const wattyear_result *result, const char *folder, bool force, const char *const *files,
                                wattyear_error **error)
{
    GError *cause = NULL;
    write_result(*(const wy_result *)result, folder, force, files, &cause);
    return pass_on(cause, error);
}

bool wattyear_result_write(const wattyear_result *result, const char *folder, bool force, wattyear_error **error)
{
    return wattyear_result_write_with(result, folder, force, NULL, error);
}

void wattyear_result_free(wattyear_result *result)
{
    wy_result_free((wy_result *)result);
}
