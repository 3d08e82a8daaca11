#include "scheduler/running/roster.h"
#include "tests/support/check.h"

#include "core/random.h"

/* Enough for several groups in every tier. */
enum { JOBS = 200000 };

static void compare_with_an_array(const wy_roster *roster, const int64_t *gpus, uint32_t count)
{
    int64_t position = 0;
    for (uint32_t run = 0; run < count; position += gpus[run++])
        if (gpus[run] && run % 7 == 0) {
            assert_int_equal(wy_roster_at(roster, position), run);
            assert_int_equal(wy_roster_at(roster, position + gpus[run] - 1), run);
        }
    assert_int_equal(roster->gpus, position);
}

TEST(the_job_at_a_gpu_equals_an_arrays_while_jobs_come_and_go)
{
    g_autoptr(gsl_rng) stream = wy_random_new(1, "roster");
    g_autofree int64_t *gpus = g_new0(int64_t, JOBS);
    g_autofree uint32_t *indices = g_new0(uint32_t, JOBS);
    wy_roster roster = {0};
    for (uint32_t run = 0; run < JOBS; run++) {
        gpus[run] = 1 + (int64_t)gsl_rng_uniform_int(stream, 64);
        assert_true(wy_roster_add(&roster, run, gpus[run], indices));
        size_t leaves = gsl_rng_uniform_int(stream, run + 1);
        if (gpus[leaves])
            wy_roster_remove(&roster, indices[leaves], gpus[leaves]);
        gpus[leaves] = 0;
        if (run < 100 || run % 40000 == 39999)
            compare_with_an_array(&roster, gpus, run + 1);
    }
    wy_roster_clear(&roster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_job_at_a_gpu_equals_an_arrays_while_jobs_come_and_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
