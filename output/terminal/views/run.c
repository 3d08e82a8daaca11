#include "output/terminal/terminal.h"

#include "output/terminal/phrases.h"

static wy_phrases title = {"{provenance.name}", "{#fleet.nodes} nodes", "{#fleet.gpus} GPUs", "{#fleet.cores} cores",
                           "seed {provenance.seed}"};
static wy_phrases period = {"{@period.start} to {@period.end} ({period.timezone})", "{#period.hours} hours"};

/* Label, simulated, nameplate, their ratio and its name. */
static wy_phrases comparisons[] = {
    {"IT energy", "{it.energy_mwh}", "{it.nameplate_mwh}", "{%it.capacity_factor}", "capacity factor"},
    {"IT mean power", "{it.mean_kw}", "{it.rated_kw}"},
    {"IT peak (1 min)", "{it.peak_kw}", "{it.peak_rated_kw}", "{%it.peak_factor}", "peak factor"},
    {"IT ceiling", "{it.ceiling_kw}", "{it.peak_rated_kw}"},
    {"A busy GPU", "{busy.gpu_w}", "{busy.gpu_tdp_w}", "{%duty_factor.gpu}", "GPU duty factor"},
    {"A busy node", "{busy.node_w}", "{busy.node_rated_w}", "{%duty_factor.node}", "node duty factor"},
};

static const char *const windows[] = {"100ms", "1s", "10s", "1min", "15min", "1h", NULL};
/* A heading, and a phrase in which `*` is the window. */
static const char *const window_columns[][2] = {
    {"Peak", "{peaks_kw.*}"},
    {"Largest swing", "{swings_kw.*}"},
    {"Aligned rise", "{ramps_kw.*.rise}"},
    {"Aligned fall", "{ramps_kw.*.fall}"},
};
/* The same for a pool. */
static const char *const pool_columns[][2] = {
    {"Rating", "{it.by_pool.*.rated_kw}"},
    {"IT energy", "{it.by_pool.*.energy_mwh}"},
    {"Capacity factor", "{%it.by_pool.*.capacity_factor}"},
    {"Utilization", "{%utilization.by_pool.*.mean}"},
    {"GPU duty", "{%duty_factor.by_pool.*.gpu}"},
};
/* And for a tenant. */
static const char *const tenant_columns[][2] = {
    {"IT energy", "{it.by_tenant.*.energy_mwh}"}, {"Peak", "{it.by_tenant.*.peak_kw}"},
    {"Finished", "{#jobs.by_tenant.*.finished}"}, {"Mean wait", "{jobs.by_tenant.*.mean_wait_h}"},
    {"Goodput", "{%work.by_tenant.*.goodput}"},   {"Cost", "{#cost.by_tenant.*.total}"},
};
static wy_phrases rhythm = {"The strongest oscillation is at {spectrum.peak_hz}, every {spectrum.peak_period_s}."};

