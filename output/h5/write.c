#include "output/h5/h5.h"

#include "core/h5.h"
#include "output/h5/layout.h"
#include "output/json.h"

enum { MILLISECONDS_PER_TICK = 1000 / WY_SECOND };

/* Adds an entry for `term` to a list in the index, and lends it. */
static json_t *add_entry(json_t *list, const wy_term *term)
{
    json_t *entry =
        json_pack("{ss ss ss ss}", "name", term->name, "unit", term->unit, "label", term->label, "help", term->help);
    json_array_append_new(list, entry);
    return entry;
}

static void describe(wy_h5 *file, const char *object, const wy_term *term)
{
    if (*term->unit)
        wy_h5_set_text(file, object, "units", term->unit);
    wy_h5_set_text(file, object, "long_name", term->label);
    wy_h5_set_text(file, object, "comment", term->help);
}

/* Each of these writes its part of the file, and returns its part of the index. */

static json_t *put_figures(const wy_result *result)
{
    json_t *list = json_array();
    for (guint i = 0; i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        json_t *entry = add_entry(list, &figure->term);
        if (figure->text)
            json_object_set_new(entry, figure->kind == WY_TEXT ? "text" : "absent", json_string(figure->text));
        else
            json_object_set_new(entry, figure->kind == WY_COUNT ? "count" : "number", json_real(figure->number));
    }
    return list;
}

static json_t *put_series(wy_h5 *file, const wy_result *result)
{
    json_t *list = json_array();
    if (!result->series->len)
        return list;
    wy_h5_put_dimension(file, "time", result->axis.start_utc * MILLISECONDS_PER_TICK,
                        result->axis.step * MILLISECONDS_PER_TICK, wy_result_steps(result));
    describe(file, "time",
             &(wy_term){"time", "milliseconds since 1970-01-01 00:00:00", "Time", "The start of the step, in UTC."});
    wy_h5_set_text(file, "time", "standard_name", "time");
    wy_h5_set_text(file, "time", "calendar", "proleptic_gregorian");
    for (guint i = 0; i < result->series->len; i++) {
        const wy_series *series = result->series->pdata[i];
        wy_h5_put_numbers(file, series->term.name, "time", series->values);
        describe(file, series->term.name, &series->term);
        add_entry(list, &series->term);
    }
    return list;
}

static json_t *put_columns(wy_h5 *file, const wy_frame *frame)
{
    json_t *list = json_array();
    g_autofree char *group = g_strconcat(WY_H5_TABLES "/", frame->term.name, NULL);
    g_autofree char *rows = g_strconcat(group, "/row", NULL);
    wy_h5_put_group(file, group);
    describe(file, group, &frame->term);
    wy_h5_put_dimension(file, rows, 0, 1, wy_frame_rows(frame));
    for (guint i = 0; i < frame->columns->len; i++) {
        const wy_column *column = frame->columns->pdata[i];
        g_autofree char *name = g_strconcat(group, "/", column->term.name, NULL);
        json_t *entry = add_entry(list, &column->term);
        if (column->texts) {
            wy_h5_put_texts(file, name, rows, (const char *const *)column->texts->pdata);
            json_object_set_new(entry, "texts", wy_json_texts(column->texts));
        } else {
            wy_h5_put_numbers(file, name, rows, &g_array_index(column->numbers, double, 0));
        }
        describe(file, name, &column->term);
    }
    return list;
}

static json_t *put_tables(wy_h5 *file, const wy_result *result)
{
    json_t *list = json_array();
    wy_h5_put_group(file, WY_H5_TABLES);
    for (guint i = 0; i < result->frames->len; i++) {
        const wy_frame *frame = result->frames->pdata[i];
        json_t *entry = add_entry(list, &frame->term);
        json_object_set_new(entry, "is_curve", json_boolean(frame->is_curve));
        json_object_set_new(entry, "rows", json_integer((json_int_t)wy_frame_rows(frame)));
        json_object_set_new(entry, "columns", put_columns(file, frame));
    }
    return list;
}

bool wy_h5_write(const wy_result *result, const char *path, GError **error)
{
    g_autofree char *summary = wy_json_text(result);
    g_autofree char *scenario = result->scenario ? wy_yaml_text(result->scenario) : NULL;
    g_autoptr(wy_h5) file = wy_h5_create(path, error);
    if (!file)
        return false;
    wy_h5_set_integer(file, "/", WY_H5_FORMAT_ATTRIBUTE, WY_RESULT_FORMAT);
    wy_h5_set_text(file, "/", "summary", summary);
    if (scenario)
        wy_h5_set_text(file, "/", "scenario", scenario);

    json_t *index = json_pack("{s[III] ss*}", "axis", (json_int_t)result->axis.start_utc,
                              (json_int_t)result->axis.length, (json_int_t)result->axis.step, "scenario", scenario);
    json_object_set_new(index, "figures", put_figures(result));
    json_object_set_new(index, "series", put_series(file, result));
    json_object_set_new(index, "tables", put_tables(file, result));
    wy_json_put_warnings(index, result);
    json_object_set_new(index, "inputs", wy_json_sources(result));
    g_autofree char *text = wy_json_dump(index, 0);
    wy_h5_put_group(file, WY_H5_INDEX_GROUP);
    wy_h5_put_document(file, WY_H5_INDEX, text);
    return wy_h5_close(file, error);
}
