/* The evidence for each input, and what it lacks. */
#include "facility/audit/workbook/figures.h"

/* Such as "no label, no date"; empty if the row lacks nothing. The caller frees it. */
static char *lacks_of(const wy_citation *row)
{
    const char *lacks[] = {
        row->label == WY_UNLABELLED ? "no label" : NULL, row->label == WY_LABEL_HYPOTHETICAL ? "hypothetical" : NULL,
        *row->source ? NULL : "no source", *row->date ? NULL : "no date", *row->owner ? NULL : "no owner"};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lacks); i++)
        if (lacks[i])
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", lacks[i]);
    return g_string_free(text, FALSE);
}

static bool lacks_the_same(const wy_citation *row, const wy_citation *first, const char *lacks)
{
    g_autofree char *own = lacks_of(row);
    return row->file == first->file && g_str_equal(row->owner, first->owner) && g_str_equal(own, lacks);
}

/* Neighbouring rows that lack the same make one gap. */
static void find_in_citations(const GArray *citations, wy_frame *list)
{
    for (guint first = 0, end; first < citations->len; first = end) {
        const wy_citation *row = &g_array_index(citations, wy_citation, first);
        g_autofree char *lacks = lacks_of(row);
        end = first + 1;
        while (end < citations->len && lacks_the_same(&g_array_index(citations, wy_citation, end), row, lacks))
            end++;
        if (*lacks && end - first > 1)
            wy_add_gap(list, *row, "evidence for %u rows: %s", end - first, lacks);
        else if (*lacks)
            wy_add_gap(list, *row, "evidence for %s: %s", *row->about ? row->about : "this row", lacks);
    }
}

void wy_report_evidence(const GArray *citations, wy_frame *gaps)
{
    find_in_citations(citations, gaps);
    wy_frame *table = wy_result_add_frame(gaps->owner, "evidence", false);
    for (guint i = 0; i < citations->len; i++) {
        const wy_citation *row = &g_array_index(citations, wy_citation, i);
        wy_frame_put_text(table, "where", wy_citation_place(row).text);
        wy_frame_put_text(table, "input", row->about);
        wy_frame_put_text(table, "label", wy_evidence_names[row->label]);
        wy_frame_put_text(table, "source", row->source);
        wy_frame_put_text(table, "date", row->date);
        wy_frame_put_text(table, "owner", row->owner);
    }
}
