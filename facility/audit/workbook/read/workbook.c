/* A workbook's life: reading its files in turn, and refusing it if any has a problem. */
#include <inttypes.h>

#include "facility/audit/workbook/read/sheet.h"
#include "readers/excerpt.h"

#define SHEETS "scenario, inventory, phases, pue, tariff or telemetry"

const char *const wy_workbook_file_names[] = {"scenario.csv", "inventory.csv", "phases.csv", "pue.csv",
                                              "tariff.csv",   "telemetry.csv", NULL};
const char *const wy_evidence_names[] = {"measured", "vendor-specified", "buyer-supplied", "hypothetical",
                                         "unlabelled"};

static void group_free(void *data)
{
    wy_group *group = data;
    g_ptr_array_unref(group->phases);
    for (int level = 0; level < WY_LEVELS; level++) {
        g_clear_pointer(&group->changes[level], g_array_unref);
        wy_stairs_clear(&group->levels[level]);
    }
    g_free(group);
}

static wy_workbook *workbook_new(wy_date_order date_order)
{
    wy_workbook *book = g_new(wy_workbook, 1);
    *book = (wy_workbook){
        .date_order = date_order,
        .assumptions = g_ptr_array_new_with_free_func(g_free),
        .groups = g_ptr_array_new_with_free_func(group_free),
        .assets = g_ptr_array_new_with_free_func(g_free),
        .phase_titles = g_ptr_array_new_with_free_func(g_free),
        .phases = g_ptr_array_new_with_free_func(g_free),
        .pues = g_ptr_array_new_with_free_func(g_free),
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .citations = g_array_new(FALSE, FALSE, sizeof(wy_citation)),
        .assumptions_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .groups_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .phase_titles_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .has_case = {[WY_NAMEPLATE_CASE] = true, [WY_BASE_CASE] = true},
        .problems = g_ptr_array_new_with_free_func(g_free),
        .notes = wy_result_new(),
        .strings = g_string_chunk_new(4096),
    };
    return book;
}

void wy_workbook_free(wy_workbook *book)
{
    if (!book)
        return;
    GPtrArray *lists[] = {book->assumptions, book->groups, book->assets, book->phase_titles,
                          book->phases,      book->pues,   book->blocks, book->problems};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    GHashTable *tables[] = {book->assumptions_by_key, book->groups_by_name, book->phase_titles_by_name, book->keys};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    for (int file = 0; file < WY_WORKBOOK_FILES; file++)
        g_free(book->paths[file]);
    g_array_unref(book->citations);
    wy_zone_free(book->zone);
    wy_result_free(book->notes);
    g_string_chunk_free(book->strings);
    g_free(book);
}

static bool names_file(const char *name, wy_workbook_file file)
{
    g_autofree char *bare = g_strstrip(g_strdup(name)), *with_ending = g_strconcat(bare, ".csv", NULL);
    return !g_ascii_strcasecmp(bare, wy_workbook_file_names[file]) ||
           !g_ascii_strcasecmp(with_ending, wy_workbook_file_names[file]);
}

/* In an .xlsx file, each sheet has the name of a file, with or without .csv. */
static bool find_sheets(wy_workbook *book, const char *path, GError **error)
{
    g_auto(GStrv) names = wy_sheet_names(path, error);
    if (!names)
        return false;
    book->xlsx = g_string_chunk_insert(book->strings, path);
    for (char **name = names; *name; name++) {
        int file = 0;
        while (file < WY_WORKBOOK_FILES && !names_file(*name, file))
            file++;
        if (file == WY_WORKBOOK_FILES)
            wy_result_mention(book->notes, "%s: the sheet \"%s\" is not read, unless it is named " SHEETS, path,
                              wy_excerpt_of(*name).text);
        else if (book->sheets[file])
            return wy_fail(error, "%s has both \"%s\" and \"%s\"; remove one of them", path, book->sheets[file], *name);
        else
            book->sheets[file] = g_string_chunk_insert(book->strings, *name);
    }
    for (int file = 0; file < WY_WORKBOOK_FILES; file++) {
        const char *name = wy_workbook_file_names[file];
        g_autofree char *stem = g_strndup(name, strlen(name) - strlen(".csv"));
        if (file < WY_PUE_FILE && !book->sheets[file]) {
            g_autofree char *list = wy_quoted_list((const char *const *)names);
            return wy_fail(error, "%s has no sheet \"%s\" with anything in it; add one%s%s", path, stem,
                           *list ? ", or rename one of " : "", list);
        }
        book->paths[file] = g_strdup_printf("%s[%s]", path, stem);
    }
    return true;
}

/* A spreadsheet names each file after its sheet, so PUE.csv must not be passed over. */
static bool find_files(wy_workbook *book, const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries)
        return wy_fail(error,
                       "%s: this is no folder that can be read; name the one that holds inventory.csv, phases.csv and "
                       "scenario.csv, or an .xlsx file with those sheets, or start one with `wattyear init workbook`",
                       folder);
    for (const char *name; (name = g_dir_read_name(entries));)
        for (int file = 0; file < WY_WORKBOOK_FILES; file++) {
            if (g_ascii_strcasecmp(name, wy_workbook_file_names[file]) != 0)
                continue;
            if (book->paths[file])
                return wy_fail(error, "%s: %s is there too; remove one of them", book->paths[file], name);
            book->paths[file] = g_build_filename(folder, name, NULL);
        }
    for (int file = 0; file < WY_WORKBOOK_FILES; file++)
        if (!book->paths[file])
            book->paths[file] = g_build_filename(folder, wy_workbook_file_names[file], NULL);
    return true;
}

static void build_levels(wy_group *group)
{
    for (int level = 0; level < WY_LEVELS; level++) {
        group->levels[level] = wy_stairs_new(0, group->changes[level]);
        g_clear_pointer(&group->changes[level], g_array_unref);
    }
}

wy_workbook *wy_workbook_read(const char *folder, wy_date_order date_order, GError **error)
{
    g_autoptr(wy_workbook) book = workbook_new(date_order);
    bool is_one_file = g_file_test(folder, G_FILE_TEST_IS_REGULAR) && !g_str_has_suffix(folder, ".csv");
    if (!(is_one_file ? find_sheets : find_files)(book, folder, error))
        return NULL;
    wy_read_scenario(book);
    if (book->has_later_format)
        return wy_fail(error, "%s", (const char *)book->problems->pdata[0]);
    wy_read_inventory(book);
    wy_read_phases(book);
    wy_read_pue(book);
    wy_read_blocks(book);
    wy_read_telemetry(book);
    for (guint i = 0; i < book->groups->len; i++)
        build_levels(book->groups->pdata[i]);
    wy_check_coverage(book);
    wy_apply_scenarios(book);

    guint count = book->problems->len;
    if (!count)
        return g_steal_pointer(&book);
    g_ptr_array_add(book->problems, NULL);
    g_autofree char *lines = g_strjoinv("\n", (char **)book->problems->pdata);
    return count == 1 ? wy_fail(error, "%s", lines) : wy_fail(error, "the workbook has %u problems\n%s", count, lines);
}

const wy_period *wy_workbook_period(const wy_workbook *book)
{
    return &book->period;
}

wy_label wy_workbook_time(const wy_workbook *book, wy_tick tick)
{
    return wy_time_text(book->period.start_utc + tick);
}

wy_label wy_citation_place(const wy_citation *cite)
{
    wy_label label;
    g_snprintf(label.text, sizeof label.text, cite->line ? "%s:%" PRId64 : "%s", wy_workbook_file_names[cite->file],
               cite->line);
    return label;
}
