/* The result of a search: its figures, tables and warnings. */
#pragma once

#include "sim/studies/size/search.h"
#include "sim/studies/size/spec.h"

/* Reports a search that is over. `sample` is any of its runs. Returns the trial of the answer, or NULL. */
const wy_trial *wy_answer_report(const wy_size_spec *spec, const wy_search *search, const wy_result *sample,
                                 wy_result *result);
