#include "sim/studies/provenance.h"

const char *const wy_basis_figures[] = {"it.boundary", "traces.origin", "facility.origin", "weather.source", NULL};

void wy_show_basis(wy_screen *screen, const wy_result *result)
{
    static const char *const labels[] = {"IT boundary", "Traces", "Facility", "Weather"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        const char *text = wy_result_text(result, wy_basis_figures[i]);
        if (!text)
            continue;
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, labels[i]);
        wy_screen_left(screen, WY_BOLD, text);
    }
}
