#include "scheduler/events.h"
#include "tests/support/check.h"

#include "core/random.h"

enum { MOST_PENDING = 300, ROUNDS = 6000 };

/* Every order of magnitude below 2^bits is as likely, so that the open page, the later ones and the heap are all used.
 */
static wy_tick random_span(const gsl_rng *stream, unsigned long bits)
{
    return (wy_tick)(gsl_rng_uniform(stream) * (double)(INT64_C(1) << gsl_rng_uniform_int(stream, bits + 1)));
}

/* The naive queue has the end of each event at its number, and WY_NEVER in free places. */
static void compare_with_a_list(wy_tick origin, unsigned long bits)
{
    g_autoptr(gsl_rng) stream = wy_random_new((int64_t)bits, "events");
    g_autoptr(wy_events) events = wy_events_new(origin);
    wy_tick ends[MOST_PENDING], now = origin;
    for (int i = 0; i < MOST_PENDING; i++)
        ends[i] = WY_NEVER;

    for (int round = 0; round < ROUNDS; round++) {
        for (unsigned long pushes = gsl_rng_uniform_int(stream, 4); pushes > 0; pushes--) {
            int number = (int)gsl_rng_uniform_int(stream, MOST_PENDING);
            if (ends[number] != WY_NEVER)
                continue;
            ends[number] = now + random_span(stream, bits);
            wy_events_add(events, ends[number])->allocation = (wy_allocation){.gpus = number, .until = ends[number]};
        }
        wy_tick until = now + random_span(stream, bits), first = until;
        for (int i = 0; i < MOST_PENDING; i++)
            first = MIN(first, ends[i]);
        now = wy_events_advance(events, until);
        assert_int_equal(now, first);

        for (const wy_event *event; (event = wy_events_pop(events, now));) {
            const wy_allocation *allocation = &event->allocation;
            assert_int_equal(allocation->until, now);
            assert_int_equal(ends[allocation->gpus], now);
            ends[allocation->gpus] = WY_NEVER;
        }
        for (int i = 0; i < MOST_PENDING; i++)
            assert_true(ends[i] > now);
    }
}

TEST(events_come_out_once_each_at_their_tick_from_seconds_to_centuries_ahead)
{
    compare_with_a_list(0, 3);
    compare_with_a_list(-4097, 14);
    compare_with_a_list(5, 22);
    compare_with_a_list(-366 * WY_DAY, 26);
    compare_with_a_list(-1, 35);
}

TEST(the_longest_job_may_start_at_the_end_of_the_longest_period)
{
    g_autoptr(wy_events) events = wy_events_new(-366 * WY_DAY);
    assert_int_equal(wy_events_advance(events, WY_LONGEST), WY_LONGEST);
    assert_null(wy_events_pop(events, WY_LONGEST));
    wy_events_add(events, 2 * WY_LONGEST)->allocation.gpus = 7;
    assert_int_equal(wy_events_advance(events, 3 * WY_LONGEST), 2 * WY_LONGEST);
    assert_int_equal(wy_events_pop(events, 2 * WY_LONGEST)->allocation.gpus, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_out_once_each_at_their_tick_from_seconds_to_centuries_ahead),
        cmocka_unit_test(the_longest_job_may_start_at_the_end_of_the_longest_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
