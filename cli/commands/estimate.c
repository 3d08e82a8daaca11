#include "facility/accounts/estimate.h"

#include <math.h>

#include "cli/cli.h"
#include "cli/number.h"
#include "core/names.h"
#include "core/result_parts.h"
#include "readers/table/table.h"

WY_COMMAND(command);

/* The first three are the factors of the questions, in their order. */
enum { GPU_HOURS = WY_QUESTIONS, GPU_TDP_W, RATED_KW, HOURS, PUE, PRICE_PER_MWH, PRICE_PER_GPU_HOUR, NUMBERS };
enum { FOR_GPU_HOURS = 1 << WY_ASK_GPU_HOURS, FOR_PEAK = 1 << WY_ASK_PEAK, FOR_ANNUAL = 1 << WY_ASK_ANNUAL };

static const struct {
    wy_number_option option;
    int questions;
} numbers[NUMBERS] = {
    {{"duty-factor", "gpu-hours: a busy GPU's mean power / its TDP", "F", 0, 1, true}, FOR_GPU_HOURS},
    {{"peak-factor", "peak: the highest minute / the rated IT power", "F", 0, 1, true}, FOR_PEAK},
    {{"capacity-factor", "annual: the mean / the rated IT power", "F", 0, 1, true}, FOR_ANNUAL},
    {{"gpu-hours", "gpu-hours: how many", "N", 0, 1e15}, FOR_GPU_HOURS},
    {{"gpu-tdp-w", "gpu-hours: a GPU's TDP", "W", 1, 1e5}, FOR_GPU_HOURS},
    {{"rated-kw", "peak, annual: the rated IT power", "KW", 0, 1e9}, FOR_PEAK | FOR_ANNUAL},
    {{"hours", "annual: the hours; by default, 8760", "H", 0, 1e6}, FOR_ANNUAL},
    {{"pue", "gpu-hours, annual: facility energy / IT energy", "PUE", 1, 100}, FOR_GPU_HOURS | FOR_ANNUAL},
    {{"price-per-mwh", "gpu-hours, annual: the price of energy", "PRICE", -1e9, 1e9}, FOR_GPU_HOURS | FOR_ANNUAL},
    {{"price-per-gpu-hour", "gpu-hours: gives the price a kWh of compute", "PRICE", 0, 1e9}, FOR_GPU_HOURS},
};

typedef struct {
    GStrv texts[NUMBERS];
    char *from, *hardware, *workload_mix;
} option_values;