static const wy_topic topics[] = {
    {"Utilization", {"{%utilization.mean} on average", "{%utilization.max} at most"}},
    {"Log",
     {"{#jobs.log.records} records", "{#jobs.log.used} used", "{jobs.log.format}", "{jobs.log.replay}",
      "{+jobs.log.without_gpus} without GPUs", "{+jobs.log.over_limit} outran their limit"}},
    {"Unmeasured", {"{#jobs.log.unmeasured} jobs", "{%jobs.log.unmeasured_share} of the node-hours"}},
    {"Jobs",
     {"{#jobs.submitted} submitted", "{#jobs.finished} finished", "{+jobs.running} running", "{+jobs.waiting} waiting",
      "{+jobs.rejected} rejected", "{+jobs.skipped} skipped"}},
    {"Queued", {"{%jobs.queued_share} of jobs", "for {jobs.mean_wait_queued_h} on average"}},
    {"Wait, all jobs", {"mean {jobs.mean_wait_h}", "p95 {jobs.p95_wait_h}", "longest {jobs.max_wait_h}"}},
    {"As recorded",
     {"mean {jobs.recorded.mean_wait_h}", "p95 {jobs.recorded.p95_wait_h}", "longest {jobs.recorded.max_wait_h}",
      "{%jobs.recorded.queued_share} queued"}},
    {"Failures", {"{#failures.count}", "{%failures.down_share} of the nodes down", "{#failures.most_down} at most"}},
    {"Stops", {"{+jobs.interruptions} by failures", "{+jobs.preemptions} by pre-emption"}},
    {"Not useful",
     {"{+work.lost_gpu_hours} GPU-h lost", "{+work.checkpoint_gpu_hours} GPU-h saving",
      "{+work.restart_gpu_hours} GPU-h restarting"}},
    {"Power budget",
     {"held jobs back for {power_budget.bound_hours}",
      "exceeded for {+power_budget.excess_hours} h, by up to {power_budget.excess_peak_kw}"}},
    {"Windows", {"{+power_budget.window_hours} h", "down to {power_budget.deepest.kw} ({power_budget.at})"}},
    {"Steps",
     {"{+power_budget.capped_gpu_hours} GPU-h capped, down to {power_budget.lowest_cap_w}",
      "{+power_budget.paused_gpu_hours} GPU-h paused"}},
    {"Deferred", {"{+jobs.deferred} jobs, by a perfect forecast"}},
    {"Under a cap", {"the speed rests on {gpu_limits.rests_on}"}},
    {"Floors", {"added {+work.floor_mwh} MWh"}},
    {"Work done", {"{work.done_gpu_hours}", "{#work.per_mwh} a MWh", "{#work.per_cost} a {cost.currency}"}},
    {"Overbooked", {"for {+fleet.overbooked_hours} h", "by up to {+fleet.overbooked_peak_gpus} GPUs"}},
    {"Requests",
     {"{#serving.incoming_per_s}/s incoming", "{#serving.served_per_s}/s served",
      "{#serving.unserved_per_s}/s unserved"}},
    {"Saturated", {"{+serving.saturated_hours} hours"}},
    {"Instances",
     {"{#serving.instances.mean} on average", "{#serving.instances.max} at most", "latency {serving.latency_s}"}},
    {"A request", {"{serving.wh_per_request}", "or {serving.busy_wh_per_request} without the idle nodes"}},
    {"A token", {"{serving.j_per_token}", "or {serving.busy_j_per_token} without the idle nodes"}},
    {"Own peaks",
     {"serving {serving.peak_kw}, the rest {serving.others_peak_kw}", "coincidence {%it.coincidence_factor}"}},
    {"IT load", {"measured, with a reading every {it.measured_step}"}},
    {"Calibrated",
     {"held-out error {/held_out.energy_error} in energy", "{/held_out.peak_error} in peak",
      "CV(RMSE) {%held_out.cv_rmse}"}},
    {"Other IT", {"{it.other_mwh}, counted in the IT energy"}},
    {"Facility",
     {"{facility.energy_mwh}", "overhead {facility.overhead_mwh}", "peak {facility.peak_kw}",
      "no peak: {?facility.peak_kw}"}},
    {"PUE", {"{#facility.pue} ({facility.pue_is})", "DCiE {%facility.dcie}", "from a {facility.origin}"}},
    {"Cooling",
     {"{facility.cooling.kw_per_ton}", "economizer alone {#facility.cooling.economizer_hours} h",
      "water {+facility.water_m3} m3", "WUE {+facility.wue_l_per_kwh} L/kWh"}},
    {"Weather", {"{weather.source}"}},
    {"Loss in 10 s", {"{grid.drop.kw} at the meter", "from {grid.drop.cause}"}},
    {"Headroom",
     {"contract {facility.limits.contract.headroom_kw}", "transformers {facility.limits.transformer.headroom_kw}",
      "UPS with a unit out {facility.limits.ups.headroom_kw}", "cooling {facility.limits.cooling.headroom_kw}"}},
    {"Cost",
     {"{#cost.total} {cost.currency}", "energy {+cost.energy}", "demand {+cost.demand}", "fixed {+cost.fixed}",
      "coincident {+cost.coincident}", "minimum {+cost.minimum}", "tax {+cost.tax}"}},
    {"Price", {"{=cost.per_mwh} {cost.currency} a MWh", "{#cost.per_gpu_hour} a GPU-hour"}},
    {"Bill covers", {"{cost.covers}", "no total in {cost.currency}, as {?cost.total}", "without {cost.omits}"}},
    {"Emissions", {"{emissions.location_t} by location", "{emissions.market_t} by market", "for {emissions.covers}"}},
};

