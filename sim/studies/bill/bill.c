#include "sim/studies/bill/bill.h"

#include <string.h>

#include "facility/accounts/tariff/figures.h"
#include "facility/grid/figures.h"
#include "sim/scenario/accounts/contract_keys.h"
#include "sim/scenario/accounts/tariff_file.h"
#include "sim/studies/provenance.h"

enum { MOST_TARIFFS = 50 };

/* The file's name as a part of a figure's name, and unlike those in `taken`. */
static char *key_of(const char *path, const char *const *taken)
{
    g_autofree char *stem = g_path_get_basename(path);
    char *extension = strrchr(stem, '.');
    if (extension && extension > stem)
        *extension = '\0';
    g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-", '_');
    char *key = g_strdup(stem);
    for (int number = 2; g_strv_contains(taken, key); number++) {
        g_free(key);
        key = g_strdup_printf("%s-%d", stem, number);
    }
    return key;
}

static bool add_bills(const wy_bill_input *load, char **paths, const wy_yaml *contract, wy_result *result,
                      GError **error)
{
    size_t count = g_strv_length(paths);
    g_autoptr(GPtrArray) tariffs = g_ptr_array_new_with_free_func((GDestroyNotify)wy_tariff_free);
    g_autoptr(GPtrArray) bills = g_ptr_array_new_with_free_func((GDestroyNotify)wy_bill_free);
    g_auto(GStrv) keys = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        wy_tariff *tariff = wy_tariff_load(paths[i], contract, &load->billed.period, result, error);
        if (!tariff)
            return false;
        g_ptr_array_add(tariffs, tariff);
        const wy_tariff *first = tariffs->pdata[0];
        if (!g_str_equal(tariff->currency, first->currency))
            return wy_fail(error, "%s is in %s and %s in %s, so they cannot be compared; bill them one at a time",
                           paths[0], first->currency, paths[i], tariff->currency);
        if (!load->has_zone &&
            (wy_charges_are_timed(tariff->energy) || wy_charges_are_timed(tariff->demand) || tariff->coincident->len))
            wy_result_warn(result, "the hours of the tariff are taken to be in UTC; give its zone with --timezone");
        keys[i] = key_of(paths[i], (const char *const *)keys);
        g_ptr_array_add(bills, wy_bill_new(tariff, &load->billed));
    }
    const wy_tariff *first = tariffs->pdata[0];
    wy_report_contract(&first->contract, &load->billed, true, result);
    if (count == 1)
        wy_report_bill(bills->pdata[0], result);
    else
        wy_report_bills((const wy_bill *const *)bills->pdata, (const char *const *)keys, count, result);
    return true;
}

wy_result *wy_bill_load(const char *path, const wy_load_options *options, char **tariff_paths, const char *command,
                        GError **error)
{
    if (!tariff_paths || g_strv_length(tariff_paths) > MOST_TARIFFS)
        return wy_fail(error, "a bill needs from 1 to %d tariffs; give each with --tariff FILE", MOST_TARIFFS);
    g_autofree char *base = g_filename_display_basename(path), *name = g_strconcat("Bill for ", base, NULL);
    g_autoptr(wy_result) result = wy_result_new();
    wy_set_provenance(result, name, command);
    g_auto(wy_bill_input) load = {0};
    if (!wy_bill_input_read(&load, path, options, result, error))
        return NULL;
    const wy_yaml *contract = options->contract.node;
    if (!contract && load.run)
        contract = wy_contract_within(load.run->scenario);
    return add_bills(&load, tariff_paths, contract, result, error) ? g_steal_pointer(&result) : NULL;
}
