#include "facility/audit/meters/state.h"
#include "facility/plant/figures.h"

guint wy_audit_add_role(const wy_audit *audit, wy_meter_role role, GPtrArray *channels)
{
    for (size_t i = 0; i < audit->count; i++)
        if (audit->meters[i].role == role)
            g_ptr_array_add(channels, &audit->meters[i].readings);
    return channels->len;
}

void wy_audit_fault(const wy_audit *audit, const char *meter, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    wy_frame_put_text(audit->faults, "meter", meter);
    wy_frame_put_text(audit->faults, "fault", text);
}

static void audit_clear(wy_audit *audit)
{
    for (size_t i = 0; i < audit->count; i++)
        g_array_unref(audit->meters[i].events);
    g_free(audit->meters);
    g_ptr_array_unref(audit->memory);
    wy_result_free(audit->result);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_audit, audit_clear)

wy_result *wy_audit_meters(wy_yaml *tree, const wy_result *run, GError **error)
{
    g_auto(wy_audit) audit = {.memory = g_ptr_array_new_with_free_func(g_free), .result = wy_result_new()};
    wy_result *result = audit.result;
    wy_result_declare(result, wy_facility_terms);
    wy_result_declare(result, wy_audit_terms);
    wy_result_set_text(result, "passed", "check.result"); /* so that it comes first */
    audit.faults = wy_result_add_frame(result, "faults", false);
    if (!wy_audit_read_tree(&audit, tree, error) || !wy_audit_read_files(&audit, error) ||
        !wy_audit_report_meters(&audit, error))
        return NULL;
    wy_audit_report_balances(&audit);
    wy_audit_report_pue(&audit);
    wy_audit_report_cooling(&audit);
    if (run && !wy_audit_report_against(&audit, run, error))
        return NULL;

    if (wy_frame_rows(audit.faults))
        wy_result_set_text(result, "failed", "check.result");
    wy_result_set_count(result, (int64_t)wy_frame_rows(audit.faults), "check.faults");
    wy_result_set(result, audit.keys->tolerance, "check.tolerance_share");
    wy_result_set_text(result, wy_duration_text(audit.keys->window).text, "check.window");
    result->scenario = wy_yaml_copy(tree);
    return g_steal_pointer(&audit.result);
}
