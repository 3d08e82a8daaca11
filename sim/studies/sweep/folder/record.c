#include "sim/studies/sweep/folder/record.h"

#include <math.h>
#include <string.h>

#include "core/result_parts.h"
#include "output/json.h"
#include "sim/studies/sweep/folder/checked_json.h"

#define SWEEP_KEY "wattyear_sweep"

/* Adds the peak of each month as a figure, from the outermost table that has it. */
static void add_monthly_peaks(json_t *figures, const wy_result *result)
{
    static const char *const tables[][2] = {
        {"grid_monthly", "Peak at the meter"}, {"facility_monthly", "Facility peak"}, {"monthly", "IT peak"}};
    size_t count = json_array_size(figures);
    for (size_t i = 0; i < G_N_ELEMENTS(tables) && json_array_size(figures) == count; i++) {
        const wy_frame *table = wy_result_frame(result, tables[i][0]);
        for (size_t row = 0; row < wy_frame_rows(table); row++) {
            g_autofree char *name = g_strconcat(WY_MONTHLY_PEAK, wy_frame_text(table, "month", row), NULL);
            double kw = wy_frame_number(table, "peak_kw", row);
            if (isfinite(kw))
                json_array_append_new(figures, json_pack("[sfss]", name, kw, "kW", tables[i][1]));
        }
    }
}

char *wy_record_text(const wy_plan *plan, size_t run, const wy_result *result, const char *failure)
{
    json_t *figures = json_array();
    for (guint i = 0; result && i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        const wy_term *term = &figure->term;
        if (!g_str_has_prefix(term->name, "provenance."))
            json_array_append_new(figures,
                                  json_pack("[soss]", term->name, wy_json_value(figure), term->unit, term->label));
    }
    if (result && plan->grid->probes)
        add_monthly_peaks(figures, result);
    g_autofree char *cause = result ? NULL : g_utf8_make_valid(failure, -1);
    json_t *record =
        json_pack("{ss sI ss* so}", SWEEP_KEY, plan->id, "run", (json_int_t)run, "failure", cause, "figures", figures);
    wy_json_put_warnings(record, result);
    return wy_checked_json_text(record, 0);
}

static bool read_figure(json_t *entry, GArray *figures)
{
    wy_figure figure = {.term.help = "", .kind = WY_ABSENT, .number = NAN};
    json_t *value;
    if (json_unpack(entry, "[soss]", &figure.term.name, &value, &figure.term.unit, &figure.term.label))
        return false;
    if (json_is_number(value)) {
        figure.kind = json_is_integer(value) ? WY_COUNT : WY_NUMBER;
        figure.number = json_number_value(value);
    } else if (json_is_string(value)) {
        figure.kind = WY_TEXT;
        figure.text = json_string_value(value);
    }
    g_array_append_val(figures, figure);
    return !strchr(figure.term.name, '*');
}

wy_record *wy_record_read(const char *path, const wy_plan *plan, size_t run)
{
    bool is_intact;
    g_autoptr(wy_record) record = g_new(wy_record, 1);
    *record = (wy_record){g_array_new(FALSE, FALSE, sizeof(wy_figure)), wy_result_new(), NULL,
                          wy_checked_json_load(path, &is_intact)};
    const char *id;
    json_int_t number;
    json_t *figures;
    if (!is_intact ||
        json_unpack(record->json, "{ss sI s?s so}", SWEEP_KEY, &id, "run", &number, "failure", &record->failure,
                    "figures", &figures) ||
        !g_str_equal(id, plan->id) || number != (json_int_t)run || !wy_json_read_warnings(record->json, record->notes))
        return NULL;
    for (size_t i = 0; i < json_array_size(figures); i++)
        if (!read_figure(json_array_get(figures, i), record->figures))
            return NULL;
    return g_steal_pointer(&record);
}

void wy_record_free(wy_record *record)
{
    if (!record)
        return;
    g_array_unref(record->figures);
    wy_result_free(record->notes);
    json_decref(record->json);
    g_free(record);
}

bool wy_record_is_of_other_sweep(const char *path, const wy_plan *plan)
{
    json_auto_t *root = wy_checked_json_load(path, NULL);
    const char *id = json_string_value(json_object_get(root, SWEEP_KEY));
    return id && !g_str_equal(id, plan->id);
}
