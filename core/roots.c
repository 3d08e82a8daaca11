#include "core/roots.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>

enum { MOST_ITERATIONS = 300 };

typedef struct {
    const wy_root_search *search;
    double start[2], at_start[2]; /* the ends, and the function there */
    bool has_failed;
} guard;

/* GSL never sees a value that is not finite: a zero in its place ends the search. */
static double guarded(double x, void *data)
{
    guard *self = data;
    if (x == self->start[0] || x == self->start[1])
        return self->at_start[x == self->start[1]];
    double value = self->search->function(x, self->search->data);
    self->has_failed |= !isfinite(value);
    return isfinite(value) ? value : 0;
}

bool wy_root_find(wy_root_search *search, double absolute, double relative)
{
    if (!isfinite(search->high - search->low) || search->low > search->high)
        return false;
    double at_low = search->function(search->low, search->data), at_high = search->function(search->high, search->data);
    if (!isfinite(at_low) || !isfinite(at_high) || (at_low < 0 && at_high < 0) || (at_low > 0 && at_high > 0))
        return false;
    guard checked = {search, {search->low, search->high}, {at_low, at_high}};
    gsl_function function = {guarded, &checked};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    gsl_root_fsolver_set(solver, &function, search->low, search->high);
    for (int i = 0; i < MOST_ITERATIONS && !checked.has_failed &&
                    gsl_root_test_interval(search->low, search->high, absolute, relative) == GSL_CONTINUE;
         i++) {
        gsl_root_fsolver_iterate(solver);
        search->low = gsl_root_fsolver_x_lower(solver);
        search->high = gsl_root_fsolver_x_upper(solver);
    }
    search->root = gsl_root_fsolver_root(solver);
    gsl_root_fsolver_free(solver);
    return !checked.has_failed;
}
