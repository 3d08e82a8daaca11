/* What figures rest on, which a sweep and a search say as a run does. */
#pragma once

#include "core/result.h"
#include "output/terminal/screen.h"

/* The figures that give the boundary, and tell what is modeled or hypothetical. The list ends with NULL. */
extern const char *const wy_basis_figures[];

/* Adds a row for each of them that `result` has. */
void wy_show_basis(wy_screen *screen, const wy_result *result);
