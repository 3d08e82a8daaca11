/* A workbook stores dates, times and percentages as plain numbers, and only a cell's format tells them apart. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What a format shows, as a set. With none of them it is a plain number. */
enum { WY_SHOWS_PERCENT = 1, WY_SHOWS_DAY = 2, WY_SHOWS_YEAR = 4, WY_SHOWS_CLOCK = 8, WY_SHOWS_ELAPSED = 16 };

typedef struct {
    bool is_from_1904; /* as older Excel for the Mac counts days; otherwise from 1899-12-30 */
    gint64 last_ms;    /* the date before, since 1970; 0 at first */
} wy_xlsx_dates;

/* What the format shows that has this `code`, or else this built-in `id` (ECMA-376 part 1, 18.8.30 and 18.8.31). */
guint8 wy_xlsx_format_shows(const char *code, guint64 id);

/* Appends a stored `number` as a table spells it: 2025-03-03 14:30:00, 14:30:00, 80% or 0.8. */
void wy_xlsx_spell(GString *text, const char *number, guint8 shows, wy_xlsx_dates *dates);