/* For each stream, whose name `*` stands for. */
static wy_phrases stream = {
    "{%serving.by_stream.*.utilization} in use", "{%serving.by_stream.*.unserved_share} unserved",
    "limit {#serving.by_stream.*.limit_per_s}/s", "measured {#serving.by_stream.*.most_completed_per_s}/s"};

static const char *const boundaries[][2] = {
    {"gpu", "GPUs only, without CPUs, memory, fans, network or supply losses"},
    {"gpu+cpu", "GPUs and CPUs, without memory, fans, network or supply losses"},
    {"wall", "whole nodes, at the wall"},
};

/* The answer, at the outermost boundary that the run has, where that is not the IT load. */
static void show_answer(wy_screen *screen, const wy_result *result)
{
    const char *boundary = wy_result_frame(result, "grid_monthly") ? "grid" : "facility";
    g_autofree char *peak = wy_phrase_fill(result, "{*.peak_kw}", boundary),
                    *rest = wy_phrases_fill(
                        result,
                        (wy_phrases){"for a minute on {@*.peak_time}", "contract headroom {grid.contract.headroom_kw}"},
                        boundary),
                    *energy = wy_phrase_fill(result, "{*.energy_mwh}", boundary),
                    *covers = wy_phrase_fill(result, "for {grid.covers}", NULL);
    const char *rows[][3] = {{"Peak at the meter", peak, rest}, {"Energy at the meter", energy, covers}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (!*rows[i][1])
            continue;
        wy_screen_row(screen);
        wy_screen_left(screen, WY_BOLD, rows[i][0]);
        wy_screen_right(screen, WY_BOLD, rows[i][1]);
        wy_screen_left(screen, WY_PLAIN, rows[i][2]);
    }
    wy_screen_gap(screen);
}

static void show_comparisons(wy_screen *screen, const wy_result *result)
{
    bool has_heading = false;
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        const char *const *row = comparisons[i];
        g_autofree char *value = wy_phrase_fill(result, row[1], NULL),
                        *nameplate = wy_phrase_fill(result, row[2], NULL),
                        *ratio = wy_phrase_fill(result, row[3], NULL);
        if (!*value)
            continue;
        if (!has_heading) {
            wy_screen_row(screen);
            wy_screen_left(screen, WY_DIM, "");
            wy_screen_right(screen, WY_DIM, wy_result_figure(result, "it.measured_step") ? "Measured" : "Simulated");
            wy_screen_right(screen, WY_DIM, *nameplate ? "Nameplate" : "");
            has_heading = true;
        }
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, row[0]);
        wy_screen_right(screen, WY_BOLD, value);
        wy_screen_right(screen, WY_PLAIN, nameplate);
        wy_screen_right(screen, WY_BOLD, ratio);
        wy_screen_left(screen, WY_PLAIN, *ratio ? row[4] : "");
    }
}

static char *skipped_text(const wy_result *result)
{
    g_auto(GStrv) reasons = wy_names_between(result, "jobs.skipped_by_reason.", "");
    GString *text = g_string_new(NULL);
    for (char **reason = reasons; *reason; reason++) {
        g_autofree char *count = wy_phrase_fill(result, "{+jobs.skipped_by_reason.*}", *reason);
        if (*count)
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", count, g_strdelimit(*reason, "_", ' '));
    }
    return g_string_free(text, FALSE);
}

static void show_topics(wy_screen *screen, const wy_result *result)
{
    bool waits_are_lower_bound = g_strcmp0(wy_result_text(result, "jobs.waits_are"), "a lower bound") == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        wy_screen_topic(screen, topics[i].label, result, topics[i].parts);
        g_autofree char *skipped = g_str_equal(topics[i].label, "Jobs") ? skipped_text(result) : g_strdup("");
        wy_screen_pair(screen, "Skipped", WY_PLAIN, skipped);
        if (g_str_equal(topics[i].label, "Not useful") && wy_result_number(result, "work.effective_share") < 1) {
            wy_screen_topic(
                screen, "Goodput", result,
                (wy_phrases){"{%work.goodput}",
                             "or {%work.effective_share} with the {+work.stalled_gpu_hours} GPU-h stalled"});
            wy_screen_topic(screen, "Largest drop", result,
                            (wy_phrases){"{largest_drop.kw}", "from {largest_drop.cause}", "{@largest_drop.time}"});
        }
        if (waits_are_lower_bound && g_str_has_prefix(topics[i].label, "Wait"))
            wy_screen_pair(screen, "", WY_PLAIN, "The queue is still long, so waits are a lower bound.");
    }
}

