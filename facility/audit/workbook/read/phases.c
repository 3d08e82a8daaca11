/* phases.csv: what each group draws, from when to when. */
#include <inttypes.h>

#include "facility/audit/workbook/read/sheet.h"
#include "readers/excerpt.h"

const char *const wy_basis_names[] = {"measured", "modeled", "maximum", "off", "unknown", "modelled"};

static const wy_title *open_title(wy_workbook *book, const char *name)
{
    g_autofree char *folded = wy_folded(name);
    wy_title *title = g_hash_table_lookup(book->phase_titles_by_name, folded);
    if (!title) {
        title = g_new(wy_title, 1);
        *title = wy_title_new(book, "phase", name, book->phase_titles->len);
        g_ptr_array_add(book->phase_titles, title);
        g_hash_table_insert(book->phase_titles_by_name, g_steal_pointer(&folded), title);
    }
    return title;
}

static wy_basis read_basis(wy_sheet *sheet)
{
    if (!wy_cell_require(sheet, "power_basis"))
        return WY_BASIS_UNKNOWN;
    int basis = wy_cell_choice(sheet, "power_basis", wy_basis_names, G_N_ELEMENTS(wy_basis_names));
    if (basis > WY_BASIS_UNKNOWN)
        return WY_BASIS_MODELED;
    return basis < 0 ? WY_BASIS_UNKNOWN : (wy_basis)basis;
}

/* Keeps the columns that the basis reads. A measured phase may have either as its plan. */
static void read_power(wy_sheet *sheet, wy_phase *phase)
{
    wy_basis basis = phase->basis = read_basis(sheet);
    double load_factor = wy_cell_fraction(sheet, "load_factor", false, 1);
    double average_kw = wy_cell_number(sheet, "average_kw", 0, WY_MOST_KW);
    if (!isnan(load_factor) && basis != WY_BASIS_MAXIMUM && (basis != WY_BASIS_MEASURED || !isnan(average_kw))) {
        wy_warn_of_row(sheet->book->notes, sheet->book, phase->cite, "load_factor is not used, as power_basis is %s",
                       wy_basis_names[basis]);
        load_factor = NAN;
    }
    if (!isnan(average_kw) && basis > WY_BASIS_MODELED) {
        wy_warn_of_row(sheet->book->notes, sheet->book, phase->cite, "average_kw is not used, as power_basis is %s",
                       wy_basis_names[basis]);
        average_kw = NAN;
    }
    for (int scenario = 0; scenario < WY_CASES; scenario++) {
        phase->load_factor[scenario] = load_factor;
        phase->average_kw[scenario] = basis == WY_BASIS_OFF ? 0 : average_kw;
    }
    phase->peak_kw = wy_cell_number(sheet, "peak_kw", 0, WY_MOST_KW);
    phase->it_mwh = wy_cell_number(sheet, "it_mwh", 0, WY_MOST_KW * wy_hours(WY_LONGEST) / 1000);
    if (phase->peak_kw < average_kw)
        wy_reject_cell(sheet, "peak_kw", "is below average_kw; raise it, or leave it blank");
}

static bool read_dates(wy_sheet *sheet, wy_phase *phase)
{
    wy_workbook *book = sheet->book;
    double hours = wy_cell_number(sheet, "hours", 0, wy_hours(WY_LONGEST));
    if (!wy_cell_require(sheet, "start") || !wy_cell_require(sheet, "end") ||
        !wy_cell_span(sheet, "start", "end", &phase->from, &phase->to))
        return false;
    if (!wy_hours_agree(hours, phase->to - phase->from))
        wy_reject_cell(sheet, "hours", "disagrees with the dates, which are %g hours apart; the end is exclusive",
                       wy_hours(phase->to - phase->from));
    if (book->period.length && (phase->from < 0 || phase->to > book->period.length))
        wy_reject(book, phase->cite, "the phase has hours outside the period, %s to %s; cut it, or change scenario.csv",
                  wy_workbook_time(book, 0).text, wy_workbook_time(book, book->period.length).text);
    return true;
}

static void read_row(wy_sheet *sheet)
{
    wy_workbook *book = sheet->book;
    wy_phase phase = {wy_sheet_cite(sheet, wy_cell_text(sheet, "phase")), book->phases->len};
    wy_group *group = wy_cell_require(sheet, "asset_group")
                          ? wy_workbook_group(book, phase.cite, wy_cell_text(sheet, "asset_group"))
                          : NULL;
    wy_cell_require(sheet, "phase");
    bool has_dates = read_dates(sheet, &phase);
    read_power(sheet, &phase);
    if (group && !has_dates)
        group->has_bad_dates = true;
    if (!group || !has_dates)
        return;
    phase.group = group;
    phase.title = open_title(book, phase.cite.about);
    wy_phase *kept = g_memdup2(&phase, sizeof phase);
    g_ptr_array_add(book->phases, kept);
    g_ptr_array_add(group->phases, kept);
}

static int by_start(const void *a, const void *b)
{
    wy_tick first = (*(const wy_phase *const *)a)->from, second = (*(const wy_phase *const *)b)->from;
    return (first > second) - (first < second);
}

static void check_overlaps(wy_workbook *book, wy_group *group)
{
    g_ptr_array_sort(group->phases, by_start);
    const wy_phase *latest = NULL;
    for (guint i = 0; i < group->phases->len; i++) {
        const wy_phase *phase = group->phases->pdata[i];
        if (latest && phase->from < latest->to)
            wy_reject(book, phase->cite,
                      "\"%s\" overlaps \"%s\" (row %" PRId64 ") for %g hours from %s; a group has one phase at a time",
                      wy_excerpt_of(phase->title->text).text, wy_excerpt_of(latest->title->text).text,
                      latest->cite.line, wy_hours(MIN(phase->to, latest->to) - phase->from),
                      wy_workbook_time(book, phase->from).text);
        if (!latest || phase->to > latest->to)
            latest = phase;
    }
}

void wy_read_phases(wy_workbook *book)
{
    wy_sheet_read(
        book, &(wy_sheet_spec){WY_PHASES_FILE, WY_NAMES("phase", "start", "end", "asset_group", "power_basis"),
                               WY_NAMES("hours", "load_factor", "average_kw", "it_mwh", "peak_kw", WY_CITATION_COLUMNS),
                               100000, read_row});
    for (guint i = 0; i < book->groups->len; i++)
        check_overlaps(book, book->groups->pdata[i]);
}
