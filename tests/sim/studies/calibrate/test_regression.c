#include "sim/studies/calibrate/regression.h"
#include "tests/support/check.h"

#include <math.h>

#include "core/random.h"

enum { ROWS = 200, COLUMNS = 4 };

typedef struct {
    double x[ROWS][COLUMNS], y[ROWS];
    size_t steps[ROWS];
} sample;

/* The next value of a series of unit variance, in which neighbours have the correlation `kept`. */
static double wander(const gsl_rng *stream, double before, double kept)
{
    return kept * before + gsl_ran_gaussian(stream, sqrt(1 - kept * kept));
}

/* Slow columns, a gap in the middle, and errors of which `kept` lasts into the next step. */
static wy_regression draw(const gsl_rng *stream, const double truth[COLUMNS], double kept, sample *data)
{
    double levels[COLUMNS] = {0}, noise = 0;
    for (size_t i = 0; i < ROWS; i++) {
        bool is_fresh = i % (ROWS / 2) == 0;
        data->steps[i] = i < ROWS / 2 ? i : i + 1000;
        data->y[i] = noise = wander(stream, noise, is_fresh ? 0 : kept);
        for (size_t j = 0; j < COLUMNS; j++) {
            levels[j] = wander(stream, levels[j], is_fresh ? 0 : 0.9);
            data->x[i][j] = j ? 5 + levels[j] : 1;
            data->y[i] += truth[j] * data->x[i][j];
        }
    }
    return (wy_regression){ROWS, COLUMNS, data->x[0], data->y, data->steps};
}

/* The conditions of Karush, Kuhn and Tucker, which only the best bounded solution meets. */
TEST(no_allowed_move_lowers_the_sum_of_squares)
{
    g_autoptr(gsl_rng) stream = wy_random_new(1, "bounds");
    int held = 0;
    for (int trial = 0; trial < 200; trial++) {
        double truth[COLUMNS], found[COLUMNS];
        for (size_t j = 0; j < COLUMNS; j++)
            truth[j] = gsl_ran_flat(stream, -2, 4);
        sample data;
        wy_regression problem = draw(stream, truth, 0.5, &data);
        wy_regression_solve(&problem, found);
        for (size_t j = 0; j < COLUMNS; j++) {
            double slope = 0;
            for (size_t i = 0; i < ROWS; i++) {
                slope += data.x[i][j] * data.y[i];
                for (size_t k = 0; k < COLUMNS; k++)
                    slope -= data.x[i][j] * data.x[i][k] * found[k];
            }
            assert_true(found[j] >= 0);
            assert_near(found[j] > 0 ? slope : fmax(slope, 0), 0, 1e-4);
            held += found[j] == 0;
        }
    }
    assert_true(held > 200);
}

TEST(the_intervals_hold_the_truth_in_about_95_of_100_seeds_however_long_the_errors_last)
{
    const double truth[COLUMNS] = {50, 10, 20, 30}, correlations[] = {0, 0.6, 0.9};
    enum { SEEDS = 100 };
    for (size_t c = 0; c < G_N_ELEMENTS(correlations); c++) {
        int held = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            g_autoptr(gsl_rng) stream = wy_random_new(seed, "intervals");
            sample data;
            wy_regression problem = draw(stream, truth, correlations[c], &data);
            double found[COLUMNS];
            wy_regression_solve(&problem, found);
            g_autoptr(wy_error_model) errors = wy_error_model_new(&problem);
            for (size_t j = 0; j < COLUMNS; j++) {
                double weights[COLUMNS] = {0};
                weights[j] = 1;
                held += fabs(found[j] - truth[j]) <= wy_error_model_margin(errors, weights);
            }
        }
        print_message("correlation %g: %d of %d\n", correlations[c], held, SEEDS * COLUMNS);
        assert_near((double)held / (SEEDS * COLUMNS), 0.95, 0.033); /* three standard deviations of 400 draws */
    }
}

TEST(of_two_columns_that_are_alike_only_the_sum_is_known)
{
    g_autoptr(gsl_rng) stream = wy_random_new(1, "twins");
    sample data;
    wy_regression problem = draw(stream, (double[]){50, 10, 20, 0}, 0, &data);
    for (size_t i = 0; i < ROWS; i++)
        data.x[i][3] = data.x[i][1];
    double found[COLUMNS];
    wy_regression_solve(&problem, found);
    g_autoptr(wy_error_model) errors = wy_error_model_new(&problem);
    assert_near(found[1] + found[3], 10, 0.3);
    assert_true(wy_error_model_margin(errors, (double[]){0, 1, 0, 1}) < 0.3);
    assert_true(isinf(wy_error_model_margin(errors, (double[]){0, 1, 0, 0})));
    size_t twins[COLUMNS], expected[COLUMNS] = {0, 3, 2, 1};
    wy_regression_twins(&problem, 0.05, twins);
    assert_memory_equal(twins, expected, sizeof twins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_allowed_move_lowers_the_sum_of_squares),
        cmocka_unit_test(the_intervals_hold_the_truth_in_about_95_of_100_seeds_however_long_the_errors_last),
        cmocka_unit_test(of_two_columns_that_are_alike_only_the_sum_is_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
