/* A progress bar on a terminal for work that lasts over a second, and Ctrl-C as a clean way to stop it. */
#pragma once

#include "facility/load/load.h"

typedef struct {
    int64_t began_us, drawn_us; /* `drawn_us` is 0 until there is a bar */
    bool is_visible;
    const char *label; /* what is being done, or NULL; set it after the start */
} wy_progress_bar;

/* From now on SIGINT, SIGTERM and SIGHUP cancel at the next report, so that staged files are removed. A second signal
 * ends the program at once. */
wy_progress wy_progress_bar_start(wy_progress_bar *bar);
/* Erases the bar. */
void wy_progress_bar_clear(wy_progress_bar *bar);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_progress_bar, wy_progress_bar_clear)

/* The signal that asked to stop, or 0. */
int wy_stop_signal(void);
