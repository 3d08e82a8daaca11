#include "cli/trace/trace.h"

#include <math.h>

enum { SHAPE_BINS = 66 };

static const wy_term terms[] = {
    {"format", "", "Format", "Of the files; several are joined by `and`."},
    {"devices", "1", "Devices", "The series of readings that are added up."},
    {"readings", "1", "Readings", "Of all devices, without the dirty ones."},
    {"interval_s", "s", "Sampled every",
     "The median time between a device's readings, in the coarsest file; or between new ones, where a query repeats "
     "them."},
    {"longest_gap_s", "s", "Longest gap", "The longest that a device has no reading."},
    {"one_second_means", "", "One-second means",
     "yes if the GPU readings are of the kind that recent GPUs average; otherwise no."},
    {"origin", "", "Origin", "measured, modeled or hypothetical."},
    {"boundary", "", "Boundary", "What the power includes."},
    {"nodes", "1", "Nodes", "That the job ran on."},
    {"gpus", "1", "GPUs", "Of the whole job."},
    {"duration_s", "s", "Duration", "The span that the files share. A trace rounds it up to 0.1 s."},
    {"energy_kwh", "kWh", "Energy", "Of the whole job."},
    {"mean_w", "W", "Mean", "Energy over duration."},
    {"peak_w", "W", "Peak", "The highest mean over 0.1 s."},
    {"gpu_tdp_w", "W", "GPU TDP", "That of the GPUs on which it was taken."},
    {"gpu_duty_factor", "1", "GPU duty factor", "The mean power of a GPU over its TDP."},
    {"loop_from_s", "s", "Loops from", "The start of the part that a longer job repeats."},
    {"loop_to_s", "s", "Loops to", "Its end."},
    {"files", "", "Files", "Table: a row for each."},
    {"files.file", "", "File", "Its name."},
    {"files.format", "", "Format", "What it was read as."},
    {"files.power", "", "Power", "The columns or the metric that were read."},
    {"files.duration_s", "s", "Length", "Its own span."},
    {"shape", "", "Shape", "Curve: the trace in bins of equal length."},
    {"shape.mean_w", "W", "Mean", "Within the bin."},
    {"shape.max_w", "W", "Highest", "Its highest tick."},
    {0},
};

static const wy_term defect_terms[] = {
    {"dirty.missing", "1", "Missing readings", "Cells that are empty or say N/A."},
    {"dirty.spikes", "1", "Counter spikes", "Readings that no one chip could draw."},
    {"dirty.repeated_times", "1", "Repeated timestamps", "Readings at the time of the one before."},
    {"dirty.cut_lines", "1", "Lines cut short", "Last lines that a logger did not finish."},
    {"dirty.dropouts", "1", "Devices that drop out", "Those that lack rows which others have."},
    {"dirty.gaps", "1", "Long gaps", "Those longer than both 1 s and three median gaps."},
    {0},
};

void wy_trace_note_defects(wy_result *result, const int64_t defects[WY_DEFECT_KINDS])
{
    wy_result_declare(result, defect_terms);
    for (int kind = 0; kind < WY_DEFECT_KINDS; kind++)
        wy_result_set_count(result, defects[kind], "dirty.%s", wy_defect_names[kind]);
}

