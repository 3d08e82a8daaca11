#include "scheduler/releases.h"
#include "tests/support/check.h"

#include "core/random.h"

/* The naive version is an amount for each of so many ticks, `gap` apart, of which half are in the warm-up. */
enum { TICKS = 1500, FIRST = -TICKS / 2 };

/* Up to `count` only, so that later releases stay put off. */
static void compare_with_an_array(wy_releases *releases, const int64_t *amounts, wy_tick gap, int count)
{
    int64_t sum = 0;
    assert_int_equal(wy_releases_by(releases, FIRST * gap - 1), 0);
    for (int i = 0; i < count; i++) {
        if (amounts[i] && count % 2) {
            assert_int_equal(wy_releases_reach(releases, sum + 1), (FIRST + i) * gap);
            assert_int_equal(wy_releases_reach(releases, sum + amounts[i]), (FIRST + i) * gap);
        }
        sum += amounts[i];
        assert_int_equal(wy_releases_by(releases, (FIRST + i) * gap), sum);
    }
    if (count == TICKS)
        assert_int_equal(wy_releases_reach(releases, sum + 1), WY_NEVER);
}

static void fill_and_empty(void (*add)(wy_releases *, wy_tick, int64_t), wy_tick gap)
{
    g_autoptr(gsl_rng) stream = wy_random_new(1, "releases");
    g_autoptr(wy_releases) releases = wy_releases_new();
    int64_t amounts[TICKS] = {0};
    for (int phase = 0; phase < 6; phase++) {
        bool fills = phase % 2 == 0, is_in_order = phase == 2 || phase == 3 || phase == 5;
        for (int change = 0; change < TICKS; change++) {
            int i = is_in_order ? change : (int)gsl_rng_uniform_int(stream, TICKS);
            int64_t amount = INT64_C(1) << gsl_rng_uniform_int(stream, 40);
            if (!fills)
                amount = is_in_order ? -amounts[i] : -MIN(amount, amounts[i]);
            add(releases, (FIRST + i) * gap, amount);
            amounts[i] += amount;
            if (change % 100 == 99)
                compare_with_an_array(releases, amounts, gap,
                                      change == 999 ? TICKS : (int)gsl_rng_uniform_int(stream, TICKS));
        }
    }
    assert_int_equal(wy_releases_reach(releases, 1), WY_NEVER);
}

TEST(sums_and_first_ticks_equal_an_arrays_while_it_fills_and_empties)
{
    fill_and_empty(wy_releases_add, 1);
}

TEST(so_do_those_of_releases_that_are_put_off)
{
    fill_and_empty(wy_releases_put_off, 1);
    fill_and_empty(wy_releases_put_off, 237);
    fill_and_empty(wy_releases_put_off, 1000003);
}

static wy_tick first_span_in_array(const int64_t *amounts, wy_tick from, wy_tick length, wy_tick until, int64_t amount)
{
    wy_tick start = from;
    int64_t sum = 0;
    for (wy_tick tick = 0; tick < MIN(MIN(start + length, until), TICKS); tick++) {
        sum += amounts[tick];
        start = sum < amount ? MAX(start, tick + 1) : start;
    }
    return start == TICKS ? until : start;
}

TEST(the_first_span_equals_an_arrays_among_reservations)
{
    g_autoptr(gsl_rng) stream = wy_random_new(1, "spans");
    g_autoptr(wy_releases) releases = wy_releases_new();
    int64_t amounts[TICKS] = {0};
    for (int change = 0; change < 3000; change++) {
        wy_tick from = (wy_tick)gsl_rng_uniform_int(stream, TICKS - 100),
                to = from + 1 + (wy_tick)gsl_rng_uniform_int(stream, 99);
        int64_t amount = (int64_t)gsl_rng_uniform_int(stream, 9) - 4;
        wy_releases_add(releases, from, -amount);
        wy_releases_add(releases, to, amount);
        amounts[from] -= amount;
        amounts[to] += amount;
        wy_tick length = 1 + (wy_tick)gsl_rng_uniform_int(stream, 200),
                until = change % 2 ? WY_NEVER : from + (wy_tick)gsl_rng_uniform_int(stream, (size_t)(TICKS - from));
        assert_int_equal(wy_releases_first_span(releases, from, length, until, 3 * amount),
                         first_span_in_array(amounts, from, length, until, 3 * amount));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_first_ticks_equal_an_arrays_while_it_fills_and_empties),
        cmocka_unit_test(so_do_those_of_releases_that_are_put_off),
        cmocka_unit_test(the_first_span_equals_an_arrays_among_reservations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
