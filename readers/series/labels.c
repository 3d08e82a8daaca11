#include "readers/series/labels.h"

#include <string.h>

#include "readers/excerpt.h"
#include "readers/table/numeral.h"

enum { MOST_COLUMNS = 32, MOST_LABELS = 12 };

#define SERIES "^(meter|p?node|nmi|mpan|channel|site|device|sensor|(settlement.?)?point|entity|station|location)"
#define ID "[ _]?(id|name|number|no)$"

/* A cell's text, and the rows that have it. */
typedef struct {
    char *text;
    int64_t first, least, most, rows;
} label;

typedef struct {
    int column;
    label labels[MOST_LABELS];
    int count;
    bool has_more;
} watched;

struct wy_labels {
    const wy_table *table;
    int count;
    watched columns[MOST_COLUMNS];
};

wy_labels *wy_labels_new(const wy_table *table, int time, int value)
{
    wy_labels *labels = g_new0(wy_labels, 1);
    labels->table = table;
    const char *const *names = wy_table_names(table);
    for (int i = 0; time != WY_NO_COLUMN && names[i] && labels->count < MOST_COLUMNS; i++)
        if (i != time && i != value && *names[i] &&
            !wy_fits("time(?!.?series)|date|dst|repeated|^tz$|^\\d+:", names[i]))
            labels->columns[labels->count++].column = i;
    return labels;
}

void wy_labels_free(wy_labels *labels)
{
    for (int i = 0; labels && i < labels->count; i++)
        for (int j = 0; j < labels->columns[i].count; j++)
            g_free(labels->columns[i].labels[j].text);
    g_free(labels);
}

void wy_labels_note(wy_labels *labels, int64_t time)
{
    for (watched *own = labels->columns; own < labels->columns + labels->count; own++) {
        const char *text = wy_table_text(labels->table, own->column);
        label *found = own->labels, *end = found + own->count;
        while (found < end && (*found->text != *text || strcmp(found->text, text) != 0))
            found++;
        own->has_more |= found == own->labels + MOST_LABELS;
        if (found == own->labels + MOST_LABELS || !*text)
            continue;
        if (found == end)
            own->labels[own->count++] = (label){g_strdup(text), time, time, time};
        found->least = MIN(found->least, time);
        found->most = MAX(found->most, time);
        found->rows++;
    }
}

/* How surely the column names series: 0 if it does not. */
static int certainty(const watched *own, const char *heading, bool has_clash)
{
    bool overlaps = false, starts_together = false;
    for (const label *one = own->labels; one < own->labels + own->count; one++)
        for (const label *other = own->labels; other < one; other++) {
            overlaps |= one->least < other->most && other->least < one->most && MIN(one->rows, other->rows) > 1;
            starts_together |= one->first == other->first;
        }
    if (!overlaps && !starts_together)
        return 0;
    wy_numeral number;
    bool is_text = !wy_numeral_scan(own->labels->text, &number) || *number.rest;
    if (wy_fits(SERIES ID, heading) || (is_text && wy_fits(SERIES "$", heading)))
        return overlaps || has_clash ? 4 + is_text : 0;
    bool recurs = own->labels->rows > 1 && own->labels[1].rows > 1;
    if (!has_clash || !(is_text || (recurs && starts_together)))
        return 0;
    return starts_together ? 2 + is_text : wy_fits("name|zone|area|region|type|direction|unit|model", heading);
}

bool wy_labels_check(const wy_labels *labels, const wy_file_keys *keys, bool has_clash, GError **error)
{
    const char *const *headings = wy_table_names(labels->table), *names[MOST_LABELS + 1] = {0};
    const watched *best = NULL;
    for (int i = 0, most = 0; i < labels->count; i++) {
        int own = certainty(&labels->columns[i], headings[labels->columns[i].column], has_clash);
        best = own > most ? &labels->columns[i] : best;
        most = MAX(most, own);
    }
    for (int i = 0; best && i < best->count; i++)
        names[i] = best->labels[i].text;
    return !best || wy_fail_several_series(keys, headings[best->column], names, best->has_more, error);
}

bool wy_fail_several_series(const wy_file_keys *keys, const char *heading, const char *const *names, bool has_more,
                            GError **error)
{
    g_autofree char *list = wy_quoted_list(names);
    wy_excerpt column = wy_excerpt_of(heading), first = wy_excerpt_of(*names);
    bool is_flag = !g_strcmp0(keys->lead, "--");
    g_autofree char *example = is_flag ? g_strdup_printf(" '%s=%s'", column.text, first.text)
                                       : g_strdup_printf(": {%s: %s}", column.text, first.text);
    return wy_fail(error, "%s holds a series for each \"%s\": %s%s; pick one, as with %s%s%s", keys->file, column.text,
                   list, has_more && !g_str_has_suffix(list, "...") ? ", ..." : "",
                   wy_setting(keys->lead, "where").text, example,
                   keys->lead ? "" : ", or set id_column if the rows are of several meters");
}
