/* Options that take a number. */
#pragma once

#include "core/error.h"

typedef struct {
    const char *name; /* without its dashes */
    const char *help, *placeholder;
    double least, most;
    bool is_fraction; /* it may also be written in per cent */
} wy_number_option;

/* The row of an option table that gathers its `texts`. */
GOptionEntry wy_number_entry(const wy_number_option *option, GStrv *texts);
/* Leaves `value` alone if the option was not given, and refuses one that was given twice. */
bool wy_number_read(const wy_number_option *option, char *const *texts, double *value, GError **error);
