/* Text laid out for a terminal of 80 columns. All of it passes through wy_format_printable(). */
#pragma once

#include "core/error.h"

typedef enum { WY_PLAIN, WY_BOLD, WY_DIM } wy_style;

typedef struct wy_screen wy_screen;

/* Styles show only if `styled`. */
wy_screen *wy_screen_new(bool styled);
/* Frees the screen and returns its text, which the caller frees. */
char *wy_screen_finish(wy_screen *screen);

/* A paragraph, wrapped at spaces. An empty one leaves nothing. */
void wy_screen_say(wy_screen *screen, wy_style style, const char *text);
/* Puts an empty line before whatever comes next, unless that is the first. */
void wy_screen_gap(wy_screen *screen);

/* Cells gather into a table, which a paragraph or a gap ends. A table that is too wide wraps its text, or else
 * continues below with its first column repeated. Empty columns take no room. */
void wy_screen_row(wy_screen *screen);
void wy_screen_left(wy_screen *screen, wy_style style, const char *text);
void wy_screen_right(wy_screen *screen, wy_style style, const char *text);
/* Has the table at hand repeat so many columns, as far as they fit in half the width. */
void wy_screen_repeat(wy_screen *screen, unsigned columns);
