#include "sim/scenario/settings.h"

#include "facility/accounts/tariff/figures.h"
#include "readers/series/period.h"
#include "scheduler/trace_figures.h"
#include "sim/scenario/accounts/emission_keys.h"
#include "sim/scenario/accounts/tariff_keys.h"
#include "sim/scenario/budget/share.h"
#include "sim/scenario/calibration.h"
#include "sim/scenario/facility/facility.h"
#include "sim/scenario/failure_keys.h"
#include "sim/scenario/grid/grid.h"
#include "sim/scenario/grid/storage.h"
#include "sim/scenario/hardware/limit_keys.h"
#include "sim/scenario/it_load.h"
#include "sim/scenario/jobs/jobs.h"
#include "sim/scenario/other_it.h"
#include "sim/scenario/period.h"
#include "sim/scenario/pools.h"
#include "sim/scenario/scheduling.h"
#include "sim/scenario/serving/serving.h"
#include "sim/scenario/traces/set.h"
#include "sim/scenario/uncertain.h"

static const wy_key keys[] = {
    {WY_KEY(wy_settings, base, TEXT),
     "A built-in scenario, or another file, to inherit from. Maps merge by key, while lists and jobs.mix replace."},
    {WY_KEY(wy_settings, title, TEXT), "What the site or the study is called, for the head of its reports."},
    {WY_KEY(wy_settings, period, SECTION), "The span that is simulated.", .section = &wy_period_section,
     .fallback = "{}"},
    {WY_KEY(wy_settings, seed, INTEGER), "The same seed gives the same bits, on any number of threads.", .max = 1e15,
     .fallback = "1"},
    {WY_KEY(wy_settings, step, DURATION),
     "The step of the series that are stored: whole minutes, or at 0.1 s resolution a divisor of a minute. No figure "
     "depends on it.",
     .min = 1, .max = WY_LONGEST, .fallback = "1min"},
    {WY_KEY(wy_settings, resolution, DURATION),
     "1min, or 0.1s to also sum every tick for short peaks, swings and the spectrum.", .fallback = "1min"},
    {WY_KEY(wy_settings, fleet, SECTION), "The pools of nodes, by name.", WY_MAP_OF, .section = &wy_pool_section,
     .alternative = 1},
    {WY_KEY(wy_settings, it_load, SECTION),
     "The measured power of IT at the wall, in place of a fleet and its jobs. It feeds the facility and all that "
     "follows.",
     .section = &wy_readings_section, .alternative = 1, .drops = wy_it_load_drops},
    {WY_KEY(wy_settings, calibration, SECTION), "What `wattyear calibrate` found, beside the watts of pools and rules.",
     .section = &wy_calibration_section},
    {WY_KEY(wy_settings, other_it, SECTION), "Switches, storage and management, which count in every IT figure.",
     WY_LIST_OF, .section = &wy_other_it_section},
    {WY_KEY(wy_settings, rated_it_kw, NUMBER),
     "Replaces the sum of the nameplates, with a warning when it is over 5 % off.", .unit = "kW", .min = 0.001,
     .max = 1e9},
    {WY_KEY(wy_settings, traces, SECTION), "The user's own traces, by name.", WY_MAP_OF, .section = &wy_trace_section},
    {WY_KEY(wy_settings, trace_library, PATH),
     "A library from `wattyear trace import`. Jobs may name its traces, which take the place of built-in profiles of "
     "the same name."},
    {WY_KEY(wy_settings, jobs, SECTION), "The batch jobs.", .section = &wy_job_section},
    {WY_KEY(wy_settings, tenants, SECTION),
     "Streams of jobs by name, each with the keys of `jobs`, which may stand beside them as the tenant `jobs`.",
     WY_MAP_OF, .section = &wy_job_section},
    {WY_KEY(wy_settings, scheduler, SECTION), "How jobs are started.", .section = &wy_scheduler_section,
     .fallback = "{}"},
    {WY_KEY(wy_settings, serving, SECTION), "Inference requests, served in pools of their own.",
     .section = &wy_serving_section},
    {WY_KEY(wy_settings, facility, SECTION), "What lies between the IT load and the utility meter.",
     .section = &wy_facility_section},
    {WY_KEY(wy_settings, storage, SECTION), "Batteries, by name. Each acts on what the one before leaves.", WY_MAP_OF,
     .section = &wy_storage_section},
    {WY_KEY(wy_settings, grid, SECTION), "What the utility asks of the load at its meter.",
     .section = &wy_grid_section},
    {WY_KEY(wy_settings, tariff, SECTION), "What the utility charges, by the period's local time.",
     .section = &wy_tariff_section},
    {WY_KEY(wy_settings, emissions, SECTION), "What the grid emits, and any contracts for its energy.",
     .section = &wy_emission_section},
    {WY_KEY(wy_settings, uncertain, SECTION),
     "The inputs that `wattyear uncertainty` draws. Other commands ignore them.", WY_LIST_OF,
     .section = &wy_uncertain_section},
    {0},
};

const wy_section wy_settings_section = {sizeof(wy_settings), keys};

static bool read_tariff(wy_site *site, GError **error)
{
    if (!site->settings->tariff)
        return true;
    wy_tariff *tariff =
        wy_tariff_from_keys(site->settings->tariff, &site->period, &site->grid.contract, site->notes, error);
    site->tariff = wy_site_keep(site, tariff, (GDestroyNotify)wy_tariff_free);
    if (!tariff)
        return false;
    site->grid.contract = tariff->contract;
    wy_report_tariff_notes(tariff, NULL, site->notes);
    return true;
}

bool wy_site_read_sections(wy_site *site, GError **error)
{
    if (!wy_site_open_it_load(site, error) || !wy_site_read_period(site, error) ||
        !wy_site_read_other_it(site, error) ||
        !(site->it_load ? wy_site_read_it_load : wy_site_read_pools)(site, error) ||
        !wy_site_read_calibration(site, error) || !wy_site_read_facility(site, error) ||
        !wy_site_read_grid(site, error) || !read_tariff(site, error) || !wy_site_read_storage(site, error) ||
        !wy_site_read_emissions(site, error) || !wy_site_read_scheduler(site, error))
        return false;
    if (site->it_load) {
        wy_site_size_plant_for_it_load(site);
        return wy_site_read_power_steps(site, error);
    }
    if (!wy_site_read_traces(site, error) || !wy_site_read_serving(site, error) || !wy_site_read_jobs(site, error) ||
        !wy_site_check_failures(site, error))
        return false;
    if (!wy_site_make_pool_traces(site, error) || !wy_site_limit_pool_traces(site, error))
        return false;
    wy_site_share_budget(site);
    wy_report_pool_traces(&site->fleet, site->notes);
    return wy_site_read_power_steps(site, error);
}