static void option_values_clear(option_values *given)
{
    for (int i = 0; i < NUMBERS; i++)
        g_strfreev(given->texts[i]);
    g_free(given->from);
    g_free(given->hardware);
    g_free(given->workload_mix);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(option_values, option_values_clear)

static bool check_factors(const option_values *given, int question, GError **error)
{
    const char *own = numbers[question].option.name;
    int count = given->from != NULL;
    for (int i = 0; i < WY_QUESTIONS; i++)
        count += given->texts[i] ? (int)g_strv_length(given->texts[i]) : 0;
    if (count > 1)
        return wy_fail(error,
                       "two factors are never stacked, as each answers its own question and the capacity factor "
                       "already contains duty and idling; for %s give only --%s, or only --from",
                       wy_question_names[question], own);
    return given->from || given->texts[question] ||
           wy_fail(error, "%s takes its own factor and no other; give --%s, or take it --from a run",
                   wy_question_names[question], own);
}

static bool read_numbers(const option_values *given, int question, double *values, GError **error)
{
    if (question == WY_ASK_PEAK && given->texts[PUE])
        return wy_fail(error, "a PUE is a ratio of energies and gives no peak; leave out --pue, or simulate a plant");
    for (int i = 0; i < NUMBERS; i++) {
        values[i] = i == HOURS ? 8760 : NAN;
        if (given->texts[i] && !(numbers[i].questions & 1 << question))
            return wy_fail(error, "--%s has no part in %s; leave it out", numbers[i].option.name,
                           wy_question_names[question]);
        if (!wy_number_read(&numbers[i].option, given->texts[i], &values[i], error))
            return false;
    }
    return true;
}

static bool check_complete(const double *values, int question, GError **error)
{
    int missing = isnan(values[RATED_KW]) ? RATED_KW : 0;
    if (question == WY_ASK_GPU_HOURS) {
        bool needs_hours = isnan(values[PRICE_PER_GPU_HOUR]) || !isnan(values[PRICE_PER_MWH]);
        missing = isnan(values[GPU_TDP_W]) ? GPU_TDP_W : 0;
        missing = needs_hours && isnan(values[GPU_HOURS]) ? GPU_HOURS : missing;
    }
    return !missing || wy_fail(error, "%s needs --%s; see `wattyear estimate --help`", wy_question_names[question],
                               numbers[missing].option.name);
}

/* The pools of a run, or NULL. The caller frees it. */
static char *hardware_of(const wy_result *run)
{
    const wy_yaml *fleet = wy_yaml_get(run->scenario, "fleet");
    GString *text = g_string_new("the run had ");
    for (size_t i = 0; i < wy_yaml_count(fleet); i++) {
        const wy_yaml *pool = wy_yaml_at(fleet, i), *gpus = wy_yaml_get(pool, "gpus"),
                      *tdp = wy_yaml_get(pool, "gpu_tdp_w");
        g_string_append_printf(text, "%s%s (%s GPUs of %s W a node)", i ? ", " : "", pool->key, gpus ? gpus->text : "?",
                               tdp ? tdp->text : "?");
    }
    return g_string_free(text, !wy_yaml_count(fleet));
}

/* The workloads of a run with their shares of its busy time, or NULL. The caller frees it. */
static char *workload_mix_of(const wy_result *run)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < run->figures->len; i++) {
        const wy_figure *figure = run->figures->pdata[i];
        g_auto(GStrv) parts = g_strsplit(figure->term.name, ".", -1);
        if (g_pattern_match_simple("busy.by_workload.*.node_hours", figure->term.name) && figure->number > 0)
            g_string_append_printf(text, "%s%s %.1f %%", text->len ? ", " : "", parts[2],
                                   100 * figure->number / wy_result_number(run, "busy.node_hours"));
    }
    const char *origin = wy_result_text(run, "traces.origin");
    if (text->len)
        g_string_append_printf(text, " of busy node-hours; the traces are %s", origin ? origin : "of unknown origin");
    return g_string_free(text, !text->len);
}

/* Takes the factor, and the rating unless that was given. */
static bool take_from(const wy_result *run, option_values *given, int question, double *values, GError **error)
{
    static const char *const ratings[] = {"busy.gpu_tdp_w", "it.peak_rated_kw", "it.rated_kw"};
    const wy_figure *factor = wy_result_figure(run, wy_factor_figures[question]);
    if (!factor || isnan(factor->number))
        return wy_fail(error, "%s has no %s (%s); name another run, or give --%s", given->from,
                       wy_factor_figures[question], factor ? factor->text : "it is no simulation",
                       numbers[question].option.name);
    values[question] = factor->number;
    double *rating = &values[question == WY_ASK_GPU_HOURS ? GPU_TDP_W : RATED_KW];
    *rating = isnan(*rating) ? wy_result_number(run, ratings[question]) : *rating;
    given->hardware = given->hardware ? given->hardware : hardware_of(run);
    given->workload_mix = given->workload_mix ? given->workload_mix : workload_mix_of(run);
    return true;
}

