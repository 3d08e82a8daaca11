/* What is still unknown, and who should find out. */
#include "facility/audit/workbook/figures.h"

const char *const wy_gap_kinds[] = {"capacity", "energy", "evidence", "commercial", "carbon", "schedule", NULL};

const wy_term wy_gap_terms[] = {
    {"gaps.*", "", "Gaps: *",
     "Table: what a workbook leaves unknown about capacity, energy, evidence, commercial terms, carbon or the "
     "schedule."},
    {"gaps.*.gap", "", "What is unknown", "In words."},
    {"gaps.*.where", "", "Where", "The file, and the row if there is one."},
    {"gaps.*.owner", "", "Owner", "That row's owner, or unassigned."},
    {"evidence", "", "Evidence", "Table: a row for each input of a workbook."},
    {"evidence.where", "", "Where", "The file and the row."},
    {"evidence.input", "", "Input", "The group, phase, block or input that the row is about."},
    {"evidence.label", "", "Label", "As stated, or unlabelled."},
    {"evidence.source", "", "Source", "As stated."},
    {"evidence.date", "", "Date", "Of the source, or else of the row's review."},
    {"evidence.owner", "", "Owner", "As stated."},
    {0},
};

typedef struct {
    wy_frame *capacity, *energy, *evidence, *commercial, *carbon, *schedule;
} lists;

void wy_add_gap(wy_frame *list, wy_citation row, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    wy_frame_put_text(list, "gap", text);
    wy_frame_put_text(list, "where", wy_citation_place(&row).text);
    wy_frame_put_text(list, "owner", row.owner && *row.owner ? row.owner : "unassigned");
}

/* A row with a blank value gives the gap its owner. */
static void need_input(const wy_workbook *book, wy_input_name name, wy_frame *list, const char *what)
{
    const wy_assumption *row = wy_workbook_assumption(book, WY_BASE_CASE, name);
    if (!row || isnan(row->number))
        wy_add_gap(list, row ? row->cite : (wy_citation){WY_SCENARIO_FILE}, "%s (%s)", what, wy_input_names[name]);
}

static void find_in_inputs(const wy_workbook *book, const lists *gaps)
{
    need_input(book, WY_INPUT_FACILITY_PEAK_KW, gaps->capacity, "the facility's peak");
    need_input(book, WY_INPUT_CONTRACT_KW, gaps->capacity, "the most that the site may draw");
    need_input(book, WY_INPUT_EMISSION_FACTOR, gaps->carbon, "the grid's emission factor");
    need_input(book, WY_INPUT_MARKET_FACTOR, gaps->carbon, "the market-based factor");
    for (int scenario = 0; scenario < WY_CASES; scenario++)
        if (!book->has_case[scenario])
            wy_add_gap(gaps->energy, (wy_citation){WY_SCENARIO_FILE}, "a %s scenario", wy_case_names[scenario]);
    for (guint i = 0; i < book->assumptions->len; i++) {
        const wy_assumption *row = book->assumptions->pdata[i];
        bool is_carbon = row->name == WY_INPUT_EMISSION_FACTOR || row->name == WY_INPUT_MARKET_FACTOR;
        bool is_rate = row->name == WY_INPUT_ENERGY_RATE || row->name == WY_INPUT_DEMAND_RATE;
        if (row->scenario != WY_BASE_CASE && isnan(row->number))
            wy_add_gap(is_carbon ? gaps->carbon
                       : is_rate ? gaps->commercial
                                 : gaps->energy,
                       row->cite, "%s in the %s scenario", wy_input_names[row->name], wy_case_names[row->scenario]);
        if (row->is_doubted && row->scenario == WY_BASE_CASE && !isnan(row->number))
            wy_add_gap(is_carbon ? gaps->carbon : gaps->evidence, row->cite, "a firm %s, as its confidence is low",
                       wy_input_names[row->name]);
    }
}

static void find_in_inventory(const wy_workbook *book, const lists *gaps)
{
    for (guint i = 0; i < book->assets->len; i++) {
        const wy_asset *asset = book->assets->pdata[i];
        const char *name = asset->cite.about;
        if (isnan(asset->rated_kw))
            wy_add_gap(gaps->capacity, asset->cite, "the quantity or the maximum of %s", name);
        if (asset->has_old_source)
            wy_add_gap(gaps->evidence, asset->cite, "a source for %s that is as new as its configuration", name);
        if (asset->from == -WY_NEVER)
            wy_add_gap(gaps->schedule, asset->cite, "when %s enters service; it counts from the period's start", name);
        else if (asset->from >= 0 && asset->cite.label >= WY_LABEL_HYPOTHETICAL)
            wy_add_gap(gaps->schedule, asset->cite, "a firm date for %s to enter service, as the row is %s", name,
                       wy_evidence_names[asset->cite.label]);
    }
    for (guint i = 0; i < book->groups->len; i++) {
        const wy_group *group = book->groups->pdata[i];
        if (!wy_group_is_metered(book, group))
            wy_add_gap(gaps->energy, (wy_citation){WY_TELEMETRY_FILE, .owner = group->cite.owner},
                       "meter readings for %s", group->title.text);
    }
}

