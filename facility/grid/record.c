#include "facility/grid/record.h"

#include "facility/grid/figures.h"

const wy_term wy_record_terms[] = {
    {"grid.drop.kw", "kW", "Largest loss of load within 10 s",
     "At 0.1 s, after storage: the most that a tick is below an earlier one of the same 10 s."},
    {"grid.drop.time", "", "Time of that loss", "The first tick that reaches it."},
    {"grid.drop.cause", "", "Cause of that loss", "What moved the load most in those 10 s."},
    {"grid.worst_minutes.time", "", "Time of the largest swing within 10 s", "The first tick that completes it."},
    {"grid.worst_minutes.cause", "", "Cause of that swing", "What moved the load most in those 10 s."},
    {"grid_worst_minutes", "", "The worst ten minutes",
     "Curve: each tick of the ten minutes around that swing, as far as the period holds them."},
    {"grid_worst_minutes.time_s", "s", "Time from the swing", "From grid.worst_minutes.time."},
    {"grid_worst_minutes.facility_kw", "kW", "Before storage", "With storage: the facility's power."},
    {"grid_worst_minutes.grid_kw", "kW", "At the meter", "The mean over the tick."},
    {"grid.spectrum.peak_hz", "Hz", "Strongest frequency at the meter", "As spectrum.peak_hz, after storage."},
    {"grid.spectrum.peak_period_s", "s", "Its period", "1 / grid.spectrum.peak_hz."},
    {"grid.spectrum.peak_kw2_per_hz", "kW²/Hz", "Its density", "The spectral density at that frequency."},
    {"grid.spectrum.rms_kw", "kW", "Fluctuation at the meter from 0.01 to 5 Hz", "As spectrum.rms_kw, after storage."},
    {"grid.spectral_density", "", "Spectrum at the meter", "Curve: Welch's estimate, one-sided."},
    {"grid.spectral_density.frequency_hz", "Hz", "Frequency", "The centre of the bin."},
    {"grid.spectral_density.kw2_per_hz", "kW²/Hz", "Power spectral density", "The variance of the load for each Hz."},
    {0},
};

static void report_event(const wy_grid_load *load, const wy_gauge *gauge, const wy_causes *causes, const char *name,
                         wy_result *result)
{
    const char *cause = wy_worst_cause(load, gauge, causes);
    wy_result_set_text(result, wy_time_text(load->spec.period->start_utc + gauge->worst_at).text, "grid.%s.time", name);
    if (*cause)
        wy_result_set_text(result, cause, "grid.%s.cause", name);
}

void wy_report_record(const wy_grid_load *load, const wy_causes *causes, wy_result *result)
{
    const wy_gauge *drop = load->drop, *swing = load->swing;
    if (!drop || isnan(drop->worst))
        return;
    wy_result_declare(result, wy_record_terms);
    wy_result_set(result, drop->worst, "grid.drop.kw");
    if (drop->worst > 0)
        report_event(load, drop, causes, "drop", result);
    report_event(load, swing, causes, "worst_minutes", result);
    wy_frame *curve = wy_result_add_frame(result, "grid_worst_minutes", true);
    for (wy_tick i = 0; i < swing->excerpt_to - swing->excerpt_from; i++) {
        wy_frame_put(curve, "time_s", wy_seconds(swing->excerpt_from + i - swing->worst_at));
        wy_frame_put(curve, "grid_kw", swing->after_kw[i]);
        if (load->spec.grid->store_count)
            wy_frame_put(curve, "facility_kw", swing->before_kw[i]);
    }
    wy_spectrum_report(&load->spectrum, "grid.", result);
}
