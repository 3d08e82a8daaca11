#include "sim/studies/uncertainty/drivers.h"

#include <math.h>

#include "sim/studies/provenance.h"

/* Of a bar in the report. A longer one goes without the input's values. */
enum { LONGEST_LABEL = 52 };

void wy_report_ranges(const wy_uncertain *uncertain, const wy_sweep_grid *grid, wy_result *result)
{
    wy_frame *table = wy_result_add_frame(result, "ranges", false);
    for (size_t i = 0; i < uncertain->count; i++) {
        const wy_uncertain_input *input = &uncertain->inputs[i];
        g_autoptr(GString) values = g_string_new(input->choices ? input->choices->pdata[0] : NULL);
        for (size_t probe = input->first_probe; probe < input->first_probe + input->probes; probe++)
            g_string_append(g_string_append(values, input->choices ? ", "
                                                    : values->len  ? " to "
                                                                   : ""),
                            wy_sweep_grid_value(grid, probe, i));
        wy_frame_put_text(table, "key", input->key);
        wy_frame_put_text(table, "distribution",
                          input->choices         ? "one of"
                          : isnan(input->likely) ? "uniform"
                                                 : "triangular");
        wy_frame_put_text(table, "values", values->str);
        wy_frame_put_text(table, "centre", wy_sweep_grid_value(grid, 0, i));
    }
}

typedef struct {
    size_t input;
    size_t low, high; /* points */
    double swing;     /* -1 if a probe lacks the figure */
} driver;

/* Choices have no order of their own, so the low one is that with the lowest figure. */
static driver driver_of(const wy_uncertain *uncertain, size_t index, const double *figures)
{
    const wy_uncertain_input *input = &uncertain->inputs[index];
    driver own = {index, input->choices ? 0 : input->first_probe, input->choices ? 0 : input->first_probe + 1};
    for (size_t probe = input->first_probe; input->choices && probe < input->first_probe + input->probes; probe++) {
        own.low = figures[probe] < figures[own.low] || isnan(figures[own.low]) ? probe : own.low;
        own.high = figures[probe] >= figures[own.high] || isnan(figures[own.high]) ? probe : own.high;
    }
    own.swing = fmax(fabs(figures[own.high] - figures[own.low]), -1);
    return own;
}

static int widest_first(const void *a, const void *b)
{
    const driver *one = a, *other = b;
    return one->swing != other->swing ? (one->swing < other->swing ? 1 : -1) : (int)one->input - (int)other->input;
}

static wy_frame *add_tornado(const wy_term *term, wy_result *result)
{
    g_autofree char *name = g_strconcat("tornado.", term->name, NULL);
    wy_declare_in("tornado", (wy_term){term->name, "", term->label, "How far each input alone moves it."}, result);
    wy_declare_in(name, (wy_term){"input", "", "Input", "Its key, with its low and high values."}, result);
    wy_declare_in(name, (wy_term){"low", term->unit, "At the input's low value", "The change from the centre."},
                  result);
    wy_declare_in(name, (wy_term){"high", term->unit, "At its high value", "The change from the centre."}, result);
    return wy_result_add_frame(result, name, true);
}

void wy_report_drivers(const wy_uncertain *uncertain, const wy_sweep_grid *grid, const wy_run_figures *all,
                       const wy_listed_figure *figure, wy_frame *drivers)
{
    const double *figures = wy_figure_by_point(all, figure);
    driver ranked[WY_MOST_VARIED];
    for (size_t i = 0; i < uncertain->count; i++)
        ranked[i] = driver_of(uncertain, i, figures);
    qsort(ranked, uncertain->count, sizeof *ranked, widest_first);
    wy_frame *tornado = ranked[0].swing > 0 ? add_tornado(&figure->term, drivers->owner) : NULL;
    for (const driver *own = ranked; own < ranked + uncertain->count; own++) {
        const char *key = grid->keys[own->input], *low = wy_sweep_grid_value(grid, own->low, own->input),
                   *high = wy_sweep_grid_value(grid, own->high, own->input);
        wy_frame_put_text(drivers, "key", key);
        wy_frame_put_text(drivers, "figure", figure->term.name);
        wy_frame_put(drivers, "at_low", figures[own->low]);
        wy_frame_put(drivers, "at_high", figures[own->high]);
        wy_frame_put_text(drivers, "low", low);
        wy_frame_put_text(drivers, "high", high);
        if (own->swing <= 0)
            continue;
        g_autofree char *name = g_strdup_printf("%s: %s to %s", key, low, high);
        wy_frame_put_text(tornado, "input", strlen(name) <= LONGEST_LABEL ? name : key);
        wy_frame_put(tornado, "low", figures[own->low] - figures[0]);
        wy_frame_put(tornado, "high", figures[own->high] - figures[0]);
    }
}
