#include "workloads/traces/formats/turns.h"

#include <math.h>

#include "workloads/traces/gaps.h"

enum { MOST_IN_TURN = 32, FEWEST_ROUNDS = 3 };
/* nvidia-smi reads its GPUs one after another and then sleeps, so their rows come in bursts. It may stall within one,
 * and several rows may share a millisecond. The gap before a burst is so many times any within it, most of the time. */
#define LEAD_FACTOR 1.5
#define LEAST_BURST_SHARE 0.5
/* A pause is so many times longer than the shorter gaps. */
#define PAUSE_FACTOR 3
#define LEAST_PAUSED_SHARE 0.25
/* Where the times do not show it, the readings of N GPUs still do: most are far nearer to the one N rows before than
 * to the last. One GPU's noise does that in 3 rows of 10. */
#define LEAST_RECURRING_SHARE 0.6
enum { FEWEST_COMPARED = 40 };

void wy_turns_note(wy_turns *turns, int64_t time_us, double power_w)
{
    if (turns->rows == WY_TURNS_SAMPLED)
        return;
    turns->times_us[turns->rows] = time_us;
    turns->powers_w[turns->rows++] = power_w;
}

static double gap_before(const wy_turns *turns, int row)
{
    return (double)(turns->times_us[row] - turns->times_us[row - 1]);
}

static bool starts_burst(const wy_turns *turns, int row, int size)
{
    for (int next = row + 1; row && next < MIN(row + size, turns->rows); next++)
        if (gap_before(turns, row) <= LEAD_FACTOR * gap_before(turns, next))
            return false;
    return true;
}

/* The share of the rows that are in a burst of this size, with the next right after it. */
static double burst_share(const wy_turns *turns, int size)
{
    int bursts = 0;
    for (int row = 0; row + size <= turns->rows; row++)
        bursts += starts_burst(turns, row, size) && starts_burst(turns, row + size, size);
    return bursts < FEWEST_ROUNDS ? 0 : (double)(bursts * size) / turns->rows;
}

/* 0 if the rows come in no bursts of one size. */
static int usual_burst(const wy_turns *turns)
{
    int found = 0;
    double most = LEAST_BURST_SHARE;
    for (int size = 2; size <= MOST_IN_TURN; size++) {
        double share = burst_share(turns, size);
        found = share >= most ? size : found;
        most = fmax(most, share);
    }
    return found;
}

/* The rows between pauses, on average, where those take much of the time; or 0. */
static int mean_burst(const wy_turns *turns)
{
    g_autofree wy_histogram *gaps = g_new0(wy_histogram, 1);
    for (int row = 1; row < turns->rows; row++)
        wy_gaps_add(gaps, (int64_t)fmax(gap_before(turns, row), 0));
    wy_gap_total pauses = wy_gaps_above(gaps, PAUSE_FACTOR * wy_histogram_quantile(gaps, 0.4));
    int size = (int)round(turns->rows / (pauses.count + 1));
    bool has_pauses = pauses.count >= 2 && pauses.sum_us >= LEAST_PAUSED_SHARE * wy_gaps_above(gaps, 0).sum_us;
    return has_pauses && size >= 2 && size <= MOST_IN_TURN ? size : 0;
}

/* After how many rows the readings recur, or 0. */
static int recurrence(const wy_turns *turns)
{
    int found = 0;
    double most = 0;
    for (int back = 2; back <= MOST_IN_TURN && turns->rows - back >= FEWEST_COMPARED; back++) {
        int near = 0;
        for (const double *at = turns->powers_w + back; at < turns->powers_w + turns->rows; at++)
            near += fabs(*at - at[-back]) < fabs(*at - at[-1]) / 2;
        /* Multiples of N recur as well as N does, so a longer round must do clearly better. */
        double share = (double)near / (turns->rows - back);
        if (share >= LEAST_RECURRING_SHARE && share > most * 1.1) {
            found = back;
            most = share;
        }
    }
    return found;
}

static bool fail_unlike(const wy_power_log *log, const char *sign, int found, GError **error)
{
    const wy_trace_file *spec = log->spec;
    wy_setting_name gpus = wy_setting(spec->lead, "gpus");
    g_autofree char *advice =
        spec->gpus ? g_strdup_printf("but %s is %d; correct it to the GPUs of the whole job", gpus.text, spec->gpus)
                   : g_strdup_printf("so set %s to the GPUs of the whole job, even if that is 1", gpus.text);
    return wy_fail(error,
                   "%s: the rows have no index and %s %d, as those of %d GPUs do, %s, or add index to --query-gpu",
                   log->name, sign, found, found, advice);
}

bool wy_turns_check(const wy_turns *turns, int gpus, wy_power_log *log, GError **error)
{
    if (log->spec->gpus == 1)
        return true;
    int burst = usual_burst(turns);
    if (log->spec->gpus)
        return !burst || (gpus > 1 && burst_share(turns, gpus) >= 0.75 * burst_share(turns, burst)) ||
               fail_unlike(log, "come in bursts of", burst, error);
    burst = burst ? burst : mean_burst(turns);
    int round = recurrence(turns);
    if (burst || round)
        return fail_unlike(log, burst ? "come in bursts of" : "their readings recur in rounds of",
                           burst ? burst : round, error);
    wy_power_log_warn(
        log,
        "its rows have no index, so they are read as one GPU; if they are of N, its energy is N times too "
        "low; set %s to confirm or correct that",
        wy_setting(log->spec->lead, "gpus").text);
    return true;
}
