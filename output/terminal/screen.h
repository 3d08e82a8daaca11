/* Text laid out for a terminal of 80 columns. All of it passes through wy_format_printable(). */
#pragma once

#include "core/error.h"

typedef enum { WY_PLAIN, WY_BOLD, WY_DIM } wy_style;

typedef struct wy_screen wy_screen;

/* Styles show only if `styled`. */
wy_screen *wy_screen_new(bool styled);
/* Frees the screen and returns its text, which the caller frees. */
char *wy_screen_finish(wy_screen *screen);

/* Adds a paragraph, as printf would write it, wrapped at spaces. An empty one leaves nothing. */
void wy_screen_print(wy_screen *screen, wy_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Puts an empty line before whatever comes next, unless that is the first. */
void wy_screen_gap(wy_screen *screen);

/* Cells gather into a table, which a paragraph or a gap ends. A table that is too wide wraps its text, or else
 * continues below with its first column repeated. Empty columns take no room. */
void wy_screen_row(wy_screen *screen);
void wy_screen_left(wy_screen *screen, wy_style style, const char *text);
void wy_screen_right(wy_screen *screen, wy_style style, const char *text);
/* Adds a row of two cells: `label`, and `text` in `style`. Adds nothing if `text` is NULL or empty. */
void wy_screen_pair(wy_screen *screen, const char *label, wy_style style, const char *text);
/* If the current table has to be split, repeats its first `columns` in each part, as far as they fit in half the width.
 */
void wy_screen_repeat(wy_screen *screen, unsigned columns);
