#include "sim/studies/sweep/slurm.h"

#include <string.h>

#include "output/folder.h"

#define SHARD_LOG "shard-%A-%a.log"
#define MERGE_LOG "merge-%j.log"

/* "-p debug" and "--time 10" become "-pdebug" and "--time=10". */
static char *as_one_word(const char *option)
{
    size_t length = strcspn(option, "= ");
    if (option[length] != ' ' || (option[1] != '-' && length > 2))
        return g_strdup(option);
    return g_strdup_printf("%.*s%s%s", (int)length, option, option[1] == '-' ? "=" : "",
                           option + length + strspn(option + length, " "));
}

/* With this option sbatch would not print the job's id. getopt takes any unique start of a long option's name. */
static bool is_quiet(const char *option)
{
    return g_regex_match_simple("^(-Q+|--qui(et?)?)$", option, G_REGEX_RAW, 0);
}

GPtrArray *wy_sbatch_options(char *const *texts, GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    for (; texts && *texts; texts++) {
        if (!g_regex_match_simple("^ *--?[A-Za-z][^\\r\\n]*\\z", *texts, G_REGEX_RAW, 0))
            return wy_fail(
                error, "--sbatch takes options of sbatch on one line, such as --sbatch=--time=30, got \"%s\"", *texts);
        g_auto(GStrv) parts = g_regex_split_simple(" +(?=--?[A-Za-z])", *texts, G_REGEX_RAW, 0);
        for (char **part = parts; *part; part++)
            if (**part && !is_quiet(g_strchomp(*part)))
                g_ptr_array_add(options, as_one_word(*part));
    }
    return g_steal_pointer(&options);
}

/* The user's options for the shards, or for the merge, which is never an array. */
static GPtrArray *options_for(const wy_slurm_spec *spec, bool is_merge)
{
    GPtrArray *options = g_ptr_array_new();
    for (guint i = 0; i < spec->options->len; i++) {
        char *option = spec->options->pdata[i];
        if (!is_merge || (!g_str_has_prefix(option, "--array") && !g_str_has_prefix(option, "-a")))
            g_ptr_array_add(options, option);
    }
    return options;
}

/* sbatch takes spaces, quotes and # in a directive as they are after a backslash, and within quotes. */
static void append_directive(GString *script, const char *option)
{
    const char *quote = strpbrk(option, " \t\v\f\"'#\\") ? "\"" : "";
    g_string_append_printf(script, "#SBATCH %s", quote);
    for (; *option; option++)
        g_string_append_printf(script, "%s%c", strchr("\"\\", *option) ? "\\" : "", *option);
    g_string_append_printf(script, "%s\n", quote);
}

