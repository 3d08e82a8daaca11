#include "output/json.h"

#include "tests/output/sample.h"

TEST(the_summary_has_the_documented_layout)
{
    g_autoptr(wy_result) result = sample_result(3);
    g_autofree char *text = wy_json_text(result);
    json_auto_t *actual = json_loads(text, 0, NULL);
    json_auto_t *expected =
        json_loads("{\"it\": {\"mean_kw\": 5912.0, \"capacity_factor\": 0.591, \"boundary\": \"gpu+cpu\"},"
                   " \"jobs\": {\"submitted\": 3700000}, \"by_pool\": {\"h100\": {\"peak_kw\": 0.30000000000000004}},"
                   " \"tables\": {\"months\": [{\"name\": \"März\", \"energy_mwh\": 4400.5},"
                   "                           {\"name\": \"\", \"energy_mwh\": null}], \"nothing\": []},"
                   " \"absent\": {\"cost.total\": \"no tariff\"}, \"warnings\": [\"Zürich says \\\"0.10000\\\" \\\\\"],"
                   " \"provenance\": {\"version\": \"" WY_VERSION "\", \"format\": 1,"
                   "   \"warning_ranks\": [\"changes the answer\"],"
                   "   \"scenario\": {\"jobs\": {\"utilization\": 0.8}, \"name\": \"007\"},"
                   "   \"inputs\": [{\"name\": \"scenario\", \"source\": \"site.yaml\", \"sha256\": \"abc123\","
                   "                 \"origin\": \"user\"}]}}",
                   0, NULL);
    assert_true(json_equal(actual, expected));
}

TEST(numbers_have_their_fewest_digits)
{
    g_autofree char *text = wy_json_dump(json_pack("[ffffffi]", 0.8, 0.1 + 0.2, -2.0, 1e-7, 1e300, -0.0, 7), 0);
    assert_string_equal(text, "[0.8, 0.30000000000000004, -2.0, 1e-07, 1e+300, -0.0, 7]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_has_the_documented_layout),
        cmocka_unit_test(numbers_have_their_fewest_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
