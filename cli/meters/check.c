#include "cli/meters/meters.h"

#include <stdio.h>

#include "facility/audit/meters/audit.h"
#include "sim/studies/provenance.h"

static bool set_key(wy_yaml *tree, const char *option, const char *key, const char *value, GError **error)
{
    g_autoptr(wy_yaml) node = wy_yaml_parse(value, option, NULL, false, error);
    return node && wy_keys_set(&wy_meter_tree_section, tree, key, node, error);
}

static wy_yaml *read_tree(const char *path, char *const *assignments, const char *tolerance, char **sha256,
                          GError **error)
{
    g_autoptr(wy_yaml) tree = wy_yaml_load(path, sha256, error);
    if (!tree || !wy_yaml_take_format(tree, "meter tree", error))
        return NULL;
    if (tree->kind != WY_MAP)
        return wy_fail(error,
                       "%s is no meter tree; write a YAML file with `file: readings.csv`, and the meters under "
                       "`meters:`, or start from `wattyear meters plan --out meters.yaml`",
                       path);
    for (; assignments && *assignments; assignments++) {
        g_auto(GStrv) parts = wy_cli_assignment(*assignments, "tolerance=0.02", error);
        g_autofree char *option = parts ? g_strconcat("--set ", parts[0], NULL) : NULL;
        if (!parts || !set_key(tree, option, parts[0], parts[1], error))
            return NULL;
    }
    return !tolerance || set_key(tree, "--tolerance", "tolerance", tolerance, error) ? g_steal_pointer(&tree) : NULL;
}

static bool check(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_autofree char *against = NULL, *tolerance = NULL, *sha256 = NULL;
    const GOptionEntry options[] = {
        {"against", 'a', 0, G_OPTION_ARG_FILENAME, &against, "Set the meters beside this stored run", "RUN"},
        {"tolerance", 0, 0, G_OPTION_ARG_FILENAME, &tolerance,
         "How far a parent and its children may differ; 0.01 is 1 %", "SHARE"},
        {"set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments.assignments,
         "Set a key of the tree; VALUE is YAML, and null removes the key", "KEY=VALUE"},
        WY_ALSO_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        {0},
    };
    if (!wy_cli_parse(&wy_meters_check_command, argv, options, 1, 1, &arguments, error))
        return false;
    const char *path = arguments.operands[0];
    g_autoptr(wy_yaml) tree = read_tree(path, arguments.assignments, tolerance, &sha256, error);
    g_autoptr(wy_result) run = tree && against ? wy_result_load(against, error) : NULL;
    g_autoptr(wy_folder) folder = NULL;
    if (!tree || (against && !run) || !wy_cli_open_out(&arguments, &folder, error))
        return false;
    g_autoptr(wy_result) result = wy_audit_meters(tree, run, error);
    if (!result || (against && !wy_result_cite_stored(result, "against", against, error)))
        return false;

    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(GString) words = g_string_new("wattyear meters check");
    wy_append_word(words, path);
    wy_cli_append_options(words, "--set", arguments.assignments);
    wy_cli_append_options(words, "--tolerance", (char *[]){tolerance, NULL});
    wy_cli_append_options(words, "--against", (char *[]){against, NULL});
    wy_set_provenance(result, name, words->str);
    wy_result_add_source(result, (wy_source){"tree", path, sha256, "user"});
    if (!wy_cli_finish(result, folder, &arguments, wy_terminal_meters_check, error))
        return false;

    const wy_column *faults = wy_frame_column(wy_result_frame(result, "faults"), "fault");
    if (!faults)
        return true;
    (void)fflush(stdout); /* so that the verdict comes last where both streams are one */
    return wy_fail_system(error, "the check failed: %s%s", (const char *)faults->texts->pdata[0],
                          faults->texts->len > 1 ? "; the result lists the other faults" : "");
}

const wy_command wy_meters_check_command = {
    .name = "meters check",
    .operands = "METERS.yaml",
    .summary = "Check real meters against each other, and give the PUE and kW a ton",
    .details = "Exit status: 0 passed, 1 failed (the result is still printed and stored), 2 bad input.\n"
               "Example: wattyear meters check meters.yaml --set file=year/meters.csv --against year",
    .run = check};
