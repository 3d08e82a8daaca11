#include "tests/fuzz/harness.h"

#include "output/json.h"
#include "output/report/report.h"

/* Harnesses that share a function differ in their cases, which lead the fuzzer to different parsers. */
const fuzz_harness fuzz_harnesses[] = {
    {"table", fuzz_table},   {"sheets", fuzz_sheets}, {"scenario", fuzz_site},     {"sweep", fuzz_sweep},
    {"traces", fuzz_traces}, {"jobs", fuzz_site},     {"requests", fuzz_site},     {"weather", fuzz_site},
    {"tariffs", fuzz_site},  {"meters", fuzz_meters}, {"workbook", fuzz_workbook}, {0},
};

GError *fuzz_run(const fuzz_harness *harness, const char *bytes, size_t size, bool is_thorough)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING); /* as when an error is set twice */
    g_auto(fuzz_case) input = {.is_thorough = is_thorough};
    fuzz_case_open(&input, bytes, size);
    GError *error = NULL;
    bool is_done = harness->run(&input, &error);
    g_assert_true(is_done == !error);
    g_assert_true(!error || (error->domain == WY_ERROR && *error->message));
    return error;
}

void fuzz_show(const fuzz_case *input, const wy_result *result, char *(*render)(const wy_result *result, bool styled))
{
    g_autofree char *json = wy_json_text(result), *screen = render(result, false);
    g_autofree char *page = input->is_thorough ? wy_report_html(result) : g_strdup("");
    g_assert_true(g_utf8_validate(json, -1, NULL));
    g_assert_true(g_utf8_validate(screen, -1, NULL));
    g_assert_true(g_utf8_validate(page, -1, NULL));
}
