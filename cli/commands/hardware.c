#include "cli/cli.h"
#include "core/builtin.h"
#include "sim/scenario/hardware/entry.h"

WY_COMMAND(command);

static const wy_term terms[] = {
    {"name", "", "Hardware", "The entry, or the file."},
    {"title", "", "Title", "What one node is."},
    {"values", "", "Values", "Table: a row for each."},
    {"catalogue", "", "The catalogue", "Table: a row for each entry."},
    {"*.name", "", "Name", "What a pool's `hardware` takes."},
    {"*.title", "", "Title", "What one node is."},
    {"*.key", "", "Key", "The pool's key."},
    {"*.value", "", "Value", "What it is set to."},
    {"*.kind", "", "Kind", "vendor, measured, second-hand, hypothetical or stated."},
    {"*.source", "", "Source", "A citation, or an estimate's derivation."},
    {0},
};

static void add_values(wy_frame *table, const wy_hardware_entry *entry)
{
    for (guint i = 0; i < entry->values->len; i++) {
        const wy_cited *cited = entry->values->pdata[i];
        wy_frame_put_text(table, "name", entry->name);
        wy_frame_put_text(table, "key", cited->node->key);
        wy_frame_put_text(table, "value", cited->value->text);
        wy_frame_put_text(table, "kind", wy_cited_kind_names[cited->kind]);
        wy_frame_put_text(table, "source", cited->source ? cited->source : "");
    }
}

static bool hardware(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    if (!wy_cli_parse(&command, argv, NULL, 0, 1, &arguments, error))
        return false;
    g_autoptr(wy_result) result = wy_result_new();
    wy_result_declare(result, terms);
    wy_frame *catalogue = arguments.count ? NULL : wy_result_add_frame(result, "catalogue", false);
    wy_frame *values = wy_result_add_frame(result, "values", false);
    g_auto(GStrv) names = catalogue ? wy_builtin_names("hardware", ".yaml") : g_strdupv(arguments.operands);
    for (char **name = names; *name; name++) {
        g_autoptr(wy_hardware_entry) entry = wy_hardware_entry_read(*name, NULL, error);
        if (!entry)
            return false;
        add_values(values, entry);
        if (catalogue) {
            wy_frame_put_text(catalogue, "name", entry->name);
            wy_frame_put_text(catalogue, "title", entry->title);
        } else {
            wy_result_set_text(result, entry->name, "name");
            wy_result_set_text(result, entry->title, "title");
            wy_result_add_source(result, wy_hardware_entry_source(entry, "hardware"));
        }
    }
    wy_cli_show(result, arguments.json, catalogue ? wy_terminal_catalogue : wy_terminal_hardware);
    return true;
}

static const wy_command command = {25,
                                   "hardware",
                                   "[NAME]",
                                   "List the hardware that a pool can name, or show one with its sources",
                                   "NAME is an entry of the catalogue, or a hardware file of your own.\n"
                                   "Example: wattyear hardware gb200-nvl72",
                                   hardware};
