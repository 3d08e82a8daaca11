#include "sim/scenario/calibration.h"

#include <math.h>

typedef struct {
    const wy_yaml *node;
    double energy_error, peak_error, cv_rmse;
} score_keys;

typedef struct wy_calibration_keys {
    const wy_yaml *node;
    double offset_kw;
    const char *meter;
    const score_keys *held_out;
    wy_items cautions;
} calibration_keys;

static const wy_section score_section = {
    sizeof(score_keys),
    (const wy_key[]){
        {WY_KEY(score_keys, energy_error, NUMBER), "Of the energy: model / meter - 1.", .required = true},
        {WY_KEY(score_keys, peak_error, NUMBER), "The same for the highest step.", .required = true},
        {WY_KEY(score_keys, cv_rmse, NUMBER), "The root mean square error over the meter's mean.", .required = true},
        {0},
    }};

const wy_section wy_calibration_section = {
    sizeof(calibration_keys),
    (const wy_key[]){
        {WY_KEY(calibration_keys, offset_kw, NUMBER),
         "Added to the IT load at all times: the fitted constant, less the idle nodes and `other_it`.", .unit = "kW",
         .min = -1e9, .max = 1e9, .fallback = "0"},
        {WY_KEY(calibration_keys, meter, TEXT), "What the watts were fitted to.", .fallback = "a meter"},
        {WY_KEY(calibration_keys, held_out, SECTION), "The errors on readings that the fit did not see.",
         .section = &score_section},
        {WY_KEY(calibration_keys, cautions, TEXT), "What the fit warned of, which every result repeats.", WY_LIST_OF},
        {0},
    }};

const wy_term wy_calibration_terms[] = {
    {"held_out.energy_error", "1", "Held-out energy error",
     "Model / meter - 1, over the readings that the calibration did not see."},
    {"held_out.peak_error", "1", "Held-out peak error", "The same for the highest step of each, wherever it falls."},
    {"held_out.cv_rmse", "1", "Held-out CV(RMSE)", "The root mean square error of those steps, over the meter's mean."},
    {"it.offset_mwh", "MWh", "Energy of the offset", "The part of it.energy_mwh that calibration.offset_kw adds."},
    {0},
};

static bool add_offset(wy_site *site, const calibration_keys *stated, GError **error)
{
    wy_fleet *fleet = &site->fleet;
    for (wy_tick at = 0; at < site->period.length;) {
        double idle_kw = wy_fleet_kw_at(fleet, WY_IDLE_POWER, at, &at);
        if (idle_kw * (1 + 1e-6) < -stated->offset_kw)
            return wy_fail_at(
                error, wy_keys_place(stated->node, "offset_kw"),
                "calibration.offset_kw takes %g kW from an idle site that draws only %g kW; it was fitted "
                "to a larger fleet, so scale it down with this one",
                -stated->offset_kw, idle_kw);
    }
    g_autoptr(GArray) changes = wy_changes_new();
    wy_changes_add_stairs(changes, &fleet->other_milliwatts, 1);
    wy_stairs_clear(&fleet->other_milliwatts);
    site->offset_milliwatts = round(stated->offset_kw * 1e6);
    fleet->other_milliwatts = wy_stairs_new((int64_t)site->offset_milliwatts, changes);
    wy_result_set(site->notes, stated->offset_kw * wy_hours(site->period.length) / 1000, "it.offset_mwh");
    return true;
}

bool wy_site_read_calibration(wy_site *site, GError **error)
{
    const calibration_keys *stated = site->settings->calibration;
    if (!stated)
        return true;
    wy_result_declare(site->notes, wy_calibration_terms);
    const score_keys *score = stated->held_out;
    if (score) {
        wy_result_set(site->notes, score->energy_error, "held_out.energy_error");
        wy_result_set(site->notes, score->peak_error, "held_out.peak_error");
        wy_result_set(site->notes, score->cv_rmse, "held_out.cv_rmse");
        wy_result_mention(
            site->notes,
            "the watts were fitted to %s, with a held-out error of %+.2f %% in energy and %+.2f %% in peak, "
            "and a CV(RMSE) of %.2f %%; a changed site may be further off",
            stated->meter, 100 * score->energy_error, 100 * score->peak_error, 100 * score->cv_rmse);
    }
    for (size_t i = 0; i < stated->cautions.count; i++)
        wy_result_warn(site->notes, "in its calibration, %s", wy_item(stated->cautions, const char *, i));
    return add_offset(site, stated, error);
}
