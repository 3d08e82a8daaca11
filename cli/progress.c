#include "cli/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 30, QUIET_US = 1000000, REDRAW_US = 100000 };

static atomic_int stop_signal;

static void note_signal(int number)
{
    stop_signal = number;
}

int wy_stop_signal(void)
{
    return stop_signal;
}

static bool report(double done, void *data)
{
    wy_progress_bar *bar = data;
    int64_t now_us = g_get_monotonic_time(), elapsed_us = now_us - bar->began_us;
    if (bar->is_visible && done > 0 && elapsed_us >= QUIET_US && now_us - bar->drawn_us >= REDRAW_US) {
        char cells[WIDTH + 1] = {0};
        for (int i = 0; i < WIDTH; i++)
            cells[i] = i < done * WIDTH ? '#' : '-';
        double left_s = (double)elapsed_us / 1e6 * (1 - done) / done;
        (void)fprintf(stderr, "\r[%s] %3.0f %%, %.0f %s left%s%s\033[K", cells, 100 * done,
                      ceil(left_s < 100 ? left_s : left_s / 60), left_s < 100 ? "s" : "min", bar->label ? ", " : "",
                      bar->label ? bar->label : "");
        bar->drawn_us = now_us;
    }
    return !stop_signal;
}

wy_progress wy_progress_bar_start(wy_progress_bar *bar)
{
    *bar =
        (wy_progress_bar){g_get_monotonic_time(), 0, isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0};
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction former, action = {.sa_handler = note_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
        if (sigaction(signals[i], NULL, &former) == 0 && former.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i], &action, NULL);
    }
    return (wy_progress){report, bar};
}

void wy_progress_bar_clear(wy_progress_bar *bar)
{
    if (bar->drawn_us)
        (void)fputs("\r\033[K", stderr);
    bar->drawn_us = 0;
}
