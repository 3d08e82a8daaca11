/* A sheet of a workbook as CSV text, with a line for each row, so that a line's number is the row's. */
#pragma once

#include "readers/table/xlsx/book.h"

typedef struct wy_xlsx_sheet wy_xlsx_sheet;

/* Finds out whether a sheet holds anything, reading no more of it than it must. */
bool wy_xlsx_sheet_is_filled(const wy_xlsx_book *book, const wy_xlsx_tab *tab, bool *is_filled, GError **error);

/* It borrows `book`. */
wy_xlsx_sheet *wy_xlsx_sheet_open(const wy_xlsx_book *book, const wy_xlsx_tab *tab, GError **error);
void wy_xlsx_sheet_free(wy_xlsx_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_xlsx_sheet, wy_xlsx_sheet_free)

/* Fills in up to `most` bytes and returns how many: 0 at the end, or -1 on failure. */
gssize wy_xlsx_sheet_read(wy_xlsx_sheet *sheet, char *buffer, size_t most, GError **error);
