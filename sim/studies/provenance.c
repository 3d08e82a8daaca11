#include "sim/studies/provenance.h"

#include "sim/run/run.h"

void wy_set_provenance(wy_result *result, const char *name, const char *command)
{
    wy_result_declare(result, wy_site_terms);
    wy_result_set_text(result, name, "provenance.name");
    wy_result_set_text(result, command, "provenance.command");
    const wy_yaml *title = wy_yaml_get(result->scenario, "title");
    if (title && title->text)
        wy_result_set_text(result, title->text, "provenance.title");
}

void wy_declare_in(const char *prefix, wy_term term, wy_result *result)
{
    g_autofree char *name = g_strjoin(".", prefix, term.name, NULL);
    term.name = name;
    wy_result_declare_copy(result, &term);
}
