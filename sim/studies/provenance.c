#include "sim/studies/provenance.h"

#include "sim/run/run.h"

const char *const wy_assumption_figures[] = {"it.boundary", "traces.origin", "facility.origin", "weather.source", NULL};

void wy_set_provenance(wy_result *result, const char *name, const char *command)
{
    wy_result_declare(result, wy_site_terms);
    wy_result_set_text(result, name, "provenance.name");
    wy_result_set_text(result, command, "provenance.command");
}
