/* Finding where a function is zero. GSL ends the process when it is misused, so every search goes through here. */
#pragma once

#include <stdbool.h>

typedef struct {
    double (*function)(double x, void *data);
    void *data;
    double low, high; /* the bracket, which the search narrows */
    double root;      /* receives the best estimate */
} wy_root_search;

/* Narrows the bracket by Brent's method, until it is within `absolute` + `relative` x its smaller end. Returns false if
 * the function has one sign at both ends, or if an end or a value is not finite. */
bool wy_root_find(wy_root_search *search, double absolute, double relative);
