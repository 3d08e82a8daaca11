/* Chooses the view of a result whose command is not known. */
#include "output/terminal/terminal.h"

char *wy_terminal_any(const wy_result *result, bool styled)
{
    /* The first whose figure the result has. */
    static const struct {
        const char *figure;
        char *(*view)(const wy_result *result, bool styled);
    } views[] = {
        {"size.key", wy_terminal_size},
        {"fit.constant_kw", wy_terminal_calibration},
        {"uncertainty.runs", wy_terminal_uncertainty},
        {"sweep.points", wy_terminal_sweep},
        {"load.step", wy_terminal_bill},
        {"it.std_kw", wy_terminal_run},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (wy_result_figure(result, views[i].figure))
            return views[i].view(result, styled);
    return wy_terminal_figures(result, styled);
}
