#include "sim/studies/provenance.h"

#include "sim/run/run.h"

void wy_set_provenance(wy_result *result, const char *name, const char *command)
{
    wy_result_declare(result, wy_site_terms);
    wy_result_set_text(result, name, "provenance.name");
    wy_result_set_text(result, command, "provenance.command");
}
