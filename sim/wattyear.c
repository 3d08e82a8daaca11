/* The installed interface. Its handles are the library's own objects under other names. */
#include "sim/wattyear.h"

#include "output/store.h"
#include "sim/run/run.h"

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

wattyear_result *wattyear_run(const wattyear_scenario *scenario, int threads, wattyear_progress *progress, void *data,
                              wattyear_error **error)
{
    GError *cause = NULL;
    wy_run_options options = {wy_threads(threads), {progress, data}};
    g_autoptr(wy_site) site = wy_site_new((const wy_scenario *)scenario, options.threads, &cause);
    wy_result *result = site ? wy_site_run(site, &options, &cause) : NULL;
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

bool wattyear_result_write(const wattyear_result *result, const char *folder, bool force, wattyear_error **error)
{
    GError *cause = NULL;
    g_autoptr(wy_folder) out = wy_folder_open(folder, "run", force, &cause);
    if (out && wy_result_store((const wy_result *)result, out, &cause))
        wy_folder_commit(out, &cause);
    return pass_on(cause, error);
}

void wattyear_result_free(wattyear_result *result)
{
    wy_result_free((wy_result *)result);
}
