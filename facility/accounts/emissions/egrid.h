/* Tables of the US EPA's eGRID: a row for each subregion, with a column for each year or as in the EPA's own sheet. */
#pragma once

#include "readers/series/quantity.h"
#include "readers/table/bytes.h"

typedef struct {
    double value;        /* as written */
    const wy_unit *unit; /* NULL if the table does not state it */
    int year;
    char sha256[65];
} wy_egrid_factor;

/* Reads the subregion's factor for `year`. If `or_earlier`, the latest year up to that one serves. */
bool wy_egrid_read(wy_input input, const char *subregion, int year, bool or_earlier, wy_egrid_factor *factor,
                   GError **error);
