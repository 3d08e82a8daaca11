/* What the sheets of an .xlsx workbook share: their list, their texts and their formats (ECMA-376 part 1, 18). */
#pragma once

#include "readers/table/xlsx/part.h"

typedef struct {
    char *name, *path;
    bool is_hidden;
} wy_xlsx_tab;

/* A text that is gathered from the runs inside an element. */
typedef struct {
    GString *text;
    bool is_phonetic; /* within a guide to pronunciation, which is no part of it */
} wy_xlsx_runs;

typedef struct {
    wy_zip *zip;  /* borrowed */
    GArray *tabs; /* of wy_xlsx_tab: the sheets that have cells, which those of a chart have not */
    bool is_from_1904;
    bool is_uncalculated; /* its writer asks for every formula to be worked out on loading */
    GByteArray *styles;   /* for each, what wy_xlsx_format_shows gives */

    char *letters; /* the shared texts, each with its NUL */
    size_t letter_count, letter_capacity;
    guint32 *starts;
    size_t text_count, text_capacity;
} wy_xlsx_book;

/* Whether the zip file is a workbook. */
bool wy_is_xlsx(const wy_zip *zip);

/* Reads all but the sheets. */
wy_xlsx_book *wy_xlsx_book_read(wy_zip *zip, GError **error);
void wy_xlsx_book_free(wy_xlsx_book *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_xlsx_book, wy_xlsx_book_free)

/* Appends the text of an element, with a space for each control character. Fails if the whole gets too long. */
bool wy_xlsx_append_text(GString *whole, const char *text, GError **error);
/* Call these for each element that opens and that closes within a text. */
void wy_xlsx_runs_open(wy_xlsx_runs *runs, const char *name);
bool wy_xlsx_runs_close(wy_xlsx_runs *runs, const char *name, const char *text, GError **error);
