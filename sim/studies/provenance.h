/* What the result of a study says of where it came from, as the result of a run does. */
#pragma once

#include "core/result_parts.h"

/* Sets `provenance.name`, and `provenance.command`: the command line that gives the result again. If the result
 * has its scenario by now, and that has a title, sets `provenance.title` too. */
void wy_set_provenance(wy_result *result, const char *name, const char *command);

/* Declares a copy of the term as PREFIX.NAME. */
void wy_declare_in(const char *prefix, wy_term term, wy_result *result);
