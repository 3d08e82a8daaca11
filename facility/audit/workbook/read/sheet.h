/* Reading a workbook's files. A problem is noted and the reading goes on, so that all are reported at once. */
#pragma once

#include "facility/audit/workbook/model.h"
#include "readers/time/times.h"

#define WY_MOST_KW 1e7
/* A scenario has at most so many times the equipment or the rates of base. */
#define WY_MOST_SCALE 100
/* What wy_cell_time() gives for a cell that it rejected. */
#define WY_BAD_TIME INT64_MIN
/* The optional columns that wy_sheet_cite() reads. */
#define WY_CITATION_COLUMNS "label", "source_url", "source_date", "owner", "notes"

typedef struct {
    wy_workbook *book;
    wy_workbook_file file;
    wy_table *table;
    void *data;
    wy_times *times;
    wy_moment moment; /* the last that wy_cell_time() read */
} wy_sheet;

typedef struct {
    wy_workbook_file file;
    const char *const *required, *const *optional; /* columns; any other draws a warning */
    size_t most_rows;
    void (*read_row)(wy_sheet *sheet);
    void *data;
} wy_sheet_spec;

/* Does nothing if an optional file is missing. */
void wy_sheet_read(wy_workbook *book, const wy_sheet_spec *spec);

/* The place of the present row. */
wy_citation wy_sheet_row(const wy_sheet *sheet);
/* The same with its evidence, which it adds to the workbook's citations. */
wy_citation wy_sheet_cite(wy_sheet *sheet, const char *about);

void wy_reject(wy_workbook *book, wy_citation row, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The message goes on from the cell, as with wy_fail_cell(). */
void wy_reject_cell(wy_sheet *sheet, const char *column, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A cell is blank if it is empty, stands for no value, or has no column. */
bool wy_cell_is_blank(const wy_sheet *sheet, const char *column);
/* Rejects a blank, and returns whether there was none. */
bool wy_cell_require(wy_sheet *sheet, const char *column);
/* It lives as long as the workbook. */
const char *wy_cell_text(wy_sheet *sheet, const char *column);
/* NAN if it is blank or rejected. */
double wy_cell_number(wy_sheet *sheet, const char *column, double least, double most);
/* Likewise a fraction, written as one or with a per cent sign; with `in_percent` that sign may be left out. */
double wy_cell_fraction(wy_sheet *sheet, const char *column, bool in_percent, double most);
wy_tick wy_cell_time(wy_sheet *sheet, const char *column, wy_tick if_blank);
/* The index among the first `count` names, whatever the case, spaces and hyphens; `count` if blank, -1 if rejected. */
int wy_cell_choice(wy_sheet *sheet, const char *column, const char *const *names, int count);
/* Two times, which are rejected unless the second is later. Returns whether both stand. Blanks are open ends. */
bool wy_cell_span(wy_sheet *sheet, const char *from_column, const char *to_column, wy_tick *from, wy_tick *to);

/* The inventory's group of that name, or NULL after rejecting `row`. */
wy_group *wy_workbook_group(wy_workbook *book, wy_citation row, const char *name);
/* A title whose key no other of its `kind` has. */
wy_title wy_title_new(wy_workbook *book, const char *kind, const char *text, guint index);
/* Raises a level of the group over [from, to). */
void wy_group_raise(wy_group *group, wy_group_level level, wy_tick from, wy_tick to, int64_t amount);

/* In this order. */
void wy_read_scenario(wy_workbook *book);
void wy_read_period(wy_workbook *book); /* which the one above calls */
void wy_read_inventory(wy_workbook *book);
void wy_read_phases(wy_workbook *book);
void wy_read_pue(wy_workbook *book);
void wy_read_blocks(wy_workbook *book);
void wy_read_telemetry(wy_workbook *book);
/* Rejects the times that no phase or reading explains, and gives each phase its time in service. */
void wy_check_coverage(wy_workbook *book);
/* Gives each group its scale and each phase its power, in every scenario. */
void wy_apply_scenarios(wy_workbook *book);

/* Whether hours, as someone rounded them, agree with a length. */
static inline bool wy_hours_agree(double hours, wy_tick length)
{
    return isnan(hours) || fabs(hours - wy_hours(length)) <= 0.051;
}

/* Rejects a PUE below 1, unless the row's `review` is filled in. */
void wy_check_pue(wy_sheet *sheet, double pue);
