/* Calls every function of the header of 0.1. Ten nodes idle at 400 W for a day. */
#define _XOPEN_SOURCE 700 // NOLINT(clang-diagnostic-reserved-macro-identifier)
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wattyear.h>

#define EXPECT(fact) expect(fact, #fact)

static void expect(bool holds, const char *fact)
{
    if (holds)
        return;
    (void)fprintf(stderr, "no longer true: %s\n", fact);
    exit(1);
}

static bool answer(double done, void *goes_on)
{
    EXPECT(done >= 0 && done <= 1);
    return *(bool *)goes_on;
}

static void expect_error(wattyear_error **error, wattyear_status status, const char *words)
{
    EXPECT(wattyear_error_status(*error) == status);
    EXPECT(strstr(wattyear_error_message(*error), words));
    wattyear_error_free(*error);
    *error = NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void write_twice(const wattyear_result *result)
{
    char folder[] = "released-XXXXXX";
    wattyear_error *error = NULL;
    EXPECT(mkdtemp(folder));
    EXPECT(wattyear_result_write(result, folder, false, &error));
    EXPECT(!wattyear_result_write(result, folder, false, &error));
    expect_error(&error, WATTYEAR_BAD_INPUT, folder);
    EXPECT(wattyear_result_write(result, folder, true, NULL));
    EXPECT(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

int main(void)
{
    wattyear_error *error = NULL;
    EXPECT(strchr(wattyear_version(), '.'));
    EXPECT(!wattyear_scenario_load("no-such.yaml", &error));
    expect_error(&error, WATTYEAR_BAD_INPUT, "no-such.yaml");

    wattyear_scenario *scenario = wattyear_scenario_load("colocation", &error);
    EXPECT(wattyear_scenario_set(scenario, "period.end", "2018-01-02", &error));
    EXPECT(wattyear_scenario_set(scenario, "jobs", "null", &error));
    EXPECT(wattyear_scenario_set(scenario, "fleet.h100.nodes", "10", &error));
    EXPECT(wattyear_scenario_set(scenario, "fleet.h100.idle_w", "400", &error));
    EXPECT(!wattyear_run(scenario, 1, answer, &(bool){false}, &error));
    expect_error(&error, WATTYEAR_CANCELLED, "");

    wattyear_result *result = wattyear_run(scenario, 0, answer, &(bool){true}, &error);
    EXPECT(fabs(wattyear_result_figure(result, "it.energy_mwh") - 10 * 400 * 24 / 1e6) < 1e-9);
    EXPECT(isnan(wattyear_result_figure(result, "no.such")));
    EXPECT(strcmp(wattyear_result_text(result, "period.start"), "2018-01-01T00:00:00Z") == 0);
    size_t count = 0;
    const double *kw = wattyear_result_series(result, "it_kw", &count);
    EXPECT(count == 1440 && fabs(kw[1439] - 4) < 1e-9);
    EXPECT(!wattyear_result_warning(result, 1000));
    write_twice(result);

    wattyear_result_free(result);
    wattyear_scenario_free(scenario);
    return 0;
}
