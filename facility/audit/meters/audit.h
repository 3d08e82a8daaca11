/* Real meters, checked against each other and against a run. docs/how-to/meters-check.md gives the rules. */
#pragma once

#include "core/keys/keys.h"
#include "core/result.h"

/* The keys of a meter tree, as `meters plan` starts one. */
extern const wy_section wy_meter_tree_section;

extern const wy_term wy_audit_terms[];

/* Reads the files that `tree` names, each once, and writes defaults into it. `run` may be NULL. Meters that disagree
 * are no failure: `check.result` then says "failed", and the table `faults` says why. */
wy_result *wy_audit_meters(wy_yaml *tree, const wy_result *run, GError **error);
