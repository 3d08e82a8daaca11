/* What the commands share. Results go to standard output; progress, warnings and errors to standard error. */
#pragma once

#include "output/store.h"
#include "output/terminal/terminal.h"
#include "sim/scenario/scenario.h"

/* A command is a file in commands/. */
typedef struct {
    int rank; /* its place in --help */
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;  /* one line */
    const char *details;  /* what --help says after the options; may be NULL */
    /* `argv[0]` is the command's name. */
    bool (*run)(char **argv, GError **error);
} wy_command;

/* Declares a command, and has the linker put it in the list that main.c walks. Define it further down the file. */
#define WY_COMMAND(variable) \
    static const wy_command variable; \
    __attribute__((used, section("wy_commands"))) static const wy_command *const variable##_entry = &(variable)

/* A command's arguments, once its options are read. */
typedef struct {
    GStrv operands; /* never NULL */
    size_t count;
    gboolean json; /* every command takes --json */

    /* Options that several commands have, as they were typed. They are NULL or false if they were not given. */
    GStrv assignments; /* --set */
    char *out, *threads, *seeds;
    gboolean force;
} wy_arguments;

/* Reads `options` (NULL for none), --json and --help, which prints and exits. */
bool wy_cli_parse(const wy_command *command, char **argv, const GOptionEntry *options, size_t least_operands,
                  size_t most_operands, wy_arguments *arguments, GError **error);
void wy_arguments_clear(wy_arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_arguments, wy_arguments_clear)

/* Runs the subcommand that `argv[1]` names. Subcommands have full names, such as "trace info". */
bool wy_cli_dispatch(const wy_command *command, const wy_command *const *subcommands, size_t count, char **argv,
                     GError **error);

/* Rows of an option table. Text is read as G_OPTION_ARG_FILENAME, which leaves its bytes alone in any locale. */
#define WY_OPTION(name, letter, kind, value, help, placeholder) \
    ((GOptionEntry){name, letter, 0, G_OPTION_ARG_##kind, value, help, placeholder})
/* These fill in the wy_arguments `into`. The second --out is for a command that otherwise only prints. */
#define WY_OUT_OPTION(into) \
    WY_OPTION("out", 'o', FILENAME, &(into).out, "Write to this folder, in place of a new one", "DIR")
#define WY_ALSO_OUT_OPTION(into) \
    WY_OPTION("out", 'o', FILENAME, &(into).out, "Also write the result, with a report, to this folder", "DIR")
#define WY_FORCE_OPTION(into) WY_OPTION("force", 'f', NONE, &(into).force, "Replace an earlier result there", NULL)
#define WY_SET_OPTION(into) \
    WY_OPTION("set", 's', FILENAME_ARRAY, &(into).assignments, \
              "Set a key of the scenario; VALUE is YAML, and null removes the key", "KEY=VALUE")
#define WY_THREADS_OPTION(into) \
    WY_OPTION("threads", 't', FILENAME, &(into).threads, "Use so many threads; by default, every core at hand", "N")
#define WY_VARY_OPTION(texts) \
    WY_OPTION("vary", 'v', FILENAME_ARRAY, texts, "Give a key each of the values A,B,C or FROM:TO:STEP", "KEY=VALUES")
#define WY_SEEDS_OPTION(into) \
    WY_OPTION("seeds", 'n', FILENAME, &(into).seeds, "Run so many seeds, from the scenario's own; by default, 1", "N")

/* The first line of the details of a command that takes a scenario. */
#define WY_SCENARIO_HELP "SCENARIO is a YAML file or the name of a built-in; the default is " WY_DEFAULT_SCENARIO ".\n"

/* The value of an option that counts from 1 to `most`: 1 if `text` is NULL, and 0 on failure. */
size_t wy_cli_count(const char *option, const char *text, size_t most, GError **error);
/* The value of --threads, which may be NULL; 0 on failure. */
int wy_cli_threads(const char *text, GError **error);

/* Adds `option` with each of `values`, which may be NULL, to a command line for a shell. */
void wy_cli_append_options(GString *words, const char *option, char *const *values);
/* The same words on their own, each after a space. The caller frees them. */
char *wy_cli_words(const char *option, char *const *values);

/* Splits the KEY=VALUE of a --set into two strings, which the caller frees. A failure's message shows `example`. */
GStrv wy_cli_assignment(const char *assignment, const char *example, GError **error);

/* The line that a shell would take for the command's `argv`. The caller frees it. */
char *wy_cli_command_line(char *const *argv);
/* Sets `provenance.name`, and `provenance.command` from the command's `argv`. */
void wy_cli_set_provenance(wy_result *result, const char *name, char *const *argv);

/* Loads SCENARIO, or the default if it is NULL, and applies each --set in order. */
wy_scenario *wy_cli_scenario(const char *name_or_path, char *const *assignments, GError **error);

/* Opens the folder of --out, for a command that writes files only with it. Leaves `*folder` NULL without --out. */
bool wy_cli_open_out(const wy_arguments *arguments, wy_folder **folder, GError **error);

/* One of the functions of output/terminal/terminal.h. */
typedef char *wy_view(const wy_result *result, bool styled);

/* Prints the warnings with their ranks, and then the result: as JSON, or else through `view`. */
void wy_cli_show(const wy_result *result, bool as_json, wy_view *view);
/* Says where the files of a result went, and names `more` after the usual three. Beside JSON it says so only if the
 * user did not choose the folder. */
void wy_cli_list_files(const wy_arguments *arguments, const wy_folder *folder, const char *more);
/* Ends a command: writes the result to `folder` unless that is NULL, shows it, and lists the files. */
bool wy_cli_finish(const wy_result *result, wy_folder *folder, const wy_arguments *arguments, wy_view *view,
                   GError **error);

/* Prints "wattyear: KIND: TEXT" to standard error, without the control characters that users' text may hold. */
void wy_cli_diagnostic(const char *kind, const char *text);

/* Prints a line for the user: to standard output, or if that holds JSON, to standard error. */
void wy_cli_say(bool as_json, const char *format, ...) G_GNUC_PRINTF(2, 3);
