#include "core/result_parts.h"

#include <math.h>

const char *wy_frame_text(const wy_frame *frame, const char *column, size_t row)
{
    const wy_column *cells = wy_frame_column(frame, column);
    return cells && cells->texts ? cells->texts->pdata[row] : "";
}

double wy_frame_number(const wy_frame *frame, const char *column, size_t row)
{
    const wy_column *cells = wy_frame_column(frame, column);
    return cells && cells->numbers ? g_array_index(cells->numbers, double, row) : NAN;
}

void wy_result_copy_figure(wy_result *result, const wy_figure *figure)
{
    const char *name = figure->term.name;
    wy_result_declare_copy(result, &figure->term);
    if (figure->kind == WY_NUMBER)
        wy_result_set(result, figure->number, "%s", name);
    else if (figure->kind == WY_COUNT)
        wy_result_set_count(result, (int64_t)figure->number, "%s", name);
    else
        (figure->kind == WY_TEXT ? wy_result_set_text : wy_result_set_absent)(result, figure->text, "%s", name);
}

void wy_result_copy_frame(wy_result *result, const wy_frame *original, const char *name)
{
    const wy_term *own = &original->term;
    wy_result_declare_copy(result, &(wy_term){name, own->unit, own->label, own->help});
    wy_frame *copy = wy_result_add_frame(result, name, original->is_curve);
    for (guint i = 0; i < original->columns->len; i++) {
        const wy_column *column = original->columns->pdata[i];
        own = &column->term;
        g_autofree char *full_name = g_strconcat(name, ".", own->name, NULL);
        wy_result_declare_copy(result, &(wy_term){full_name, own->unit, own->label, own->help});
        for (size_t row = 0; row < wy_frame_rows(original); row++)
            if (column->texts)
                wy_frame_put_text(copy, own->name, column->texts->pdata[row]);
            else
                wy_frame_put(copy, own->name, g_array_index(column->numbers, double, row));
    }
}

const char *const wy_assumption_figures[] = {"it.boundary",     "hardware.origin", "traces.origin",
                                             "facility.origin", "weather.source",  NULL};

const char *const wy_period_figures[] = {"period.start", "period.end", "period.timezone", NULL};

void wy_result_copy_assumptions(wy_result *result, const wy_result *run)
{
    for (const char *const *name = wy_assumption_figures; *name; name++)
        if (wy_result_text(run, *name))
            wy_result_copy_figure(result, wy_result_figure(run, *name));
}

void wy_result_copy_new_warnings(wy_result *result, const wy_result *other, const wy_result *known, const char *prefix)
{
    for (guint i = 0; i < other->given_warnings->len; i++) {
        const wy_warning *warning = &g_array_index(other->given_warnings, wy_warning, i);
        g_autofree char *text = g_strconcat(prefix, warning->text, NULL);
        if (!wy_result_has_warning(known, warning->text))
            wy_result_add_warning(result, warning->rank, text);
    }
}

void wy_result_rest_on(wy_result *result, const wy_result *run)
{
    wy_result_copy_assumptions(result, run);
    if (wy_result_text(run, "provenance.title"))
        wy_result_copy_figure(result, wy_result_figure(run, "provenance.title"));
    wy_result_copy_new_warnings(result, run, result, "in the run: ");
}

void wy_result_put_warnings_last(wy_result *result, guint count)
{
    g_autoptr(GArray) given = g_array_copy(result->given_warnings);
    g_array_set_size(result->given_warnings, 0);
    g_ptr_array_set_size(result->warnings, 0);
    result->major_warnings = 0;
    for (guint i = 0; i < given->len; i++) {
        const wy_warning *warning = &g_array_index(given, wy_warning, (i + count) % given->len);
        wy_result_add_warning(result, warning->rank, warning->text);
    }
}

const char *wy_result_title(const wy_result *result)
{
    const char *title = wy_result_text(result, "provenance.title");
    return title ? title : wy_result_text(result, "provenance.name");
}

void wy_result_copy_sources(wy_result *result, const wy_result *other)
{
    for (guint i = 0; i < other->sources->len; i++)
        wy_result_add_source(result, g_array_index(other->sources, wy_source, i));
}

void wy_result_take_series(wy_result *result, const wy_result *other)
{
    for (guint i = 0; i < other->series->len; i++) {
        wy_series *series = other->series->pdata[i];
        wy_result_declare_copy(result, &series->term);
        wy_result_add_series(result, series->term.name, g_steal_pointer(&series->values));
    }
}

wy_result *wy_result_drop_series(wy_result *result)
{
    if (result)
        g_ptr_array_set_size(result->series, 0);
    return result;
}