static void show_streams(wy_screen *screen, const wy_result *result)
{
    const wy_yaml *streams = wy_yaml_get(wy_yaml_get(result->scenario, "serving"), "streams");
    for (size_t i = 0; i < wy_yaml_count(streams); i++) {
        g_autofree char *text = wy_phrases_fill(result, stream, wy_yaml_at(streams, i)->key);
        wy_screen_pair(screen, wy_yaml_at(streams, i)->key, WY_PLAIN, text);
    }
}

static void show_gpu_limits(wy_screen *screen, const wy_result *result, const char *const *pools)
{
    static const char *const columns[][2] = {{"Cap", "{gpu_limits.by_pool.*.cap_w}"},
                                             {"Floor", "{gpu_limits.by_pool.*.floor_w}"},
                                             {"Exponent", "{gpu_limits.by_pool.*.exponent}"}};
    wy_screen_phrase_table(screen, result, "A GPU in", pools, columns, G_N_ELEMENTS(columns));
}

static void show_listed_jobs(wy_screen *screen, const wy_result *result)
{
    g_auto(GStrv) names = wy_names_between(result, "listed.", ".end");
    for (char **name = names; *name; name++) {
        g_autofree char *label = g_strconcat("Job ", *name, NULL);
        g_autofree char *text = wy_phrases_fill(result, (wy_phrases){"ends {@listed.*.end}", "{?listed.*.end}"}, *name);
        wy_screen_pair(screen, label, WY_PLAIN, text);
    }
}

static void show_assumptions(wy_screen *screen, const wy_result *result)
{
    const char *boundary = wy_result_text(result, "it.boundary"), *meaning = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(boundaries); i++)
        if (g_strcmp0(boundary, boundaries[i][0]) == 0)
            meaning = boundaries[i][1];
    g_autofree char *text = g_strjoin(": ", boundary, meaning, NULL);
    wy_screen_pair(screen, "Boundary", WY_PLAIN, text);
    wy_screen_topic(screen, "Hardware", result, (wy_phrases){"{hardware.names}: {hardware.origin} values"});
    wy_screen_topic(screen, "Traces", result, (wy_phrases){"{traces.origin}", "{+traces.count} in all"});
}

char *wy_terminal_run(const wy_result *result, bool styled)
{
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_phrases(screen, WY_BOLD, result, (wy_phrases){"{provenance.title}"});
    wy_screen_phrases(screen, WY_BOLD, result, title);
    wy_screen_phrases(screen, WY_PLAIN, result, period);
    wy_screen_gap(screen);
    show_answer(screen, result);
    show_comparisons(screen, result);
    wy_screen_gap(screen);
    g_auto(GStrv) pools = wy_names_between(result, "it.by_pool.", ".energy_mwh");
    if (g_strv_length(pools) > 1)
        wy_screen_phrase_table(screen, result, "Pool", (const char *const *)pools, pool_columns,
                               G_N_ELEMENTS(pool_columns));
    show_gpu_limits(screen, result, (const char *const *)pools);
    g_auto(GStrv) tenants = wy_names_between(result, "it.by_tenant.", ".energy_mwh");
    wy_screen_phrase_table(screen, result, "Tenant", (const char *const *)tenants, tenant_columns,
                           G_N_ELEMENTS(tenant_columns));
    wy_screen_phrase_table(screen, result, "IT power over", windows, window_columns, G_N_ELEMENTS(window_columns));
    wy_screen_phrases(screen, WY_PLAIN, result, rhythm);
    wy_screen_gap(screen);
    show_topics(screen, result);
    wy_screen_gap(screen);
    wy_terminal_grid(screen, result);
    wy_screen_gap(screen);
    show_listed_jobs(screen, result);
    show_streams(screen, result);
    wy_screen_gap(screen);
    show_assumptions(screen, result);
    return wy_screen_finish(screen);
}
