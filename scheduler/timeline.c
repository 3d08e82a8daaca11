#include "scheduler/timeline.h"

/* Between changes of capacity, jobs only end. So a job that fits now and at each later change fits throughout. */
typedef struct wy_stair_state {
    int64_t free;        /* at the start of this stair, if it is still ahead */
    int64_t least, most; /* the capacity from this stair on */
} stair_state;

void wy_timeline_init(wy_timeline *timeline, wy_stairs capacity, wy_foresight foresight)
{
    stair_state *stair_states = g_new0(stair_state, capacity.count + 1);
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = capacity.count + 1; i-- > 0;) {
        int64_t amount = capacity.stairs[i].amount;
        least = MIN(least, amount);
        most = MAX(most, amount);
        stair_states[i] = (stair_state){amount, least, most};
    }
    *timeline = (wy_timeline){.free = capacity.stairs[0].amount,
                              .next_change = capacity.stairs[1].from,
                              .least_ahead = least,
                              .capacity = capacity,
                              .stair_states = stair_states,
                              .releases = foresight == WY_SEES_CAPACITY ? NULL : wy_releases_new(),
                              .is_plan = foresight == WY_SEES_PLAN};
    for (size_t i = 1; timeline->is_plan && i < capacity.count; i++)
        wy_releases_add(timeline->releases, capacity.stairs[i].from,
                        capacity.stairs[i].amount - capacity.stairs[i - 1].amount);
}

void wy_timeline_clear(wy_timeline *timeline)
{
    wy_stairs_clear(&timeline->capacity);
    g_free(timeline->stair_states);
    wy_releases_free(timeline->releases);
}

void wy_timeline_advance(wy_timeline *timeline, wy_tick now)
{
    while (timeline->next_change <= now) {
        const wy_stair *stair = &timeline->capacity.stairs[++timeline->stair];
        timeline->free += stair->amount - stair[-1].amount;
        if (timeline->is_plan)
            wy_releases_add(timeline->releases, stair->from, stair[-1].amount - stair->amount);
        timeline->next_change = stair[1].from;
        timeline->least_ahead = timeline->stair_states[timeline->stair].least;
    }
}

static void change_stair(wy_timeline *timeline, size_t index, int64_t change)
{
    wy_stair *stair = &timeline->capacity.stairs[index];
    stair->amount += change;
    timeline->stair_states[index].free += change;
    if (index == timeline->stair)
        timeline->free += change;
    else if (timeline->is_plan)
        wy_releases_add(timeline->releases, stair->from, change);
    if (timeline->is_plan && index + 1 < timeline->capacity.count)
        wy_releases_add(timeline->releases, stair[1].from, -change);
}

/* The least and the most from a stair on only serve to cut searches short, so they are widened and never narrowed. */
void wy_timeline_replan(wy_timeline *timeline, wy_tick from, wy_tick to, int64_t amount, const wy_stairs *less)
{
    const wy_stair *stairs = timeline->capacity.stairs;
    size_t first = MAX(wy_stairs_find(&timeline->capacity, from), timeline->stair), end = first;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (; stairs[end].from < to; end++) {
        int64_t planned = amount - less->stairs[wy_stairs_find(less, stairs[end].from)].amount;
        change_stair(timeline, end, planned - stairs[end].amount);
        least = MIN(least, planned);
        most = MAX(most, planned);
    }
    for (stair_state *state = timeline->stair_states + end; state > timeline->stair_states + timeline->stair;) {
        if ((--state)->least <= least && state->most >= most)
            break;
        state->least = MIN(state->least, least);
        state->most = MAX(state->most, most);
    }
    timeline->least_ahead = timeline->stair_states[timeline->stair].least;
}

/* The first stair after `stair` and before `until` at which `amount` is not free, or 0. */
static size_t first_shortage(const wy_timeline *timeline, size_t stair, wy_tick until, int64_t amount,
                             bool ignores_jobs)
{
    const wy_stair *stairs = timeline->capacity.stairs;
    for (size_t i = stair + 1; stairs[i].from < until; i++)
        if ((ignores_jobs ? stairs[i].amount : timeline->stair_states[i].free) < amount)
            return i;
    return 0;
}

bool wy_timeline_fits_later(const wy_timeline *timeline, wy_tick until, int64_t amount)
{
    return !first_shortage(timeline, timeline->stair, until, amount, false);
}

void wy_timeline_hold_later(wy_timeline *timeline, wy_tick until, int64_t amount)
{
    for (size_t i = timeline->stair + 1; timeline->capacity.stairs[i].from < until; i++)
        timeline->stair_states[i].free -= amount;
    if (timeline->is_plan)
        wy_releases_add(timeline->releases, until, amount);
    else if (timeline->releases)
        wy_releases_put_off(timeline->releases, until, amount);
}

int64_t wy_timeline_free_after_change(const wy_timeline *timeline)
{
    return timeline->stair_states[timeline->stair + 1].free;
}

static int64_t in_use(const wy_timeline *timeline)
{
    return wy_timeline_capacity(timeline) - timeline->free;
}

static size_t stair_at(const wy_timeline *timeline, wy_tick tick)
{
    return tick < timeline->next_change ? timeline->stair : wy_stairs_find(&timeline->capacity, tick);
}

wy_tick wy_timeline_first_fit(const wy_timeline *timeline, wy_tick from, wy_tick length, int64_t amount,
                              bool ignores_jobs)
{
    const wy_stair *stairs = timeline->capacity.stairs;
    size_t stair = stair_at(timeline, from);
    while (stair < timeline->capacity.count && amount <= timeline->stair_states[stair].most) {
        wy_tick start = MAX(from, stairs[stair].from);
        int64_t lacking = amount - stairs[stair].amount + (ignores_jobs ? 0 : in_use(timeline));
        if (lacking > 0) {
            wy_tick released = ignores_jobs ? WY_NEVER : wy_releases_reach(timeline->releases, lacking);
            start = MAX(start, released);
        }
        if (start >= stairs[stair + 1].from) {
            stair++;
            continue;
        }
        stair = first_shortage(timeline, stair, start + length, amount, ignores_jobs);
        if (!stair)
            return start;
    }
    return WY_NEVER;
}

int64_t wy_timeline_least_free(const wy_timeline *timeline, wy_tick from, wy_tick to)
{
    const wy_stair *stairs = timeline->capacity.stairs;
    size_t stair = stair_at(timeline, from);
    int64_t least = stairs[stair].amount - in_use(timeline) + wy_releases_by(timeline->releases, from);
    for (size_t i = stair + 1; stairs[i].from < to; i++)
        least = MIN(least, timeline->stair_states[i].free);
    return least;
}