static void warn_about(const wy_result *run, const wy_estimate_spec *spec, wy_result *result)
{
    wy_result_copy_warnings(result, run, "in the run: ");
    double hours = wy_result_number(run, "period.hours"), tdp_w = wy_result_number(run, "busy.gpu_tdp_w");
    if (spec->question == WY_ASK_ANNUAL && hours < 0.99 * spec->hours)
        wy_result_warn(result, "the factor is from %g hours, and is applied to %g", hours, spec->hours);
    if (fabs(spec->gpu_tdp_w / tdp_w - 1) > 0.01)
        wy_result_warn(result, "the factor is from GPUs of %g W, and is applied to GPUs of %g W", tdp_w,
                       spec->gpu_tdp_w);
}

static wy_result *answer(option_values *given, const char *name, GError **error)
{
    int question = wy_column_among(wy_question_names, name);
    if (question < 0) {
        g_autofree char *hint = wy_name_hint(name, wy_question_names);
        return wy_fail(error, "unknown question \"%s\"; %s", name, hint);
    }
    double values[NUMBERS];
    if (!check_factors(given, question, error) || !read_numbers(given, question, values, error))
        return NULL;
    g_autoptr(wy_result) run = given->from ? wy_result_load(given->from, error) : wy_result_new();
    if (!run || (given->from && !take_from(run, given, question, values, error)) ||
        !check_complete(values, question, error))
        return NULL;
    g_autofree char *origin = given->from ? g_strconcat("from ", given->from, NULL) : g_strdup("given");
    wy_estimate_spec spec = {
        .question = question,
        .factor = values[question],
        .gpu_hours = values[GPU_HOURS],
        .gpu_tdp_w = values[GPU_TDP_W],
        .rated_kw = values[RATED_KW],
        .hours = values[HOURS],
        .pue = values[PUE],
        .price_per_mwh = values[PRICE_PER_MWH],
        .price_per_gpu_hour = values[PRICE_PER_GPU_HOUR],
        .factor_origin = origin,
        .hardware = given->hardware,
        .workload_mix = given->workload_mix,
        .utilization = wy_result_number(run, "utilization.mean"),
        .boundary = wy_result_text(run, "it.boundary"),
    };
    wy_result *result = wy_estimate(&spec);
    warn_about(run, &spec, result);
    return result;
}

static bool estimate(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_auto(option_values) given = {0};
    GOptionEntry options[] = {
        [NUMBERS] = {"from", 0, 0, G_OPTION_ARG_FILENAME, &given.from,
                     "Take the factor from this result, and the rating unless it is given", "RUN"},
        {"hardware", 0, 0, G_OPTION_ARG_FILENAME, &given.hardware, "Name the hardware, for the disclosure", "TEXT"},
        {"workload-mix", 0, 0, G_OPTION_ARG_FILENAME, &given.workload_mix, "Name the workloads, likewise", "TEXT"},
        WY_ALSO_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        {0},
    };
    for (int i = 0; i < NUMBERS; i++)
        options[i] = wy_number_entry(&numbers[i].option, &given.texts[i]);
    if (!wy_cli_parse(&command, argv, options, 1, 1, &arguments, error))
        return false;
    g_autoptr(wy_result) result = answer(&given, arguments.operands[0], error);
    if (!result || (given.from && !wy_result_cite_stored(result, "from", given.from, error)))
        return false;
    wy_cli_set_provenance(result, "estimate", argv);
    g_autoptr(wy_folder) folder = NULL;
    if (!wy_cli_open_out(&arguments, &folder, error) || (folder && !wy_result_commit(result, folder, error)))
        return false;
    wy_cli_show(result, arguments.json, wy_terminal_figures);
    return true;
}

static const wy_command command = {
    90,
    "estimate",
    "gpu-hours|peak|annual",
    "Answer one question with its one factor, and show the formula",
    "Examples:\n"
    "  wattyear estimate gpu-hours --gpu-hours 1e6 --gpu-tdp-w 700 --duty-factor 0.839 --pue 1.3\n"
    "  wattyear estimate annual --rated-kw 10000 --capacity-factor 59.1%\n"
    "  wattyear estimate peak --rated-kw 25000 --from year",
    estimate};
