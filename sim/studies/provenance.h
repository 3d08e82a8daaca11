/* What the result of a study says of where it came from, as the result of a run does. */
#pragma once

#include "core/result_parts.h"

/* Sets `provenance.name`, and `provenance.command`: the command line that gives the result again. */
void wy_set_provenance(wy_result *result, const char *name, const char *command);
