#include "output/h5/h5.h"

#include <math.h>

#include "core/format_number.h"
#include "core/h5.h"
#include "output/h5/layout.h"
#include "output/json.h"

typedef struct {
    wy_h5 *file;
    wy_result *result;
    wy_frame *frame; /* the table at hand */
    size_t rows;
} reader;

/* Each of these reads one entry of the index, and returns false if it makes no sense. */
typedef bool entry_reader(reader *in, json_t *entry);

static bool read_list(reader *in, json_t *owner, const char *key, entry_reader *read_entry)
{
    json_t *list = json_object_get(owner, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_entry(in, json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

/* Declares the entry's term, with `prefix` before its name. Returns its own name, or NULL. */
static const char *declare(reader *in, json_t *entry, const char *prefix)
{
    wy_term term;
    const char *name;
    if (json_unpack(entry, "{ss ss ss ss}", "name", &name, "unit", &term.unit, "label", &term.label, "help",
                    &term.help))
        return NULL;
    g_autofree char *full_name = g_strconcat(prefix, name, NULL);
    if (strchr(full_name, '*'))
        return NULL;
    term.name = full_name;
    wy_result_declare_copy(in->result, &term);
    return name;
}

static bool read_figure(reader *in, json_t *entry)
{
    const char *name = declare(in, entry, ""), *text;
    double number;
    if (!name)
        return false;
    if (!json_unpack(entry, "{sf}", "number", &number))
        wy_result_set(in->result, number, "%s", name);
    else if (!json_unpack(entry, "{sf}", "count", &number) && fabs(number) < 0x1p63)
        wy_result_set_count(in->result, (int64_t)number, "%s", name);
    else if (!json_unpack(entry, "{ss}", "text", &text))
        wy_result_set_text(in->result, text, "%s", name);
    else if (!json_unpack(entry, "{ss}", "absent", &text))
        wy_result_set_absent(in->result, text, "%s", name);
    else
        return false;
    return true;
}

static bool read_series(reader *in, json_t *entry)
{
    const char *name = declare(in, entry, "");
    double *values = name ? wy_h5_numbers(in->file, name, wy_result_steps(in->result)) : NULL;
    if (!values)
        return false;
    wy_result_add_series(in->result, name, values);
    return true;
}

static bool read_column(reader *in, json_t *entry)
{
    g_autofree char *prefix = g_strconcat(in->frame->term.name, ".", NULL);
    const char *name = declare(in, entry, prefix);
    if (!name || wy_frame_column(in->frame, name))
        return false;
    json_t *texts = json_object_get(entry, "texts");
    if (texts) {
        for (size_t row = 0; row < json_array_size(texts); row++)
            wy_frame_put_text(in->frame, name, json_string_value(json_array_get(texts, row)));
        return json_array_size(texts) == in->rows;
    }
    g_autofree char *path = g_strjoin("/", WY_H5_TABLES, in->frame->term.name, name, NULL);
    g_autofree double *values = wy_h5_numbers(in->file, path, in->rows);
    if (!values)
        return false;
    for (size_t row = 0; row < in->rows; row++)
        wy_frame_put(in->frame, name, values[row]);
    return true;
}

static bool read_table(reader *in, json_t *entry)
{
    const char *name = declare(in, entry, "");
    int is_curve;
    json_int_t rows;
    if (!name || json_unpack(entry, "{sb sI}", "is_curve", &is_curve, "rows", &rows))
        return false;
    in->frame = wy_result_add_frame(in->result, name, is_curve);
    in->rows = (size_t)rows;
    return read_list(in, entry, "columns", read_column);
}

static bool read_index(reader *in, json_t *index, const char *path)
{
    json_int_t start, length, step;
    const char *scenario = NULL;
    if (json_unpack(index, "{s[III] s?s}", "axis", &start, &length, &step, "scenario", &scenario) ||
        start < -3 * WY_LONGEST || start > 3 * WY_LONGEST || MIN(length, step) < 0 ||
        MAX(length, step) > 3 * WY_LONGEST)
        return false;
    in->result->axis = (wy_axis){start, length, step};
    if (scenario)
        in->result->scenario = wy_yaml_parse(scenario, path, NULL, false, NULL);
    return (!scenario || in->result->scenario) && read_list(in, index, "figures", read_figure) &&
           read_list(in, index, "series", read_series) && read_list(in, index, "tables", read_table) &&
           wy_json_read_warnings(index, in->result) &&
           wy_json_read_sources(json_object_get(index, "inputs"), in->result);
}

wy_result *wy_h5_read(const char *path, GError **error)
{
    g_autoptr(wy_h5) file = wy_h5_open(path, error);
    if (!file)
        return NULL;
    if (!wy_h5_has_attribute(file, "/", WY_H5_FORMAT_ATTRIBUTE) && wy_h5_require(file, true))
        return wy_fail(error, "%s: this HDF5 file is not a result of wattyear; name a result's folder or its result.h5",
                       path);
    int64_t format = wy_h5_integer(file, "/", WY_H5_FORMAT_ATTRIBUTE);
    if (!wy_format_is_known("result", (double)format, WY_RESULT_FORMAT, error))
        return wy_fail_within(error, "%s: ", path);

    g_autofree char *text = wy_h5_document(file, WY_H5_INDEX);
    json_auto_t *index = text ? json_loads(text, 0, NULL) : NULL;
    g_autoptr(wy_result) result = wy_result_new();
    wy_h5_require(file, read_index(&(reader){file, result}, index, path));
    return wy_h5_close(file, error) ? g_steal_pointer(&result) : NULL;
}
