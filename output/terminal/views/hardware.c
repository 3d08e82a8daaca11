/* The hardware catalogue, and one of its entries. */
#include "output/terminal/terminal.h"

#include "core/result_parts.h"

/* A heading, and the key whose values stand under it. */
static const char *const columns[][2] = {
    {"GPUs", "gpus"},   {"TDP W", "gpu_tdp_w"},    {"Rated W", "rated_w"},   {"Idle W", "idle_w"},
    {"Speed", "speed"}, {"TFLOP/s", "gpu_tflops"}, {"Boundary", "boundary"},
};

static void put_value(wy_screen *screen, const wy_frame *values, const char *name, const char *key)
{
    for (size_t row = 0; row < wy_frame_rows(values); row++) {
        if (!g_str_equal(wy_frame_text(values, "name", row), name) ||
            !g_str_equal(wy_frame_text(values, "key", row), key))
            continue;
        const char *kind = wy_frame_text(values, "kind", row);
        const char *mark = g_str_equal(kind, "hypothetical") ? "*" : g_str_equal(kind, "second-hand") ? "'" : " ";
        g_autofree char *text = g_strconcat(mark, wy_frame_text(values, "value", row), NULL);
        wy_screen_right(screen, WY_PLAIN, text);
        return;
    }
    wy_screen_right(screen, WY_PLAIN, "");
}

char *wy_terminal_catalogue(const wy_result *result, bool styled)
{
    const wy_frame *catalogue = wy_result_frame(result, "catalogue");
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_row(screen);
    wy_screen_left(screen, WY_DIM, "One node of");
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        wy_screen_right(screen, WY_DIM, columns[i][0]);
    for (size_t row = 0; row < wy_frame_rows(catalogue); row++) {
        const char *name = wy_frame_text(catalogue, "name", row);
        wy_screen_row(screen);
        wy_screen_left(screen, WY_BOLD, name);
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            put_value(screen, wy_result_frame(result, "values"), name, columns[i][1]);
    }
    wy_screen_gap(screen);
    wy_screen_print(screen, WY_PLAIN, "* hypothetical, ' second-hand. The others are the vendor's, or measured.");
    wy_screen_print(screen, WY_PLAIN, "Speeds are for large-model training, against an H100. An NVL72 node is a rack.");
    wy_screen_print(screen, WY_PLAIN, "`wattyear hardware NAME` shows every value with its source.");
    return wy_screen_finish(screen);
}

char *wy_terminal_hardware(const wy_result *result, bool styled)
{
    const wy_frame *values = wy_result_frame(result, "values");
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_print(screen, WY_BOLD, "%s", wy_result_text(result, "name"));
    wy_screen_print(screen, WY_PLAIN, "%s", wy_result_text(result, "title"));
    wy_screen_gap(screen);
    for (size_t row = 0; row < wy_frame_rows(values); row++) {
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, wy_frame_text(values, "key", row));
        wy_screen_right(screen, WY_BOLD, wy_frame_text(values, "value", row));
        wy_screen_left(screen, WY_PLAIN, wy_frame_text(values, "kind", row));
        wy_screen_left(screen, WY_DIM, wy_frame_text(values, "source", row));
    }
    return wy_screen_finish(screen);
}
