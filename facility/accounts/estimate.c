#include "facility/accounts/estimate.h"

#include <math.h>

#include "facility/load/figures.h"
#include "facility/plant/figures.h"

const char *const wy_question_names[] = {"gpu-hours", "peak", "annual", NULL};
const char *const wy_factor_figures[] = {"duty_factor.gpu", "it.peak_factor", "it.capacity_factor"};

const wy_term wy_estimate_terms[] = {
    {"estimate.question", "", "Question", "gpu-hours, peak or annual."},
    {"estimate.formula", "", "Formula", "In words."},
    {"estimate.working", "", "Working", "The formula with its numbers."},
    {"estimate.factor_origin", "", "Factor", "Given, or the run that it was taken from."},
    {"estimate.difference_mwh", "MWh", "Below nameplate by", "At the facility with a PUE, and otherwise of IT."},
    {"estimate.difference_kw", "kW", "Below the rating by", "it.peak_rated_kw less it.peak_kw."},
    {"facility.nameplate_mwh", "MWh", "Facility energy at nameplate", "In an estimate: it.nameplate_mwh x PUE."},
    {"cost.energy", "", "Energy charge",
     "In an estimate: the energy, with its overhead if there is a PUE, x the price."},
    {"cost.nameplate_energy", "", "Energy charge at nameplate", "The same for the nameplate energy."},
    {"cost.difference", "", "Charges apart by", "cost.nameplate_energy less cost.energy."},
    {"compute.formula", "", "Price of compute", "How compute.price_per_kwh is found."},
    {"compute.kwh_per_gpu_hour", "kWh", "A GPU-hour uses", "TDP x duty factor, and x PUE if there is one."},
    {"compute.price_per_kwh", "", "Price a kWh of compute", "The price of a GPU-hour / compute.kwh_per_gpu_hour."},
    {"compute.nameplate_price_per_kwh", "", "The same at TDP", "With a duty factor of 1."},
    {"disclosure.hardware", "", "Hardware", "What an estimate's factor applies to."},
    {"disclosure.workload_mix", "", "Workload mix", "What it was found on."},
    {"disclosure.utilization", "", "Utilization", "How the estimate treats idle time."},
    {"disclosure.overhead", "", "Overhead", "What the estimate counts beyond IT, and what it leaves out."},
    {0},
};

G_GNUC_PRINTF(3, 4) static void say(wy_result *result, const char *name, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    wy_result_set_text(result, text, "%s", name);
}

static double pue_of(const wy_estimate_spec *spec)
{
    return isnan(spec->pue) ? 1 : spec->pue;
}

/* `formula` and `working` tell how `nameplate_mwh` x the factor comes about. */
static void report_energy(const wy_estimate_spec *spec, double nameplate_mwh, const char *formula, const char *working,
                          wy_result *result)
{
    bool has_pue = !isnan(spec->pue);
    double it_mwh = nameplate_mwh * spec->factor, mwh = it_mwh * pue_of(spec), most_mwh = nameplate_mwh * pue_of(spec);
    g_autofree char *times_pue = has_pue ? g_strdup_printf(" x %g", spec->pue) : g_strdup("");
    say(result, "estimate.formula", "energy = %s%s", formula, has_pue ? " x PUE" : "");
    say(result, "estimate.working", "%s%s = %.*f MWh", working, times_pue, mwh < 10 ? 4 : 1, mwh);
    wy_result_set(result, it_mwh, "it.energy_mwh");
    wy_result_set(result, nameplate_mwh, "it.nameplate_mwh");
    wy_result_set_or(result, it_mwh * spec->pue, "no --pue was given", "facility.energy_mwh");
    if (has_pue) {
        wy_result_set(result, most_mwh, "facility.nameplate_mwh");
        wy_result_set(result, mwh - it_mwh, "facility.overhead_mwh");
        wy_result_set(result, spec->pue, "facility.pue");
    }
    wy_result_set(result, most_mwh - mwh, "estimate.difference_mwh");
    wy_result_set_or(result, mwh * spec->price_per_mwh, "no --price-per-mwh was given", "cost.energy");
    if (!isnan(spec->price_per_mwh)) {
        wy_result_set(result, most_mwh * spec->price_per_mwh, "cost.nameplate_energy");
        wy_result_set(result, (most_mwh - mwh) * spec->price_per_mwh, "cost.difference");
    }
}

