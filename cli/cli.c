#include "cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/names.h"
#include "output/json.h"
#include "sim/run/run.h"
#include "sim/studies/provenance.h"

bool wy_cli_parse(const wy_command *command, char **argv, const GOptionEntry *options, size_t least_operands,
                  size_t most_operands, wy_arguments *arguments, GError **error)
{
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &arguments->json, "Print the result as JSON", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->operands, NULL, command->operands},
        {0},
    };
    g_autofree char *program = g_strconcat("wattyear ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return wy_fail(error, "%s; see `%s --help`", cause->message, program);
    if (!arguments->operands)
        arguments->operands = g_new0(char *, 1);
    arguments->count = g_strv_length(arguments->operands);
    if (arguments->count > most_operands)
        return wy_fail(error, "\"%s\" is one argument too many; the form is `%s %s`",
                       arguments->operands[most_operands], program, command->operands);
    if (arguments->count < least_operands)
        return wy_fail(error, "an argument is missing; the form is `%s %s`", program, command->operands);
    if (arguments->force && !arguments->out)
        wy_cli_diagnostic("warning", "--force does nothing without --out, which names what to replace");
    return true;
}

void wy_arguments_clear(wy_arguments *arguments)
{
    g_strfreev(arguments->operands);
    g_strfreev(arguments->assignments);
    g_free(arguments->out);
    g_free(arguments->threads);
    g_free(arguments->seeds);
}

bool wy_cli_dispatch(const wy_command *command, const wy_command *const *subcommands, size_t count, char **argv,
                     GError **error)
{
    g_autofree const char **names = g_new0(const char *, count + 1);
    g_autoptr(GString) details = g_string_new(NULL);
    g_string_printf(details, "COMMAND is one of these, and `wattyear %s COMMAND --help` lists its options:\n",
                    command->name);
    for (size_t i = 0; i < count; i++) {
        names[i] = strchr(subcommands[i]->name, ' ') + 1;
        if (!g_strcmp0(argv[1], names[i]))
            return subcommands[i]->run(argv + 1, error);
        g_string_append_printf(details, "\n  %s %s\n      %s", names[i], subcommands[i]->operands,
                               subcommands[i]->summary);
    }
    wy_command described = *command;
    described.details = details->str;
    g_auto(wy_arguments) arguments = {0};
    if (argv[1] && argv[1][0] == '-' && !wy_cli_parse(&described, argv, NULL, 0, SIZE_MAX, &arguments, error))
        return false;
    g_autofree char *hint = wy_name_hint(argv[1] ? argv[1] : "", names);
    return wy_fail(error, "`wattyear %s` needs one of its own commands first; %s", command->name, hint);
}

size_t wy_cli_count(const char *option, const char *text, size_t most, GError **error)
{
    guint64 count = 1;
    if (!text || g_ascii_string_to_unsigned(text, 10, 1, most, &count, NULL))
        return count;
    (void)wy_fail(error, "%s takes a number from 1 to %zu, got \"%s\"", option, most, text);
    return 0;
}

int wy_cli_threads(const char *text, GError **error)
{
    return text ? (int)wy_cli_count("--threads", text, WY_MOST_THREADS, error) : wy_threads(0);
}

void wy_cli_append_options(GString *words, const char *option, char *const *values)
{
    for (; values && *values; values++) {
        wy_append_word(words, option);
        wy_append_word(words, *values);
    }
}

char *wy_cli_words(const char *option, char *const *values)
{
    g_autoptr(GString) words = g_string_new(NULL);
    wy_cli_append_options(words, option, values);
    return g_strconcat(words->len ? " " : "", words->str, NULL);
}

GStrv wy_cli_assignment(const char *assignment, const char *example, GError **error)
{
    if (!strchr(assignment, '='))
        return wy_fail(error, "--set %s: there is no value; write KEY=VALUE, such as %s", assignment, example);
    GStrv parts = g_strsplit(assignment, "=", 2);
    g_strstrip(parts[0]);
    return parts;
}

char *wy_cli_command_line(char *const *argv)
{
    GString *words = g_string_new("wattyear");
    for (; *argv; argv++)
        wy_append_word(words, *argv);
    return g_string_free(words, FALSE);
}

void wy_cli_set_provenance(wy_result *result, const char *name, char *const *argv)
{
    g_autofree char *command = wy_cli_command_line(argv);
    wy_set_provenance(result, name, command);
}

wy_scenario *wy_cli_scenario(const char *name_or_path, char *const *assignments, GError **error)
{
    g_autoptr(wy_scenario) scenario = wy_scenario_load(name_or_path ? name_or_path : WY_DEFAULT_SCENARIO, error);
    for (; scenario && assignments && *assignments; assignments++) {
        g_auto(GStrv) parts = wy_cli_assignment(*assignments, "jobs.utilization=0.6", error);
        if (!parts || !wy_scenario_set(scenario, parts[0], parts[1], error))
            return NULL;
    }
    return g_steal_pointer(&scenario);
}

static void put_line(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        g_string_append_unichar(line, letter != '\n' && g_unichar_iscntrl(letter) ? '?' : letter);
    }
    (void)fprintf(stream, "%s\n", line->str);
}

void wy_cli_diagnostic(const char *kind, const char *text)
{
    g_autofree char *line = g_strdup_printf("wattyear: %s: %s", kind, text);
    put_line(stderr, line);
}

void wy_cli_show(const wy_result *result, bool as_json, wy_view *view)
{
    for (guint i = 0; i < result->warnings->len; i++) {
        g_autofree char *ranked = g_strdup_printf("%s [%s]", (const char *)result->warnings->pdata[i],
                                                  wy_rank_names[wy_result_warning_rank(result, i)]);
        wy_cli_diagnostic("warning", ranked);
    }
    bool styled = isatty(STDOUT_FILENO) && !g_getenv("NO_COLOR") && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autofree char *text = as_json ? wy_json_text(result) : view(result, styled);
    (void)fputs(text, stdout); /* main() checks the stream */
}

void wy_cli_say(bool as_json, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    put_line(as_json ? stderr : stdout, text + (as_json ? strspn(text, "\n") : 0));
}

bool wy_cli_open_out(const wy_arguments *arguments, wy_folder **folder, GError **error)
{
    *folder = arguments->out ? wy_folder_open(arguments->out, NULL, arguments->force, error) : NULL;
    return *folder || !arguments->out;
}

void wy_cli_list_files(const wy_arguments *arguments, const wy_folder *folder, const char *more)
{
    if (folder && (!arguments->json || !arguments->out))
        wy_cli_say(arguments->json, "\nFiles in %s: " WY_REPORT_FILE ", " WY_SUMMARY_FILE ", " WY_RESULT_FILE "%s",
                   wy_folder_path(folder), more);
}

bool wy_cli_finish(const wy_result *result, wy_folder *folder, const wy_arguments *arguments, wy_view *view,
                   GError **error)
{
    if (folder && !wy_result_commit(result, folder, error))
        return false;
    wy_cli_show(result, arguments->json, view);
    wy_cli_list_files(arguments, folder, "");
    return true;
}
