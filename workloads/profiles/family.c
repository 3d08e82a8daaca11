/* Reading the description of a family. */
#include "workloads/profiles/family.h"

#include <math.h>

enum { MOST_REPEATS = 10000 };

#define WATTS .unit = "W", .min = 1, .max = 1e6
#define TRACE_TIME .min = 1, .max = WY_LONGEST_TRACE

static const wy_section part_section = {
    sizeof(wy_profile_part),
    (const wy_key[]){
        {WY_KEY(wy_profile_part, phase, TEXT), "The name of a phase to play.", .alternative = 1},
        {WY_KEY(wy_profile_part, repeat, INTEGER), "How often it plays; once if unset.", .min = 1, .max = MOST_REPEATS},
        {WY_KEY(wy_profile_part, time, DURATION), "How long a stretch lasts before fitting.", TRACE_TIME,
         .alternative = 1},
        {WY_KEY(wy_profile_part, node_w, NUMBER), "The power of a node's GPUs and CPUs.", WATTS, .alternative = 2},
        {WY_KEY(wy_profile_part, at_peak, FLAG), "The power is the run's peak.", .alternative = 2},
        {WY_KEY(wy_profile_part, cpu_w, NUMBER), "The CPUs' part of it; the family's if unset.", WATTS},
        {WY_KEY(wy_profile_part, waits, FLAG), "The GPUs wait, for a time that differs from run to run."},
        {0}},
    .shorthand = "phase"};

#define SEQUENCE .shape = WY_LIST_OF, .section = &part_section, .required = true

static const wy_section phase_section = {
    sizeof(wy_profile_phase),
    (const wy_key[]){{WY_KEY(wy_profile_phase, parts, SECTION), "Stretches and earlier phases, in order.", SEQUENCE},
                     {0}},
    .shorthand = "parts"};

static const wy_section run_section = {
    sizeof(wy_measured_run),
    (const wy_key[]){
        {WY_KEY(wy_measured_run, job, TEXT), "The run's name in the source.", .required = true},
        {WY_KEY(wy_measured_run, rounds, INTEGER), "How often the round plays.", .min = 1, .max = MOST_REPEATS,
         .required = true},
        {WY_KEY(wy_measured_run, time, DURATION), "The run's length.", TRACE_TIME, .required = true},
        {WY_KEY(wy_measured_run, mean_w, NUMBER), "The mean power of a node.", WATTS, .required = true},
        {WY_KEY(wy_measured_run, peak_w, NUMBER), "The highest reading, for each node.", WATTS, .required = true},
        {WY_KEY(wy_measured_run, gpu_mean_w, NUMBER), "The mean power of one GPU, if it was published.", WATTS},
        {0}}};

static const wy_section group_section = {
    sizeof(wy_run_group),
    (const wy_key[]){
        {WY_KEY(wy_run_group, nodes, INTEGER), "The size of these runs.", .min = 1, .max = 1e5, .required = true},
        {WY_KEY(wy_run_group, opening, SECTION), "What plays first.", SEQUENCE},
        {WY_KEY(wy_run_group, round, SECTION), "The steady part, which repeats.", SEQUENCE},
        {WY_KEY(wy_run_group, closing, SECTION), "What plays last.", SEQUENCE},
        {WY_KEY(wy_run_group, runs, SECTION), "The measured runs.", WY_LIST_OF, .section = &run_section,
         .required = true},
        {0}}};

static const wy_section family_section = {
    sizeof(wy_family),
    (const wy_key[]){
        {WY_KEY(wy_family, source, TEXT), "A citation of the measurements.", .required = true},
        {WY_KEY(wy_family, gpus, INTEGER), "GPUs in a node.", .min = 1, .max = 1000, .required = true},
        {WY_KEY(wy_family, gpu_tdp_w, NUMBER), "The rating of one GPU.", WATTS, .required = true},
        {WY_KEY(wy_family, cpu_w, NUMBER), "The power of a node's CPUs at work.", WATTS},
        {WY_KEY(wy_family, time_wander, FRACTION), "How far each time strays either way.", .max = 0.5, .fallback = "0"},
        {WY_KEY(wy_family, power_wander, FRACTION), "How far each power does.", .max = 0.1, .fallback = "0"},
        {WY_KEY(wy_family, phases, SECTION), "Named sequences.", WY_MAP_OF, .section = &phase_section},
        {WY_KEY(wy_family, groups, SECTION), "The runs, grouped by size and sequence.", WY_LIST_OF,
         .section = &group_section, .required = true},
        {0}}};

/* The number of phases if none has that name. */
static size_t phase_index(const wy_family *family, const char *name)
{
    size_t index = 0;
    while (index < family->phases.count && !g_str_equal(wy_item_name(family->phases, index), name))
        index++;
    return index;
}

const wy_profile_phase *wy_family_phase(const wy_family *family, const char *name)
{
    return wy_item(family->phases, wy_profile_phase *, phase_index(family, name));
}

/* A sequence may play only the first `known` phases, so no phase can contain itself. */
static bool check_sequence(const wy_family *family, wy_items parts, size_t known, GError **error)
{
    if (!parts.count)
        return wy_fail_at(error, parts.node, "this sequence is empty; list its phases or stretches");
    for (size_t i = 0; i < parts.count; i++) {
        const wy_profile_part *part = wy_item(parts, wy_profile_part *, i);
        bool has_power = part->at_peak || !isnan(part->node_w);
        if (part->phase && phase_index(family, part->phase) >= known)
            return wy_fail_at(error, part->node, "no phase \"%s\" stands above; define it first, under phases",
                              part->phase);
        if (part->phase && (has_power || part->waits || !isnan(part->cpu_w)))
            return wy_fail_at(error, part->node, "a phase takes only repeat; set the rest on its stretches");
        if (!part->phase && (part->time == WY_UNSET || !has_power))
            return wy_fail_at(error, part->node, "this stretch is incomplete; give it time, and node_w or at_peak");
    }
    return true;
}

static bool check_group(const wy_family *family, const wy_run_group *group, GError **error)
{
    for (size_t i = 0; i < group->runs.count; i++) {
        const wy_measured_run *run = wy_item(group->runs, wy_measured_run *, i);
        if (!isnan(run->gpu_mean_w) && isnan(family->cpu_w))
            return wy_fail_at(error, run->node, "run %s has a gpu_mean_w; give the family its cpu_w", run->job);
        if ((double)family->gpus * run->gpu_mean_w > run->mean_w || run->mean_w > run->peak_w)
            return wy_fail_at(
                error, run->node,
                "the figures of run %s disagree; gpus x gpu_mean_w must not pass mean_w, nor mean_w peak_w", run->job);
    }
    size_t phases = family->phases.count;
    return check_sequence(family, group->opening, phases, error) &&
           check_sequence(family, group->round, phases, error) && check_sequence(family, group->closing, phases, error);
}

const wy_family *wy_family_bind(wy_yaml *root, GPtrArray *memory, GError **error)
{
    const wy_family *family = wy_keys_bind(&family_section, root, memory, error);
    if (!family)
        return NULL;
    for (size_t i = 0; i < family->phases.count; i++)
        if (!check_sequence(family, wy_item(family->phases, wy_profile_phase *, i)->parts, i, error))
            return NULL;
    for (size_t i = 0; i < family->groups.count; i++)
        if (!check_group(family, wy_item(family->groups, wy_run_group *, i), error))
            return NULL;
    return family;
}
