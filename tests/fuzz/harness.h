/* The harnesses. Each gives a case to some parsers, and goes on into the code that uses what they read. */
#pragma once

#include "sim/scenario/scenario.h"
#include "tests/fuzz/case.h"

typedef struct {
    const char *name; /* also of its folder under cases/ */
    bool (*run)(const fuzz_case *input, GError **error);
} fuzz_harness;

/* Ended by an empty row. */
extern const fuzz_harness fuzz_harnesses[];

/* Returns why the case was refused, for the caller to free, or NULL if it was not. A fault ends the program. */
GError *fuzz_run(const fuzz_harness *harness, const char *bytes, size_t size, bool is_thorough);

bool fuzz_table(const fuzz_case *input, GError **error);
bool fuzz_sheets(const fuzz_case *input, GError **error);
bool fuzz_site(const fuzz_case *input, GError **error);
bool fuzz_sweep(const fuzz_case *input, GError **error);
bool fuzz_traces(const fuzz_case *input, GError **error);
bool fuzz_meters(const fuzz_case *input, GError **error);
bool fuzz_workbook(const fuzz_case *input, GError **error);

/* The case's site.yaml, or else a small fleet that idles for two hours. */
wy_scenario *fuzz_scenario(const fuzz_case *input, GError **error);

/* Writes the result as JSON, for the terminal with `render`, and if the case is thorough as a report. */
void fuzz_show(const fuzz_case *input, const wy_result *result, char *(*render)(const wy_result *result, bool styled));