/* A phase without an owner has its group's. */
static wy_citation owned_row(const wy_phase *phase)
{
    wy_citation row = phase->cite;
    row.owner = *row.owner ? row.owner : phase->group->cite.owner;
    return row;
}

static void find_in_phases(const wy_workbook *book, const wy_frame *table, const lists *gaps)
{
    for (guint i = 0; i < book->phases->len; i++) {
        const wy_phase *phase = book->phases->pdata[i];
        const char *name = phase->title->text, *group = phase->group->title.text;
        wy_citation row = owned_row(phase);
        if (phase->basis == WY_BASIS_MEASURED && phase->metered < phase->in_service)
            wy_add_gap(gaps->energy, row, "readings for %g hours of %s in %s",
                       wy_hours(phase->in_service - phase->metered), group, name);
        else if (isnan(g_array_index(wy_frame_column(table, "energy_mwh")->numbers, double, i)))
            wy_add_gap(gaps->energy, row, "the power of %s in %s", group, name);
        if (phase->in_service < phase->to - phase->from && phase->basis != WY_BASIS_OFF)
            wy_add_gap(gaps->schedule, row, "equipment for %g hours of %s in %s, which count as zero",
                       wy_hours(phase->to - phase->from - phase->in_service), group, name);
    }
}

/* One for each group: its first phase whose mean stands in for its peak. */
static void find_peaks(const wy_workbook *book, wy_frame *list)
{
    for (guint i = 0; i < book->groups->len; i++) {
        const wy_group *group = book->groups->pdata[i];
        for (guint k = 0; k < group->phases->len; k++) {
            const wy_phase *phase = group->phases->pdata[k];
            bool is_stated = phase->basis == WY_BASIS_MODELED || phase->basis == WY_BASIS_MAXIMUM;
            if (!is_stated || !phase->in_service || !isnan(phase->peak_kw) || phase->load_factor[WY_BASE_CASE] == 1)
                continue;
            wy_add_gap(list, owned_row(phase), "the peak of %s (peak_kw); the IT peak rests on its mean",
                       group->title.text);
            break;
        }
    }
}

static void find_in_pues(const wy_workbook *book, const lists *gaps)
{
    const wy_assumption *own = wy_workbook_assumption(book, WY_BASE_CASE, WY_INPUT_PUE);
    if (own && !isnan(own->number))
        return;
    if (!book->pues->len)
        wy_add_gap(gaps->energy, own ? own->cite : (wy_citation){WY_PUE_FILE}, "the PUE");
    const char *told_owner = NULL; /* so that twelve months without a category make one gap */
    for (guint i = 0; i < book->pues->len; i++) {
        const wy_pue_row *row = book->pues->pdata[i];
        if (isnan(row->pue))
            wy_add_gap(gaps->energy, row->cite, "the PUE from %s", wy_workbook_time(book, row->from).text);
        if (!isnan(row->pue) && !*row->category && g_strcmp0(row->cite.owner, told_owner) != 0) {
            wy_add_gap(gaps->evidence, row->cite, "the PUE's measurement category");
            told_owner = row->cite.owner;
        }
    }
}

static void find_in_tariff(const wy_workbook *book, wy_frame *list)
{
    const wy_rate_block *const *blocks = (const wy_rate_block *const *)book->blocks->pdata;
    if (!book->blocks->len)
        wy_add_gap(list, (wy_citation){WY_TARIFF_FILE}, "the tariff");
    else if (blocks[0]->effective > 0)
        wy_add_gap(list, blocks[0]->cite, "the rates before %s", wy_workbook_time(book, blocks[0]->effective).text);
    for (guint first = 0, count; first < book->blocks->len; first += count) {
        count = wy_blocks_of_date(book, first);
        bool has_demand = false, has_fixed = false;
        for (guint i = first; i < first + count; i++) {
            if (isnan(blocks[i]->energy_per_kwh))
                wy_add_gap(list, blocks[i]->cite, "the energy rate");
            has_demand |= !isnan(blocks[i]->demand_per_kw);
            has_fixed |= !isnan(blocks[i]->fixed_per_month);
        }
        if (!has_demand)
            wy_add_gap(list, blocks[first]->cite,
                       "the demand rate, which the total leaves out; write 0 if there is none");
        if (!has_fixed)
            wy_add_gap(list, blocks[first]->cite,
                       "the fixed charge, which the total leaves out; write 0 if there is none");
    }
}

void wy_report_gaps(const wy_workbook *book, wy_result *result)
{
    wy_result_declare(result, wy_gap_terms);
    lists gaps;
    wy_frame **in_order[] = {&gaps.capacity,   &gaps.energy, &gaps.evidence,
                             &gaps.commercial, &gaps.carbon, &gaps.schedule};
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++) {
        g_autofree char *name = g_strconcat("gaps.", wy_gap_kinds[i], NULL);
        *in_order[i] = wy_result_add_frame(result, name, false);
    }
    find_in_phases(book, wy_result_frame(result, "phases"), &gaps);
    find_peaks(book, gaps.capacity);
    find_in_pues(book, &gaps);
    find_in_inventory(book, &gaps);
    find_in_inputs(book, &gaps);
    find_in_tariff(book, gaps.commercial);
    wy_report_evidence(book->citations, gaps.evidence);
}
