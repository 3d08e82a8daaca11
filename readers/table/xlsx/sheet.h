/* A sheet of a workbook as CSV text, with a line for each row, so that a line's number is the row's. */
#pragma once

#include "readers/table/selection.h"
#include "readers/table/xlsx/book.h"

typedef struct wy_xlsx_sheet wy_xlsx_sheet;

/* The names of the sheets that hold anything, with or without the hidden ones. The caller frees them. */
GStrv wy_xlsx_filled_sheets(const wy_xlsx_book *book, bool with_hidden, GError **error);

/* Opens the selected sheet, or else the only one in view that holds anything. It borrows `book`. */
wy_xlsx_sheet *wy_xlsx_sheet_open(const wy_xlsx_book *book, const wy_selection *selection, GError **error);
void wy_xlsx_sheet_free(wy_xlsx_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_xlsx_sheet, wy_xlsx_sheet_free)

/* Fills in up to `most` bytes and returns how many: 0 at the end, or -1 on failure. */
gssize wy_xlsx_sheet_read(wy_xlsx_sheet *sheet, char *buffer, size_t most, GError **error);
