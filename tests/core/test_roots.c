#include "core/roots.h"

#include <math.h>

#include "tests/support/check.h"

static double square_less_two(double x, void *data)
{
    (void)data;
    return x * x - 2;
}

static double with_a_hole(double x, void *data)
{
    (void)data;
    return x > 0 && x < 2 ? NAN : x - 1;
}

TEST(a_bracketed_root_is_found)
{
    wy_root_search search = {square_less_two, NULL, 0, 5};
    assert_true(wy_root_find(&search, 1e-12, 0));
    assert_near(search.root, sqrt(2), 1e-12);
}

TEST(what_would_make_gsl_abort_is_a_failure)
{
    const double brackets[][2] = {{2, 5}, {5, 0}, {0, INFINITY}, {NAN, 5}, {0, 1e200}};
    for (size_t i = 0; i < sizeof brackets / sizeof *brackets; i++)
        assert_false(wy_root_find(&(wy_root_search){square_less_two, NULL, brackets[i][0], brackets[i][1]}, 1e-9, 0));
    assert_false(wy_root_find(&(wy_root_search){with_a_hole, NULL, 0, 2}, 1e-9, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bracketed_root_is_found),
        cmocka_unit_test(what_would_make_gsl_abort_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
