#include "tests/support/check.h"

#include <math.h>
#include <string.h>

#include "facility/accounts/tariff/bill.h"
#include "facility/accounts/tariff/urdb.h"
#include "readers/table/lines.h"

/* A refusal happens on reading, so a short load proves as much as a year: a summer week that spans two months. */
TEST(every_tariff_of_the_corpus_bills_or_is_refused_by_name)
{
    const char *path = reference_file("tariffs/urdb-corpus-10623.jsonl.gz");
    double kw[7 * 24];
    for (size_t hour = 0; hour < G_N_ELEMENTS(kw); hour++)
        kw[hour] = 500 + 10 * (double)(hour % 24);
    wy_billed_load draw = {{wy_days_since_epoch(2018, 6, 28) * WY_DAY, WY_WEEK}, WY_HOUR, kw, .energy_gain = 1};

    g_autoptr(wy_lines) lines = wy_lines_open(&(wy_input){path}, NULL);
    int billed = 0, warned = 0, refused = 0;
    for (const char *line; (line = wy_lines_next(lines, NULL));) {
        GError *error = NULL;
        g_autoptr(wy_tariff) tariff = wy_urdb_parse(line, "corpus", &error);
        if (!tariff) {
            assert_refused(&error, "structure, period");
            refused++;
            continue;
        }
        g_autoptr(wy_bill) bill = wy_bill_new(tariff, &draw);
        double kwh = 0;
        for (guint i = 0; i < bill->lines->len; i++) {
            const wy_bill_line *item = &g_array_index(bill->lines, wy_bill_line, i);
            kwh += g_str_has_prefix(item->name, "Energy") ? item->quantity : 0;
        }
        assert_near(kwh, 615 * 7 * 24, 1e-6);
        assert_true(isfinite(bill->total));
        billed++;
        warned += tariff->omitted->len || tariff->notes->len;
    }
    print_message("%d tariffs bill, %d of them with a warning, and %d are refused\n", billed, warned, refused);
    assert_int_equal(billed + refused, 10623);
    assert_true(billed >= 0.98 * 10623);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_tariff_of_the_corpus_bills_or_is_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
