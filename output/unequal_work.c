#include "output/unequal_work.h"

#include <math.h>

#include "output/format.h"

enum { SERVED = WY_WORK_FIGURES - 1 };

const char *const wy_work_figures[WY_WORK_FIGURES] = {"work.done_gpu_hours", "busy.gpu_hours", "busy.node_hours",
                                                      "serving.served_per_s"};
static const char *const units[WY_WORK_FIGURES] = {"GPU-hours", "GPU-hours", "node-hours", "requests a second"};

static void replace(char **text, const char *by)
{
    g_free(*text);
    *text = g_strdup(by);
}

void wy_work_range_add(wy_work_range *range, const char *name, const double figures[WY_WORK_FIGURES])
{
    bool has_any = false;
    for (int i = 0; i < WY_WORK_FIGURES; i++) {
        if (isnan(figures[i]))
            continue;
        has_any = true;
        bool is_first = !range->by_figure[i].runs++;
        if (is_first || figures[i] < range->by_figure[i].least) {
            range->by_figure[i].least = figures[i];
            replace(&range->by_figure[i].least_name, name);
        }
        if (is_first || figures[i] > range->by_figure[i].most) {
            range->by_figure[i].most = figures[i];
            replace(&range->by_figure[i].most_name, name);
        }
    }
    range->runs += has_any;
}

void wy_work_range_add_runs(wy_work_range *range, const char *name, const wy_result *const *runs, size_t count)
{
    double figures[WY_WORK_FIGURES] = {0};
    for (int i = 0; i < WY_WORK_FIGURES; i++)
        for (size_t run = 0; run < count; run++)
            figures[i] += wy_result_number(runs[run], wy_work_figures[i]) / (double)count;
    wy_work_range_add(range, name, figures);
}

static void warn_of(const wy_work_range *range, int figure, wy_result *result)
{
    double least = range->by_figure[figure].least, most = range->by_figure[figure].most, share = 1 - least / most;
    if (!(share > 0.001))
        return;
    g_autofree char *text = g_strdup_printf(
        "the runs did different amounts of work: %s did %s %s (%s) less than %s, %s against %s (%s); a difference in "
        "energy, peak or cost may be only that",
        range->by_figure[figure].least_name, wy_format_number(most - least).text, units[figure],
        wy_format_percent(share).text, range->by_figure[figure].most_name, wy_format_number(least).text,
        wy_format_number(most).text, wy_work_figures[figure]);
    wy_result_add_warning(result, share < 0.01 ? WY_WORTH_KNOWING : WY_CHANGES_ANSWER, text);
}

void wy_work_range_warn(const wy_work_range *range, wy_result *result)
{
    int figure = 0;
    while (figure < SERVED && range->by_figure[figure].runs < range->runs)
        figure++;
    if (figure < SERVED)
        warn_of(range, figure, result);
    warn_of(range, SERVED, result);
}

void wy_work_range_clear(wy_work_range *range)
{
    for (int i = 0; i < WY_WORK_FIGURES; i++) {
        g_free(range->by_figure[i].least_name);
        g_free(range->by_figure[i].most_name);
    }
}
