/* The meters that a plant needs, by level, and the formulas that use them. */
#include "core/result_parts.h"
#include "output/format.h"
#include "output/terminal/terminal.h"

static const char *const levels[] = {"site", "building", "system", "end-use", NULL};

static void show_meter(wy_screen *screen, const wy_frame *meters, size_t row)
{
    wy_label least = wy_format_number(wy_frame_number(meters, "least", row));
    wy_label most = wy_format_number(wy_frame_number(meters, "most", row));
    bool is_steady = g_str_equal(least.text, most.text);
    g_autofree char *about = g_strdup_printf("%s: %s%s%s %s, for %s", wy_frame_text(meters, "reads", row), least.text,
                                             is_steady ? "" : " to ", is_steady ? "" : most.text,
                                             wy_frame_text(meters, "unit", row), wy_frame_text(meters, "used_in", row));
    wy_screen_row(screen);
    wy_screen_left(screen, WY_BOLD, wy_frame_text(meters, "id", row));
    wy_screen_left(screen, WY_PLAIN, about);
    wy_screen_pair(screen, "", WY_DIM, wy_frame_text(meters, "location", row));
}

char *wy_terminal_meters_plan(const wy_result *result, bool styled)
{
    const wy_frame *meters = wy_result_frame(result, "meters");
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_print(screen, WY_BOLD, "%s: %zu meters for a %s", wy_result_text(result, "provenance.name"),
                    wy_frame_rows(meters), wy_result_text(result, "facility.origin"));
    for (const char *const *level = levels; *level; level++) {
        wy_screen_gap(screen);
        wy_screen_print(screen, WY_PLAIN, "At the %s level", *level);
        for (size_t row = 0; row < wy_frame_rows(meters); row++)
            if (g_str_equal(wy_frame_text(meters, "level", row), *level))
                show_meter(screen, meters, row);
    }
    wy_screen_gap(screen);
    for (guint i = 0; i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        if (g_str_has_prefix(figure->term.name, "formulas."))
            wy_screen_print(screen, WY_PLAIN, "%s = %s", figure->term.label, figure->text);
    }
    return wy_screen_finish(screen);
}
