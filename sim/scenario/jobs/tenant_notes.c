#include "sim/scenario/jobs/tenant_notes.h"

#include "core/result_parts.h"

static char *renamed(const char *text, const char *path)
{
    g_autoptr(GRegex) keys = g_regex_new(
        "(?<![\\w/.-])jobs(?=\\.(log|list|mix|pools?|week|season|per_day|utilization)\\b)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(keys, text, -1, 0, path, 0, NULL);
}

void wy_tenant_error(GError **error, const char *path)
{
    if (!error || !*error)
        return;
    g_autofree char *message = (*error)->message;
    (*error)->message = renamed(message, path);
}

void wy_tenant_notes(wy_result *notes, const wy_result *own, const char *name, const char *path)
{
    for (guint i = 0; i < own->figures->len; i++) {
        wy_figure figure = *(const wy_figure *)own->figures->pdata[i];
        const wy_figure *earlier = wy_result_figure(notes, figure.term.name);
        if (g_str_has_prefix(figure.term.name, "jobs.log.")) {
            g_autofree char *own_name = g_strconcat("jobs.by_tenant.", name, figure.term.name + strlen("jobs"), NULL);
            wy_figure of_tenant = figure;
            of_tenant.term.name = own_name;
            wy_result_copy_figure(notes, &of_tenant);
        }
        bool adds_up = g_str_has_prefix(figure.term.name, "jobs.skipped");
        figure.number += adds_up && earlier ? earlier->number : 0;
        if (adds_up || !earlier)
            wy_result_copy_figure(notes, &figure);
    }
    for (guint i = 0; i < own->given_warnings->len; i++) {
        const wy_warning *warning = &g_array_index(own->given_warnings, wy_warning, i);
        g_autofree char *text = renamed(warning->text, path);
        wy_result_add_warning(notes, warning->rank, text);
    }
    for (guint i = 0; i < own->sources->len; i++) {
        wy_source source = g_array_index(own->sources, wy_source, i);
        g_autofree char *role = renamed(source.name, path);
        source.name = role;
        wy_result_add_source(notes, source);
    }
}