static void add_files(wy_result *result, const wy_recording *recording)
{
    wy_frame *table = wy_result_add_frame(result, "files", false);
    g_autoptr(GString) formats = g_string_new(NULL);
    int64_t devices = 0, readings = 0;
    double interval_s = 0, longest_gap_s = 0;
    bool holds_means = false;
    unsigned seen = 0;
    for (guint i = 0; i < recording->logs->len; i++) {
        const wy_power_log *log = wy_recording_log(recording, i);
        const char *format = wy_power_log_format_names[log->format];
        g_autofree char *name = g_path_get_basename(log->name);
        wy_frame_put_text(table, "file", name);
        wy_frame_put_text(table, "format", format);
        wy_frame_put_text(table, "power", log->columns);
        wy_frame_put(table, "duration_s", (double)(log->end_us - log->first_us) / WY_MICROSECONDS_PER_SECOND);
        if (!(seen & 1U << log->format))
            g_string_append_printf(formats, "%s%s", i ? " and " : "", format);
        seen |= 1U << log->format;
        devices += log->devices[WY_ANY_PART] + log->devices[WY_GPU_PART] + log->devices[WY_CPU_PART];
        readings += log->readings;
        interval_s = fmax(interval_s, fmax(log->median_gap_s, log->renewed_s));
        longest_gap_s = fmax(longest_gap_s, log->longest_gap_s);
        holds_means |= log->holds_means;
    }
    wy_result_set_text(result, formats->str, "format");
    wy_result_set_count(result, devices, "devices");
    wy_result_set_count(result, readings, "readings");
    wy_result_set(result, interval_s, "interval_s");
    wy_result_set(result, longest_gap_s, "longest_gap_s");
    wy_result_set_text(result, holds_means ? "yes" : "no", "one_second_means");
}

static void add_duty(wy_result *result, const wy_trace *trace, double duration_s)
{
    const float *gpu_w = wy_trace_gpu_w(trace);
    if (!gpu_w) {
        wy_result_set_absent(result, "the GPUs' power is unknown; give --gpu-power", "gpu_duty_factor");
        return;
    }
    double gpu_j = wy_sample_range_of(gpu_w, trace->length).mean * wy_seconds(trace->length);
    wy_result_set_or(result, trace->gpus ? gpu_j / duration_s / trace->gpus / trace->gpu_tdp_w : NAN,
                     trace->gpus ? "give --gpu-tdp-w" : "give --gpus and --gpu-tdp-w", "gpu_duty_factor");
}

static void add_shape(wy_result *result, const wy_trace *trace)
{
    wy_frame *curve = wy_result_add_frame(result, "shape", true);
    for (wy_tick bin = 0; bin < SHAPE_BINS; bin++) {
        wy_tick from = bin * trace->length / SHAPE_BINS, to = (bin + 1) * trace->length / SHAPE_BINS;
        wy_sample_range range = wy_sample_range_of(trace->power_w + from, MAX(to - from, 1));
        wy_frame_put(curve, "mean_w", range.mean);
        wy_frame_put(curve, "max_w", range.most);
    }
}

wy_result *wy_trace_figures(const wy_trace *trace, const wy_recording *recording)
{
    wy_result *result = wy_result_new();
    wy_result_declare(result, terms);
    if (recording)
        add_files(result, recording);
    wy_result_set_text(result, wy_origin_names[trace->origin], "origin");
    if (recording && recording->lacks_gpus)
        wy_result_set_absent(result, "it holds only CPUs", "boundary");
    else
        wy_result_set_text(result, wy_boundary_names[trace->boundary], "boundary");
    wy_result_set_count(result, trace->nodes, "nodes");
    if (trace->gpus)
        wy_result_set_count(result, trace->gpus, "gpus");
    else
        wy_result_set_absent(result, "the files do not tell; give --gpus", "gpus");

    wy_sample_range range = wy_sample_range_of(trace->power_w, trace->length);
    double energy_j = range.mean * wy_seconds(trace->length);
    double duration_s = recording ? wy_recording_seconds(recording) : wy_seconds(trace->length);
    wy_result_set(result, duration_s, "duration_s");
    wy_result_set(result, energy_j / 3.6e6, "energy_kwh");
    wy_result_set(result, energy_j / duration_s, "mean_w");
    wy_result_set(result, range.most, "peak_w");
    wy_result_set(result, wy_seconds(trace->loop_from), "loop_from_s");
    wy_result_set(result, wy_seconds(trace->loop_to), "loop_to_s");
    wy_result_set_or(result, trace->gpu_tdp_w, "give --gpu-tdp-w", "gpu_tdp_w");
    add_duty(result, trace, duration_s);
    add_shape(result, trace);
    if (recording) {
        wy_trace_note_defects(result, recording->defects);
        wy_recording_note(recording, trace->name, "trace", trace->origin, result);
    }
    return result;
}
