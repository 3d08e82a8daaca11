#include "sim/scenario/shapes.h"

#include <string.h>

#include "core/builtin.h"
#include "core/keys/idle.h"
#include "readers/file_keys.h"
#include "readers/time/places.h"

struct wy_shape_keys {
    const wy_yaml *node;
    wy_file_keys source;
    const char *column;
    wy_items weights;
};

#define MOST_WEIGHT 1e12

static const char *const builtin_shapes[] = {"colocation", "inference", NULL};

#define COLUMN_KEY WY_KEY(wy_shape_keys, column, TEXT), "The file's column of weights; by default, `weight`."

const wy_section wy_week_section = {
    sizeof(wy_shape_keys),
    (const wy_key[]){
        {WY_OWN_FILE_KEY(wy_shape_keys, source),
         "A built-in shape, or a table with a row for each weight, in the order of `weights`, labelled by day and "
         "hour, or numbered by `hour_from_monday`.",
         .choices = builtin_shapes, .alternative = 1},
        {WY_INCLUDE_FILE_KEYS(wy_shape_keys, source, "where")},
        {COLUMN_KEY},
        {WY_KEY(wy_shape_keys, weights, NUMBER),
         "168 hours from Monday 00:00, the 24 hours of every day, or 7 days from Monday. Each is held for its span.",
         WY_LIST_OF, .max = MOST_WEIGHT, .alternative = 1},
        {0},
    },
    "file", "weights"};

const wy_section wy_season_section = {
    sizeof(wy_shape_keys),
    (const wy_key[]){
        {WY_OWN_FILE_KEY(wy_shape_keys, source),
         "A built-in shape, or a table with a row for each weight, in the order of `weights`, labelled by month, or at "
         "ascending `day_of_year`.",
         .choices = builtin_shapes, .alternative = 1},
        {WY_INCLUDE_FILE_KEYS(wy_shape_keys, source, "where")},
        {COLUMN_KEY},
        {WY_KEY(wy_shape_keys, weights, NUMBER),
         "Spread evenly over the year, each at the middle of its part (12 for months), with straight lines between.",
         WY_LIST_OF, .max = MOST_WEIGHT, .alternative = 1},
        {0},
    },
    "file", "weights"};

/* Weights, with the hour or the day of each if the table says. */
typedef struct {
    size_t count;
    bool has_places;
    double places[WY_YEAR_DAYS], weights[WY_YEAR_DAYS];
    wy_row_place labels[WY_YEAR_DAYS];
} points;

static bool read_point(wy_table *table, bool is_week, int place_column, int weight_column, points *read, GError **error)
{
    size_t at = read->count++;
    if (at == WY_YEAR_DAYS)
        return wy_fail_row(error, table, "a shape has at most %d rows; check the file", WY_YEAR_DAYS);
    double *weight = &read->weights[at], *place = &read->places[at];
    if (!wy_table_number(table, weight_column, weight, error))
        return false;
    if (*weight < 0 || *weight > MOST_WEIGHT)
        return wy_fail_cell(error, table, weight_column, "is out of range; a weight is from 0 to %g", MOST_WEIGHT);
    read->labels[at] = wy_row_place_of(table, weight_column);
    if (!read->has_places)
        return true;
    if (!wy_table_number(table, place_column, place, error))
        return false;
    if (is_week && *place != (double)at)
        return wy_fail_cell(error, table, place_column, "is out of order; list every hour from 0 to 167");
    if (!is_week && (*place < 1 || *place > WY_YEAR_DAYS || (at && *place <= place[-1])))
        return wy_fail_cell(error, table, place_column, "is out of order; days ascend from 1 to 366");
    return true;
}

/* The index that a row's labels give it among `count` weights, or -1 if it has none. */
static int labelled_index(wy_row_place label, bool is_week, size_t count, int first_hour)
{
    int hour = label.hour < 0 ? -1 : label.hour - first_hour;
    if (!is_week)
        return count == 12 ? label.month : -1;
    if (count == WY_WEEK_HOURS)
        return label.weekday < 0 ? -1 : label.weekday * 24 + hour;
    return count == 7 ? label.weekday : count == 24 ? hour : -1;
}

