/* What the commands share. Results go to standard output; progress, warnings and errors to standard error. */
#pragma once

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
} wy_arguments;

/* Reads `options` (NULL for none), --json and --help, which prints and exits. Text options should be
 * G_OPTION_ARG_FILENAME, as that leaves their bytes alone in any locale. */
bool wy_cli_parse(const wy_command *command, char **argv, const GOptionEntry *options, size_t least_operands,
                  size_t most_operands, wy_arguments *arguments, GError **error);
void wy_arguments_clear(wy_arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_arguments, wy_arguments_clear)

/* Runs the one of a command's own commands, named as in "trace info", that `argv[1]` asks for. */
bool wy_cli_dispatch(const wy_command *command, const wy_command *const *subcommands, size_t count, char **argv,
                     GError **error);

/* Rows of an option table that several commands have. */
#define WY_SET_OPTION(strings) \
    { \
        "set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, strings, \
            "Set a key of the scenario; VALUE is YAML, and null removes the key", "KEY=VALUE" \
    }
#define WY_OUT_OPTION(path) \
    { \
        "out", 'o', 0, G_OPTION_ARG_FILENAME, path, "Write to this folder, in place of a new one", "DIR" \
    }
/* For a command that otherwise only prints. */
#define WY_ALSO_OUT_OPTION(path) \
    { \
        "out", 'o', 0, G_OPTION_ARG_FILENAME, path, "Also write the result, with a report, to this folder", "DIR" \
    }
#define WY_DATE_ORDER_OPTION(text) \
    { \
        "date-order", 0, 0, G_OPTION_ARG_FILENAME, text, "Read 01/02/2024 as day-first or month-first", "ORDER" \
    }
#define WY_FORCE_OPTION(flag) \
    { \
        "force", 'f', 0, G_OPTION_ARG_NONE, flag, "Replace an earlier result there", NULL \
    }
#define WY_THREADS_OPTION(text) \
    { \
        "threads", 't', 0, G_OPTION_ARG_FILENAME, text, "Use so many threads; by default, every core at hand", "N" \
    }
#define WY_SEEDS_OPTION(text) \
    { \
        "seeds", 'n', 0, G_OPTION_ARG_FILENAME, text, "Run so many seeds, from the scenario's own; by default, 1", "N" \
    }

/* The first line of the details of a command that takes a scenario. */
#define WY_SCENARIO_HELP "SCENARIO is a YAML file or the name of a built-in; the default is " WY_DEFAULT_SCENARIO ".\n"

/* The value of an option that counts from 1 to `most`: 1 if `text` is NULL, and 0 on failure. */
size_t wy_cli_count(const char *option, const char *text, size_t most, GError **error);
/* The value of --threads, which may be NULL; 0 on failure. */
int wy_cli_threads(const char *text, GError **error);

/* Adds `option` with each of `values`, which may be NULL, to a command line for a shell. */
void wy_cli_append_options(GString *words, const char *option, char *const *values);

/* The key and the value of a --set, which the caller frees. A failure shows the `example`. */
GStrv wy_cli_assignment(const char *assignment, const char *example, GError **error);

/* Sets `provenance.name`, and `provenance.command` from the command's `argv`. */
void wy_cli_note_command(wy_result *result, const char *name, char *const *argv);

/* Loads SCENARIO, or the default if it is NULL, and applies each --set in order. */
wy_scenario *wy_cli_scenario(const char *name_or_path, char *const *assignments, GError **error);

/* Prints the warnings, and then the result as JSON or as `render` has it. */
void wy_cli_show(const wy_result *result, bool as_json, char *(*render)(const wy_result *result, bool styled));

/* Prints "wattyear: KIND: TEXT" to standard error, without the control characters that users' text may hold. */
void wy_cli_complain(const char *kind, const char *text);

/* Tells where files went: after the table, or on standard error beside JSON. */
void wy_cli_tell(bool as_json, const char *format, ...) G_GNUC_PRINTF(2, 3);
