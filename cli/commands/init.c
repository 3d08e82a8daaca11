#include "cli/cli.h"
#include "core/builtin.h"
#include "facility/audit/workbook/workbook.h"
#include "output/folder/new_file.h"

#define WORKBOOK "workbook"

WY_COMMAND(command);

static const wy_term terms[] = {
    {"init.file", "", "File", "The scenario that was written."},
    {"init.folder", "", "Folder", "The workbook that was written."},
    {0},
};

static bool write_scenario(const char *name, const char *path, GError **error)
{
    const char *text = wy_scenario_builtin(name, error);
    return text && wy_new_file(path, text, error);
}

static bool write_workbook(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (const char *const *name = wy_workbook_file_names; *name; name++)
        g_ptr_array_add(texts, (char *)wy_builtin_text(WORKBOOK, *name, ""));
    return wy_new_files(folder, wy_workbook_file_names, (const char *const *)texts->pdata, error);
}

static bool init(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    const GOptionEntry options[] = {{"out", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.out,
                                     "Write there, in place of NAME.yaml or the folder " WORKBOOK, "PATH"},
                                    {0}};
    if (!wy_cli_parse(&command, argv, options, 0, 1, &arguments, error))
        return false;
    const char *name = arguments.count ? arguments.operands[0] : WY_DEFAULT_SCENARIO;
    bool is_workbook = g_str_equal(name, WORKBOOK);
    if (!arguments.out)
        arguments.out = g_strconcat(name, is_workbook ? "" : ".yaml", NULL);
    if (is_workbook ? !write_workbook(arguments.out, error) : !write_scenario(name, arguments.out, error))
        return false;

    g_autoptr(wy_result) result = wy_result_new();
    wy_result_declare(result, terms);
    wy_result_set_text(result, arguments.out, is_workbook ? "init.folder" : "init.file");
    g_autoptr(GString) next = g_string_new(is_workbook ? "wattyear " WORKBOOK : "wattyear run");
    wy_append_word(next, arguments.out);
    if (arguments.json)
        wy_cli_show(result, true, NULL);
    else
        wy_cli_say(false, "Wrote %s. Edit it, then: %s", arguments.out, next->str);
    return true;
}

static const wy_command command = {20,
                                   "init",
                                   "[NAME]",
                                   "Write a commented copy of a built-in scenario or workbook to edit",
                                   "NAME is a built-in scenario, or " WORKBOOK "; the default is " WY_DEFAULT_SCENARIO
                                   ". No file is ever replaced.",
                                   init};
