/* What the result of a study says of where it came from, as the result of a run does. */
#pragma once

#include "core/result.h"

/* The names of the figures that give the IT boundary, and say what is modeled or hypothetical. NULL ends the list. */
extern const char *const wy_assumption_figures[];

/* Sets `provenance.name`, and `provenance.command`: the command line that gives the result again. */
void wy_set_provenance(wy_result *result, const char *name, const char *command);