static void answer_gpu_hours(const wy_estimate_spec *spec, wy_result *result)
{
    g_autofree char *working =
        g_strdup_printf("%.10g GPU-h x %g W x %g", spec->gpu_hours, spec->gpu_tdp_w, spec->factor);
    if (!isnan(spec->gpu_hours))
        report_energy(spec, spec->gpu_hours * spec->gpu_tdp_w / 1e6, "GPU-hours x TDP x duty factor", working, result);
    if (isnan(spec->price_per_gpu_hour))
        return;
    double nameplate_kwh = spec->gpu_tdp_w / 1000 * pue_of(spec), kwh = nameplate_kwh * spec->factor;
    say(result, "compute.formula", "price a GPU-hour / (TDP x duty factor%s) = %g / %.4g kWh",
        isnan(spec->pue) ? "" : " x PUE", spec->price_per_gpu_hour, kwh);
    wy_result_set(result, kwh, "compute.kwh_per_gpu_hour");
    wy_result_set_or(result, spec->price_per_gpu_hour / kwh, "a GPU-hour uses no energy", "compute.price_per_kwh");
    wy_result_set(result, spec->price_per_gpu_hour / nameplate_kwh, "compute.nameplate_price_per_kwh");
}

static void answer_peak(const wy_estimate_spec *spec, wy_result *result)
{
    double peak_kw = spec->rated_kw * spec->factor;
    say(result, "estimate.formula", "peak = rated IT power x peak factor");
    say(result, "estimate.working", "%.10g kW x %g = %.1f kW", spec->rated_kw, spec->factor, peak_kw);
    wy_result_set(result, peak_kw, "it.peak_kw");
    wy_result_set(result, spec->rated_kw, "it.peak_rated_kw");
    wy_result_set(result, spec->rated_kw - peak_kw, "estimate.difference_kw");
}

static void answer_annual(const wy_estimate_spec *spec, wy_result *result)
{
    g_autofree char *working = g_strdup_printf("%.10g kW x %g h x %g", spec->rated_kw, spec->hours, spec->factor);
    report_energy(spec, spec->rated_kw * spec->hours / 1000, "rated IT power x hours x capacity factor", working,
                  result);
}

static void disclose(const wy_estimate_spec *spec, wy_result *result)
{
    static const char *const idling[] = {
        "only busy hours count, so idle GPUs are left out",
        "the peak factor already contains it",
        "the capacity factor already contains duty, idling and queueing",
    };
    bool is_of_gpus = spec->question == WY_ASK_GPU_HOURS;
    g_autofree char *tdp = is_of_gpus ? g_strdup_printf("GPUs of %g W TDP; ", spec->gpu_tdp_w) : g_strdup("");
    say(result, "disclosure.hardware", "%s%s", tdp, spec->hardware ? spec->hardware : "model not stated");
    say(result, "disclosure.workload_mix", "%s", spec->workload_mix ? spec->workload_mix : "not stated");
    if (isnan(spec->utilization))
        say(result, "disclosure.utilization", "%s", idling[spec->question]);
    else
        say(result, "disclosure.utilization", "%.1f %% in the run; %s", 100 * spec->utilization,
            idling[spec->question]);

    g_autofree char *overhead = isnan(spec->pue) ? g_strdup("none: no cooling or power losses")
                                                 : g_strdup_printf("a PUE of %g on the IT energy", spec->pue);
    if (is_of_gpus)
        say(result, "disclosure.overhead", "%s; IT is the GPUs alone, without CPUs, memory, fans or network", overhead);
    else
        say(result, "disclosure.overhead", "%s; IT is %s%s", overhead,
            spec->boundary ? "at the boundary " : "what the rating and the factor cover",
            spec->boundary ? spec->boundary : "");
}

wy_result *wy_estimate(const wy_estimate_spec *spec)
{
    static void (*const answers[])(const wy_estimate_spec *, wy_result *) = {answer_gpu_hours, answer_peak,
                                                                             answer_annual};
    wy_result *result = wy_result_new();
    const wy_term *const tables[] = {wy_power_terms, wy_use_terms, wy_facility_terms, wy_estimate_terms};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        wy_result_declare(result, tables[i]);
    wy_result_set_text(result, wy_question_names[spec->question], "estimate.question");
    wy_result_set(result, spec->factor, "%s", wy_factor_figures[spec->question]);
    wy_result_set_text(result, spec->factor_origin, "estimate.factor_origin");
    answers[spec->question](spec, result);
    disclose(spec, result);
    return result;
}