/* Puts the weights in the order that their labels give, if most rows have one. */
static bool follow_labels(const char *path, bool is_week, points *read, GError **error)
{
    int first_hour = 1;
    for (size_t i = 0; i < read->count; i++) {
        /* The hours of a day may go unlabelled, and are then in order. */
        if (is_week && read->count == WY_WEEK_HOURS && read->labels[i].hour < 0)
            read->labels[i].hour = (int)i % 24;
        first_hour &= read->labels[i].hour != 0;
    }
    if (!is_week && read->count < 12 && read->count && read->labels->month > 0)
        return wy_fail(error, "%s starts after January, and has only %zu rows; give a row to each month", path,
                       read->count);
    size_t labelled = 0;
    for (size_t i = 0; i < read->count; i++)
        labelled += labelled_index(read->labels[i], is_week, read->count, first_hour) >= 0;
    if (2 * labelled <= read->count)
        return true;
    double weights[WY_WEEK_HOURS];
    bool is_taken[WY_WEEK_HOURS] = {0};
    for (size_t i = 0; i < read->count; i++) {
        size_t index = (size_t)labelled_index(read->labels[i], is_week, read->count, first_hour);
        if (index >= read->count || is_taken[index])
            return wy_fail(
                error,
                "%s: the labels of its %zu rows do not name each %s once; give a row to each, or remove the labels",
                path, read->count,
                !is_week           ? "month"
                : read->count == 7 ? "day"
                                   : "hour");
        is_taken[index] = true;
        weights[index] = read->weights[i];
    }
    memcpy(read->weights, weights, read->count * sizeof *weights);
    return true;
}

static bool read_table(const wy_site *site, const char *owner, const wy_shape_keys *stated, bool is_week, points *read,
                       GError **error)
{
    /* The built-in facilities have a week each, and share their season. */
    const char *text = wy_builtin_text("shapes", stated->source.file, ".week.csv");
    if (text && !is_week)
        text = wy_builtin_text("shapes", "colocation", ".season.csv");
    const char *column = stated->column ? stated->column : "weight",
               *place = is_week ? "hour_from_monday" : "day_of_year";
    g_autofree char *role = g_strconcat(owner, is_week ? ".week" : ".season", NULL),
                    *lead = g_strconcat(role, ".", NULL);
    wy_table_spec spec = {
        .input = {stated->source.file, text, .select = {stated->source.sheet, stated->source.where, lead}},
        .required = WY_NAMES(column),
        .optional = WY_NAMES(place)};
    g_autoptr(wy_table) table = wy_table_open(&spec, error);
    if (!table)
        return false;
    int place_column = wy_table_column(table, place), weight_column = wy_table_column(table, column);
    read->has_places = place_column != WY_NO_COLUMN;
    while (wy_table_next(table, error))
        if (!read_point(table, is_week, place_column, weight_column, read, error))
            return false;
    if (!wy_table_ended(table) || (!read->has_places && !follow_labels(stated->source.file, is_week, read, error)))
        return false;
    wy_result_add_source(site->notes,
                         (wy_source){role, stated->source.file, wy_table_sha256(table), text ? "calibrated" : "user"});
    return true;
}

static bool read_part(const wy_site *site, const char *owner, const wy_shape_keys *stated, bool is_week,
                      wy_shape *shape, GError **error)
{
    points read = {.count = stated->weights.count};
    for (size_t i = 0; i < MIN(read.count, WY_YEAR_DAYS); i++)
        read.weights[i] = wy_item(stated->weights, double, i);
    if (stated->source.file ? !read_table(site, owner, stated, is_week, &read, error)
                            : !wy_keys_refuse(stated->node, WY_NAMES("sheet", "where"), "there is no file", error))
        return false;
    g_autofree char *lead = g_strdup_printf("%s.%s.", owner, is_week ? "week" : "season");
    wy_key_mention(!stated->source.file && stated->column, site->notes, lead, "column", "there is no file");

    if (is_week)
        return wy_shape_set_week(shape, read.weights, read.count) ||
               wy_fail_at(
                   error, stated->node,
                   "%s.week has %zu weights; give 168 (hours from Monday), 24 (hours of a day) or 7 (days from Monday)",
                   owner, read.count);
    if (read.count < 1 || read.count > WY_YEAR_DAYS)
        return wy_fail_at(error, stated->node,
                          "%s.season has %zu weights; give from 1 to 366, such as 12 for the months", owner,
                          read.count);
    for (size_t i = 0; !read.has_places && i < read.count; i++)
        read.places[i] = 0.5 + ((double)i + 0.5) * (double)MAX(read.count, 365) / (double)read.count;
    wy_shape_set_season(shape, read.places, read.weights, read.count);
    return true;
}

bool wy_site_read_shape(const wy_site *site, const char *owner, const wy_shape_keys *week, const wy_shape_keys *season,
                        wy_shape *shape, GError **error)
{
    *shape = wy_shape_flat();
    return (!week || read_part(site, owner, week, true, shape, error)) &&
           (!season || read_part(site, owner, season, false, shape, error));
}
