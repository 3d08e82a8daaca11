#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/progress.h"
#include "core/names.h"

/* The linker's names for the ends of the list that WY_COMMAND adds to. */
extern const wy_command *const first_command[] __asm__("__start_wy_commands");
extern const wy_command *const end_of_commands[] __asm__("__stop_wy_commands");

static int by_rank(const void *a, const void *b)
{
    return (*(const wy_command *const *)a)->rank - (*(const wy_command *const *)b)->rank;
}

static GPtrArray *list_commands(void)
{
    GPtrArray *commands = g_ptr_array_new();
    for (const wy_command *const *entry = first_command; entry < end_of_commands; entry++)
        g_ptr_array_add(commands, (wy_command *)*entry);
    g_ptr_array_sort(commands, by_rank);
    return commands;
}

static void print_usage(FILE *stream)
{
    (void)fputs("Usage:\n  wattyear COMMAND [OPTION...]\n\n"
                "Simulates the power and energy of a GPU data centre from 0.1 s power traces.\n\nCommands:\n",
                stream);
    g_autoptr(GPtrArray) commands = list_commands();
    for (guint i = 0; i < commands->len; i++) {
        const wy_command *command = commands->pdata[i];
        (void)fprintf(stream, "  %-13s%s\n", command->name, command->summary);
    }
    (void)fputs("\n`wattyear run` simulates a year of the built-in 10 MW facility.\n"
                "`wattyear COMMAND --help` lists a command's options, and `wattyear --version` the version.\n"
                "Exit status: 0 done, 2 bad input or usage, 1 any other failure.\n",
                stream);
}

static bool dispatch(char **argv, GError **error)
{
    char *with_help[] = {argv[1], (char *)"--help", NULL};
    if (g_str_equal(*argv, "help") && argv[1])
        argv = with_help;
    if (g_strv_contains((const char *[]){"-h", "--help", "help", NULL}, *argv)) {
        print_usage(stdout);
        return true;
    }
    if (g_str_equal(*argv, "--version")) {
        (void)puts("wattyear " WY_VERSION);
        return true;
    }
    g_autoptr(GPtrArray) commands = list_commands();
    g_autofree const char **names = g_new0(const char *, commands->len + 1);
    for (guint i = 0; i < commands->len; i++) {
        const wy_command *command = commands->pdata[i];
        names[i] = command->name;
        if (g_str_equal(*argv, command->name))
            return command->run(argv, error);
    }
    g_autofree char *hint = wy_name_hint(*argv, names);
    return wy_fail(error, "unknown command \"%s\"; %s", *argv, hint);
}

/* A file that took the number of a closed stream would get what is printed there. Writing to these fails. */
static void reopen_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
}

/* It runs at exit, because GLib exits by itself after --help. */
static void close_output(void)
{
    bool has_failed = ferror(stdout);
    if (fclose(stdout) == 0 && !has_failed)
        return;
    wy_cli_diagnostic("error", "cannot write to standard output, which is full or closed; send it elsewhere");
    _exit(1);
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, "");  /* numbers keep their decimal point everywhere */
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size fails as a full disk does */
    reopen_closed_streams();
    (void)atexit(close_output);
    if (argc < 2) {
        print_usage(stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    dispatch(argv + 1, &error);
    if (!error)
        return 0;
    wy_cli_diagnostic("error", error->message);
    if (wy_stop_signal())
        (void)raise(wy_stop_signal()); /* so that a shell's loop stops too */
    return g_error_matches(error, WY_ERROR, WY_BAD_INPUT) ? 2 : 1;
}