static char *absolute_folder(const wy_sweep *sweep)
{
    const char *path = sweep->store->path;
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

static char *script_text(const wy_sweep *sweep, const wy_slurm_spec *spec, bool is_merge)
{
    GString *script = g_string_new("#!/bin/sh\n");
    if (is_merge)
        g_string_append(script, "# Makes the tables of the sweep in this folder.\n#SBATCH --job-name=wattyear-merge\n");
    else
        g_string_append_printf(script,
                               "# Does the runs of the sweep in this folder. To do shard K again: sbatch --array=K %s\n"
                               "#SBATCH --job-name=wattyear-sweep\n#SBATCH --array=1-%zu\n",
                               WY_SHARDS_SCRIPT, spec->shards);
    g_string_append_printf(script,
                           "#SBATCH --output=%s\n#SBATCH --open-mode=append\n#SBATCH --nodes=1\n#SBATCH --ntasks=1\n",
                           is_merge ? MERGE_LOG : SHARD_LOG);
    if (!is_merge && spec->threads)
        g_string_append_printf(script, "#SBATCH --cpus-per-task=%d\n", spec->threads);
    g_autoptr(GPtrArray) options = options_for(spec, is_merge);
    for (guint i = 0; i < options->len; i++)
        append_directive(script, options->pdata[i]);

    g_autofree char *here = g_get_current_dir(), *path = absolute_folder(sweep), *folder = g_shell_quote(path);
    g_autofree char *program = g_shell_quote(spec->program), *start = g_shell_quote(here);
    if (is_merge)
        g_string_append_printf(script, "exec %s %s --merge %s%s\n", program, spec->command, folder,
                               spec->merge_arguments);
    else
        g_string_append_printf(script,
                               "cd %s || exit\nexec %s %s --shard \"${SLURM_ARRAY_TASK_ID:?}/%zu\" --out %s %s\n",
                               start, program, spec->command, spec->shards, folder, spec->sweep_arguments);
    return g_string_free(script, FALSE);
}

bool wy_slurm_write(const wy_sweep *sweep, const wy_slurm_spec *spec, GError **error)
{
    g_autofree char *shards = script_text(sweep, spec, false), *merge = script_text(sweep, spec, true);
    g_autoptr(wy_folder) folder = wy_folder_amend(sweep->store->path, error);
    return folder && wy_folder_put(folder, WY_SHARDS_SCRIPT, shards, error) &&
           wy_folder_put(folder, WY_MERGE_SCRIPT, merge, error) && wy_folder_commit(folder, error);
}

/* Slurm expands % in the whole path of a log, even in the working directory. In a path with a backslash it expands
 * nothing, so there all jobs share one log. */
static char *log_option(const wy_sweep *sweep, bool is_merge)
{
    g_autofree char *folder = absolute_folder(sweep);
    GString *option = g_string_prepend(g_string_new(folder), "--output=");
    if (g_string_replace(option, "\\", "\\\\", 0))
        return g_string_free(g_string_append(option, "/slurm.log"), FALSE);
    g_string_replace(option, "%", "%%", 0);
    return g_string_free(g_string_append(option, is_merge ? "/" MERGE_LOG : "/" SHARD_LOG), FALSE);
}

/* Submits a script from the sweep's folder, and returns the job's id. The user's options are given again, because
 * SBATCH_ variables in the environment would override those in the script. */
static char *submit(const wy_sweep *sweep, const wy_slurm_spec *spec, bool is_merge, char *own_option, GError **error)
{
    g_autoptr(GPtrArray) words = options_for(spec, is_merge);
    if (own_option)
        g_ptr_array_insert(words, is_merge ? -1 : 0, own_option); /* the last of two counts */
    g_autofree char *log = log_option(sweep, is_merge);
    g_ptr_array_insert(words, 0, log);
    g_ptr_array_insert(words, 0, "--parsable");
    g_ptr_array_insert(words, 0, "sbatch");
    g_ptr_array_add(words, is_merge ? WY_MERGE_SCRIPT : WY_SHARDS_SCRIPT);
    g_ptr_array_add(words, NULL);

    g_autofree char *output = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    /* Its standard error stays ours: the site's notes on the job and sbatch's retries come there. */
    if (!g_spawn_sync(sweep->store->path, (char **)words->pdata, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                      &status, &cause))
        return wy_fail_system(error, "cannot start sbatch (%s); submit from a machine that has Slurm", cause->message);
    /* The last line is ID or ID;CLUSTER. A site's wrapper may print others before it. */
    const char *line = strrchr(g_strchomp(output), '\n');
    line = line ? line + 1 : output;
    size_t length = strspn(line, G_CSET_DIGITS);
    const char *script = is_merge ? WY_MERGE_SCRIPT : WY_SHARDS_SCRIPT;
    if (status)
        return wy_fail_system(error, "sbatch did not submit %s/%s, for the reason above; mend the --sbatch options",
                              sweep->store->path, script);
    if (!length)
        return wy_fail_system(error,
                              "sbatch took %s/%s but printed no job id; look in squeue before you try again, and "
                              "leave out any option that silences it",
                              sweep->store->path, script);
    return g_strndup(line, length);
}

/* --array=2,5-7 for the shards that have runs to do, or NULL if none has. */
static char *array_option(const wy_sweep *sweep, size_t shards)
{
    g_autofree bool *is_due = g_new0(bool, shards + 2); /* by K, from 1 */
    g_autoptr(GArray) runs = wy_sweep_pending(sweep, (wy_shard){0, 1});
    for (guint i = 0; i < runs->len; i++)
        is_due[g_array_index(runs, size_t, i) % shards + 1] = true;
    GString *option = g_string_new(NULL);
    for (size_t k = 1; k <= shards; k++)
        if (is_due[k] && !is_due[k - 1])
            g_string_append_printf(option, "%s%zu", option->len ? "," : "--array=", k);
        else if (is_due[k] && !is_due[k + 1])
            g_string_append_printf(option, "-%zu", k);
    return g_string_free(option, !runs->len);
}

bool wy_slurm_submit(const wy_sweep *sweep, const wy_slurm_spec *spec, wy_result *result, GError **error)
{
    g_autofree char *array = array_option(sweep, spec->shards);
    g_autofree char *array_job = array ? submit(sweep, spec, false, array, error) : NULL;
    if (array && !array_job)
        return false;
    /* After a shard that failed, afterok would wait for ever, where the merge should name the missing runs. */
    g_autofree char *dependency = array ? g_strconcat("--dependency=afterany:", array_job, NULL) : NULL;
    g_autofree char *merge_job = submit(sweep, spec, true, dependency, error);
    if (!merge_job)
        return array && wy_fail_within(error, "the shards run as job %s, but ", array_job);
    if (array)
        wy_result_set_text(result, array_job, "sweep.array_job");
    wy_result_set_text(result, merge_job, "sweep.merge_job");
    return true;
}
