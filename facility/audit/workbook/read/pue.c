/* pue.csv: a PUE for the workbook's period and boundary, in one row or in several that share the period out. */
#include <inttypes.h>

#include "facility/audit/workbook/read/sheet.h"
#include "readers/excerpt.h"

#define MOST_MWH 1e10

void wy_check_pue(wy_sheet *sheet, double pue)
{
    if (!(pue < 1))
        return;
    if (wy_cell_is_blank(sheet, "review"))
        wy_reject(sheet->book, wy_sheet_row(sheet),
                  "a PUE of %g is below 1, which takes a meter or a boundary at fault; correct it, or record who "
                  "reviewed it and when in a column \"review\"",
                  pue);
    else
        wy_warn_of_row(sheet->book->notes, sheet->book, wy_sheet_row(sheet),
                       "a PUE of %g is below 1, and stands on its review: %s", pue, wy_cell_text(sheet, "review"));
}

static double read_ratio(wy_sheet *sheet)
{
    double total_mwh = wy_cell_number(sheet, "total_energy_mwh", 0, MOST_MWH);
    double it_mwh = wy_cell_number(sheet, "it_energy_mwh", 0, MOST_MWH);
    double stated = wy_cell_number(sheet, "pue", 0, 100), ratio = total_mwh / it_mwh;
    if (it_mwh == 0 || ratio > 100) {
        wy_reject_cell(sheet, "it_energy_mwh", "is too small to give a PUE; correct it, or leave it blank");
        return NAN;
    }
    if (fabs(stated - ratio) > 0.0051) /* a PUE is given to two decimals */
        wy_reject_cell(sheet, "pue", "disagrees with the energies, whose ratio is %.3f; correct one of them", ratio);
    double pue = isnan(ratio) ? stated : ratio;
    wy_check_pue(sheet, pue);
    return pue;
}

static void read_row(wy_sheet *sheet)
{
    wy_workbook *book = sheet->book;
    wy_pue_row row = {wy_sheet_cite(sheet, "pue"), .pue = read_ratio(sheet),
                      .category = wy_cell_text(sheet, "measurement_category")};
    const char *boundary = wy_workbook_text(book, WY_INPUT_BOUNDARY, "site");
    if (book->is_whole[WY_SCENARIO_FILE] && wy_cell_require(sheet, "boundary_id") &&
        g_ascii_strcasecmp(wy_cell_text(sheet, "boundary_id"), boundary) != 0)
        wy_reject_cell(sheet, "boundary_id",
                       "is another boundary than the workbook's, \"%s\"; use a PUE of that one, or state boundary_id "
                       "in scenario.csv",
                       wy_excerpt_of(boundary).text);
    bool *has_bad_dates = sheet->data;
    if (wy_cell_require(sheet, "period_start") && wy_cell_require(sheet, "period_end") &&
        wy_cell_span(sheet, "period_start", "period_end", &row.from, &row.to))
        g_ptr_array_add(book->pues, g_memdup2(&row, sizeof row));
    else
        *has_bad_dates = true;
}

static int by_start(const void *a, const void *b)
{
    wy_tick first = (*(const wy_pue_row *const *)a)->from, second = (*(const wy_pue_row *const *)b)->from;
    return (first > second) - (first < second);
}

static void check_periods(wy_workbook *book)
{
    g_ptr_array_sort(book->pues, by_start);
    wy_tick length = book->period.length, reached = 0;
    for (guint i = 0; i < book->pues->len; i++) {
        const wy_pue_row *row = book->pues->pdata[i];
        if (row->from != reached || row->to > length || (i + 1 == book->pues->len && row->to < length))
            wy_reject(book, row->cite,
                      "this PUE is of another period, %s to %s; the rows must cover %s to %s, once and no more",
                      wy_workbook_time(book, row->from).text, wy_workbook_time(book, row->to).text,
                      wy_workbook_time(book, 0).text, wy_workbook_time(book, length).text);
        reached = CLAMP(row->to, reached, length);
    }
}

void wy_read_pue(wy_workbook *book)
{
    bool has_bad_dates = false;
    wy_sheet_read(book, &(wy_sheet_spec){WY_PUE_FILE, WY_NAMES("period_start", "period_end", "boundary_id"),
                                         WY_NAMES("total_energy_mwh", "it_energy_mwh", "pue", "measurement_category",
                                                  "review", WY_CITATION_COLUMNS),
                                         10000, read_row, &has_bad_dates});
    if (book->period.length && book->is_whole[WY_PUE_FILE] && !has_bad_dates)
        check_periods(book);
}
