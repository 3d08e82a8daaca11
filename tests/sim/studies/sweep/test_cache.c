#include "core/cache.h"

#include <stdatomic.h>

#include "tests/support/check.h"

static atomic_int loads;

/* The input is a copy of the text, a byte for each letter. An empty text cannot be loaded. */
static void *load_text(const void *text, size_t *bytes, GError **error)
{
    loads++;
    *bytes = strlen(text);
    return *bytes ? g_strdup(text) : wy_fail(error, "empty");
}

static const char *borrow(wy_cache_refs *refs, const char *text)
{
    return wy_cache_get(refs, &(wy_loader){load_text, g_free}, text, NULL, "text %s", text);
}

/* Whether a site that comes and goes has to load `text`. */
static bool is_loaded_anew(wy_cache *cache, const char *text)
{
    g_autoptr(wy_cache_refs) refs = wy_cache_refs_new(cache);
    int before = loads;
    borrow(refs, text);
    return loads > before;
}

TEST(threads_that_want_one_input_load_it_once)
{
    g_autoptr(wy_cache) cache = wy_cache_new(100);
    int before = loads;
#pragma omp parallel for num_threads(8)
    for (int i = 0; i < 400; i++)
        is_loaded_anew(cache, i % 2 ? "odd" : "even");
    assert_int_equal(loads - before, 2);
}

TEST(the_longest_unused_input_makes_room)
{
    g_autoptr(wy_cache) cache = wy_cache_new(8);
    assert_true(is_loaded_anew(cache, "aaaa") && is_loaded_anew(cache, "bbbb"));
    assert_false(is_loaded_anew(cache, "aaaa"));
    assert_true(is_loaded_anew(cache, "cccc"));
    assert_false(is_loaded_anew(cache, "aaaa"));
    assert_true(is_loaded_anew(cache, "bbbb"));
}

TEST(an_input_that_is_held_stays_beyond_the_bound)
{
    g_autoptr(wy_cache) cache = wy_cache_new(1);
    g_autoptr(wy_cache_refs) refs = wy_cache_refs_new(cache);
    const char *held = borrow(refs, "held");
    assert_true(is_loaded_anew(cache, "other"));
    assert_string_equal(held, "held");
    assert_false(is_loaded_anew(cache, "held"));
}

TEST(a_failure_is_not_remembered)
{
    g_autoptr(wy_cache) cache = wy_cache_new(8);
    assert_true(is_loaded_anew(cache, "") && is_loaded_anew(cache, ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_want_one_input_load_it_once),
        cmocka_unit_test(the_longest_unused_input_makes_room),
        cmocka_unit_test(an_input_that_is_held_stays_beyond_the_bound),
        cmocka_unit_test(a_failure_is_not_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
