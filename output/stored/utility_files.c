/* The files of the utility's load data. */
#include "core/result_parts.h"
#include "output/csv.h"
#include "output/json.h"
#include "output/report/report.h"
#include "output/stored/export.h"
#include "output/stored/utility.h"

#define HOURS_FILE "utility-hours.csv"
#define NOTES_FILE "utility-notes.csv"
#define JSON_FILE "utility.json"

/* A table, and its file. */
static const char *const tables[][2] = {
    {"utility_years", "utility-years.csv"},       {"utility_months", "utility-months.csv"},
    {"utility_swings", "utility-swings.csv"},     {"grid_rules", "utility-rules.csv"},
    {"utility_spectrum", "utility-spectrum.csv"}, {"utility_ticks", "utility-ten-minutes.csv"},
};

static wy_result *write_hours(const wy_result *run, wy_export_spec spec, wy_folder *folder, GError **error)
{
    g_autoptr(wy_csv) csv = wy_csv_open(wy_folder_file(folder, HOURS_FILE), error);
    g_autoptr(wy_result) notes = csv ? wy_export(run, spec, csv, error) : NULL;
    return notes && wy_csv_close(csv, error) ? g_steal_pointer(&notes) : NULL;
}

/* A period that holds no year gives the hours that it has. Any other failure comes again on the second try. */
static bool store_hours(wy_result *data, const wy_result *run, wy_folder *folder, GError **error)
{
    wy_export_spec spec = {WY_HOUR, true, true, wy_result_text(data, "utility.series")};
    g_autoptr(wy_result) notes = write_hours(run, spec, folder, NULL);
    if (!notes) {
        spec.is_8760 = false;
        notes = write_hours(run, spec, folder, error);
        wy_frame *lacks = (wy_frame *)wy_result_frame(data, "utility_lacks");
        wy_frame_put_text(lacks, "missing", "The 8,760 hours (the file has the period's)");
        wy_frame_put_text(lacks, "remedy", "run again over twelve months");
    }
    if (!notes)
        return false;
    wy_result_set(data, wy_result_number(notes, "export.rows"), "utility.hours.rows");
    wy_result_set_text(data, wy_result_text(notes, "export.clock"), "utility.hours.clock");
    wy_result_set_text(data, wy_frame_text(wy_result_frame(notes, "columns"), "maximum_of", 0),
                       "utility.hours.maximum_of");
    wy_result_copy_new_warnings(data, notes, data, HOURS_FILE ": ");
    return true;
}

static bool store_table(const wy_frame *table, const char *path, GError **error)
{
    g_autoptr(wy_csv) csv = wy_csv_open(path, error);
    for (size_t line = 0; csv && table && line <= wy_frame_rows(table); line++) {
        for (guint i = 0; i < table->columns->len; i++) {
            const wy_column *column = table->columns->pdata[i];
            if (line && column->numbers)
                wy_csv_number(csv, g_array_index(column->numbers, double, line - 1));
            else
                wy_csv_text(csv, line ? column->texts->pdata[line - 1] : column->term.name);
        }
        wy_csv_end_row(csv);
    }
    return csv && wy_csv_close(csv, error);
}

static void put_note(wy_csv *csv, const char *name, const char *label, const char *text, double number,
                     const char *unit)
{
    wy_csv_text(csv, name);
    wy_csv_text(csv, label);
    if (text)
        wy_csv_text(csv, text);
    else
        wy_csv_number(csv, number);
    wy_csv_text(csv, unit);
    wy_csv_end_row(csv);
}

/* So that the figures, what they rest on and the warnings travel with the CSV files, even without the page. */
static bool store_notes(const wy_result *data, wy_folder *folder, GError **error)
{
    g_autoptr(wy_csv) csv = wy_csv_open(wy_folder_file(folder, NOTES_FILE), error);
    if (!csv)
        return false;
    put_note(csv, "name", "label", "value", 0, "unit");
    for (guint i = 0; i < data->figures->len; i++) {
        const wy_figure *figure = data->figures->pdata[i];
        if (figure->kind != WY_ABSENT)
            put_note(csv, figure->term.name, figure->term.label, figure->text, figure->number, figure->term.unit);
    }
    const wy_frame *lacks = wy_result_frame(data, "utility_lacks");
    for (size_t row = 0; row < wy_frame_rows(lacks); row++)
        put_note(csv, "missing", wy_frame_text(lacks, "missing", row), wy_frame_text(lacks, "remedy", row), 0, "");
    for (guint i = 0; i < data->warnings->len; i++)
        put_note(csv, "warning", wy_rank_names[wy_result_warning_rank(data, i)], data->warnings->pdata[i], 0, "");
    return wy_csv_close(csv, error);
}

bool wy_utility_store(wy_result *data, const wy_result *run, wy_folder *folder, GError **error)
{
    if (!store_hours(data, run, folder, error))
        return false;
    g_autoptr(GString) files = g_string_new(WY_UTILITY_PAGE ", " JSON_FILE ", " NOTES_FILE ", " HOURS_FILE);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        const wy_frame *table = wy_result_frame(data, tables[i][0]);
        g_autofree char *earlier = g_build_filename(wy_folder_path(folder), tables[i][1], NULL);
        if (wy_frame_rows(table))
            g_string_append_printf(files, ", %s", tables[i][1]);
        else if (!g_file_test(earlier, G_FILE_TEST_EXISTS)) /* that of another run is emptied */
            continue;
        if (!store_table(table, wy_folder_file(folder, tables[i][1]), error))
            return false;
    }
    wy_result_set_text(data, files->str, "utility.files");
    g_autofree char *json = wy_json_text(data), *page = wy_report_html(data);
    return store_notes(data, folder, error) && wy_folder_put(folder, JSON_FILE, json, error) &&
           wy_folder_put(folder, WY_UTILITY_PAGE, page, error);
}
