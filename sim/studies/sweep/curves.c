#include "sim/studies/sweep/curves.h"

/* As many as a chart has colours. */
enum { MOST_LINES = 8 };

static int by_value(const void *a, const void *b, void *numbers)
{
    double one = g_array_index((GArray *)numbers, double, *(const size_t *)a);
    double other = g_array_index((GArray *)numbers, double, *(const size_t *)b);
    return (one > other) - (one < other);
}

/* The values that `point` has for the keys other than `key`. */
static char *line_name(const wy_grid *grid, size_t point, size_t key)
{
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < grid->key_count; i++)
        if (i != key && grid->values[i]->len > 1)
            g_string_append_printf(name, "%s%s=%s", name->len ? ", " : "", grid->keys[i],
                                   wy_grid_value(grid, point, i));
    return g_string_free(name, FALSE);
}

static void declare_in(const char *curve, wy_term term, wy_result *result)
{
    g_autofree char *name = g_strjoin(".", curve, term.name, NULL);
    term.name = name;
    wy_result_declare_copy(result, &term);
}

static wy_frame *add_curve(const char *key, const wy_frame *points)
{
    wy_result *result = points->owner;
    g_autofree char *name = g_strconcat("against.", key, NULL);
    declare_in("against", (wy_term){key, "", key, "The points as lines along this key."}, result);
    declare_in(name, (wy_term){"line", "", "Line", "The values of the other keys."}, result);
    for (guint i = 0; i < points->columns->len; i++)
        declare_in(name, ((const wy_column *)points->columns->pdata[i])->term, result);
    return wy_result_add_frame(result, name, true);
}

static void copy_row(wy_frame *curve, const wy_frame *points, size_t row)
{
    for (guint i = 0; i < points->columns->len; i++) {
        const wy_column *column = points->columns->pdata[i];
        if (column->texts)
            wy_frame_put_text(curve, column->term.name, column->texts->pdata[row]);
        else
            wy_frame_put(curve, column->term.name, g_array_index(column->numbers, double, row));
    }
}

/* Along a line, the points are `stride` apart. */
static void add_lines(const wy_grid *grid, size_t key, size_t stride, const wy_frame *points)
{
    wy_frame *curve = add_curve(grid->keys[key], points);
    GArray *numbers = wy_frame_column(points, grid->keys[key])->numbers;
    size_t length = grid->values[key]->len;
    for (size_t first = 0, lines = 0; first < grid->points && lines < MOST_LINES; first++) {
        if (wy_grid_value(grid, first, key) != grid->values[key]->pdata[0])
            continue;
        lines++;
        g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(size_t));

        for (size_t row = first; rows->len < length; row += stride)
            g_array_append_val(rows, row);
        if (numbers)
            g_array_sort_with_data(rows, by_value, numbers);
        g_autofree char *name = line_name(grid, first, key);
        for (size_t i = 0; i < length; i++) {
            wy_frame_put_text(curve, "line", name);
            copy_row(curve, points, g_array_index(rows, size_t, i));
        }
    }
}

void wy_add_sweep_curves(const wy_grid *grid, const wy_frame *points)
{
    size_t stride = grid->points;
    for (size_t key = 0; key < grid->key_count; key++) {
        stride /= grid->values[key]->len;
        if (grid->values[key]->len > 1)
            add_lines(grid, key, stride, points);
    }
}
