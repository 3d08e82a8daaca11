/* Harnesses that run a command. A word is one of its options, without the dashes. */
#include "cli/cli.h"
#include "facility/audit/workbook/workbook.h"
#include "readers/table/table.h"
#include "sim/scenario/period.h"
#include "tests/fuzz/harness.h"
#include "workloads/traces/library/archive.h"

#define ZIP_FILE "dataset.zip"

extern const wy_command *const first_command[] __asm__("__start_wy_commands");
extern const wy_command *const end_of_commands[] __asm__("__stop_wy_commands");

/* Only the `options` are passed on, so that the fuzzer can neither choose where to write nor ask for --help. */
static bool run_command(const fuzz_case *input, const char *const *start, const char *const *operands,
                        const char *const *options, GError **error)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *word = start; *word; word++)
        g_ptr_array_add(argv, g_strdup(*word));
    for (; *operands; operands++)
        g_ptr_array_add(argv, g_strdup(*operands));
    for (char **word = input->words; *word; word++)
        for (const char *const *option = options; *option; option++)
            if (fuzz_value(*word, *option))
                g_ptr_array_add(argv, g_strconcat("--", *word, NULL));
    g_ptr_array_add(argv, NULL);
    for (const wy_command *const *command = first_command; command < end_of_commands; command++)
        if (g_str_equal((*command)->name, *start))
            return (*command)->run((char **)argv->pdata, error);
    g_assert_not_reached();
}

/* The operand, and for a thorough case a folder to store the result in. */
#define STORING(input, ...) WY_NAMES(__VA_ARGS__, (input)->is_thorough ? "--out=_stored" : NULL)

static bool take_trace(G_GNUC_UNUSED void *data, const wy_trace *trace, json_t *notes, G_GNUC_UNUSED GError **error)
{
    g_assert_true(trace->length > 0 && notes);
    return true;
}

/* Files in folders are packed as the published archive. */
bool fuzz_traces(const fuzz_case *input, GError **error)
{
    if (!input->files[0] || !strchr(input->files[0], '/'))
        return run_command(input, WY_NAMES("trace", "info"), (const char *const *)input->files,
                           WY_NAMES("nodes", "gpus", "time", "interval", "power", "gpu-power", "device", "unit",
                                    "time-unit", "max-gap", "boundary", "gpu-tdp-w", "loop", "timezone", "date-order",
                                    "where", "sheet"),
                           error);
    fuzz_pack(ZIP_FILE, input->files);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    return wy_archive_read(&(wy_archive_import){ZIP_FILE, .take = take_trace, .warnings = warnings}, error);
}

/* meters.yaml is checked, or site.yaml is fitted to load.csv, or else that is billed under tariff.yaml. */
bool fuzz_meters(const fuzz_case *input, GError **error)
{
    if (fuzz_has_file(input, "meters.yaml"))
        return run_command(input, WY_NAMES("meters", "check"), STORING(input, "meters.yaml"),
                           WY_NAMES("set", "tolerance"), error);
    if (fuzz_has_file(input, "site.yaml"))
        return run_command(
            input, WY_NAMES("calibrate", "--meter=load.csv", "--set=period={end: 2018-01-02}", "--force"),
            WY_NAMES("site.yaml", "--out=_stored"), WY_NAMES("fit-until", "step", "meter-at", "stamps"), error);
    return run_command(
        input, WY_NAMES("bill", "--tariff=tariff.yaml", "--lines", fuzz_word(input, "register") ? "--register" : NULL),
        STORING(input, "load.csv"),
        WY_NAMES("timezone", "start", "step", "column", "unit", "time", "load-timezone", "date-order", "stamps", "fill",
                 "where", "rollover", "multiplier"),
        error);
}

/* Without files, the first word is a question for `estimate`. */
bool fuzz_workbook(const fuzz_case *input, GError **error)
{
    if (!input->files[0])
        return run_command(input, WY_NAMES("estimate"),
                           WY_NAMES(input->words[0] && g_ascii_isalpha(*input->words[0]) ? input->words[0] : NULL),
                           WY_NAMES("duty-factor", "peak-factor", "capacity-factor", "gpu-hours", "gpu-tdp-w",
                                    "rated-kw", "hours", "pue", "price-per-mwh", "price-per-gpu-hour", "hardware"),
                           error);
    if (input->is_thorough)
        return run_command(input, WY_NAMES("workbook"), STORING(input, "."),
                           WY_NAMES("pue-step", "load-step", "hours-step", "date-order"), error);
    g_autoptr(wy_workbook) book = wy_workbook_read(".", WY_DATES_UNSTATED, error);
    if (!book)
        return false;
    g_autoptr(wy_result) result = wy_result_new();
    wy_report_period(wy_workbook_period(book), result);
    return wy_workbook_report(book, (wy_workbook_steps){.pue = 0.05, .load = 0.1, .hours = 1}, result, error);
}
