/* A site's bill, split among the parts of its IT load. */
#pragma once

#include "facility/accounts/tariff/bill.h"

extern const wy_term wy_share_terms[];

/* Some parts of an IT load, each with a mean for each minute. What they leave of it is one more part. */
typedef struct {
    const char *kind; /* "tenant" or "pool" */
    size_t count;
    const char *const *names;
    double *const *kw; /* an entry is NULL if that part is the whole load */
} wy_load_parts;

/* Sets `cost.by_KIND.*.total` and `cost.without_KIND`. Each part gets its share of each minute's draw at the meter, and
 * is billed alone for energy and demand. The site's whole bill is split in the proportions of those bills. */
bool wy_report_shares(const wy_bill *bill, const double *it_kw, wy_load_parts parts, wy_result *result, GError **error);
