#include "scheduler/releases.h"

#include <string.h>

/* A sorted list in short chunks that know their sums: a change moves one chunk at most, and a query skips the rest. */
enum { CHUNK = 64 };

typedef struct {
    wy_tick at;
    int64_t amount;
} release;

typedef struct {
    wy_tick last; /* no release in the chunk is later, and all in the next are */
    int64_t sum;
    size_t count;
    release *items; /* CHUNK of them; those after `count` are at WY_NEVER */
    int64_t least,
        most; /* bounds on the running sum within the chunk. A change widens them, and a search narrows them */
} chunk;

/* Most jobs end before a query looks as far as their limit. So a release that is put off waits in a ring of slots, by
 * its tick, and enters the list only if a query gets there or its slot is taken. */
enum { SLOT_BITS = 5, SLOTS = 4096, TICKS_AT_A_TIME = 1024 };

struct wy_releases {
    GArray *chunks;  /* the last one reaches to WY_NEVER */
    release *slots;  /* NULL until one is used; a free one has no amount */
    wy_tick horizon; /* none of them is earlier */
};

static void clear_chunk(void *data)
{
    g_free(((chunk *)data)->items);
}

static release *new_items(void)
{
    release *items = g_new(release, CHUNK);
    for (size_t i = 0; i < CHUNK; i++)
        items[i] = (release){WY_NEVER};
    return items;
}

wy_releases *wy_releases_new(void)
{
    wy_releases *releases = g_new(wy_releases, 1);
    *releases = (wy_releases){g_array_new(FALSE, FALSE, sizeof(chunk)), .horizon = WY_NEVER};
    g_array_set_clear_func(releases->chunks, clear_chunk);
    chunk only = {.last = WY_NEVER, .items = new_items()};
    g_array_append_val(releases->chunks, only);
    return releases;
}

void wy_releases_free(wy_releases *releases)
{
    if (!releases)
        return;
    g_array_unref(releases->chunks);
    g_free(releases->slots);
    g_free(releases);
}

/* The chunk in which `tick` belongs. It has no branch to mispredict. */
static size_t chunk_index(const GArray *chunks, wy_tick tick)
{
    size_t low = 0;
    for (size_t count = chunks->len; count > 1; count -= count / 2) {
        size_t probe = low + count / 2;
        low = g_array_index(chunks, chunk, probe - 1).last < tick ? probe : low;
    }
    return low;
}

/* How many of its releases are before `tick`. It looks at eight at once, which is quicker than to halve. */
static size_t count_before(const chunk *each, wy_tick tick)
{
    enum { WAYS = 8 };
    G_STATIC_ASSERT(CHUNK == WAYS * WAYS);
    size_t groups = 0, more = 0;
    for (size_t i = 1; i < WAYS; i++)
        groups += each->items[i * WAYS - 1].at < tick;
    for (size_t i = 0; i < WAYS - 1; i++)
        more += each->items[groups * WAYS + i].at < tick;
    return groups * WAYS + more;
}

static void find_range(chunk *each)
{
    int64_t sum = 0, least = 0, most = 0;
    for (size_t i = 0; i < each->count; i++) {
        sum += each->items[i].amount;
        least = MIN(least, sum);
        most = MAX(most, sum);
    }
    each->least = least;
    each->most = most;
}

static void split(GArray *chunks, size_t index)
{
    chunk *full = &g_array_index(chunks, chunk, index);
    chunk upper = {full->last, 0, CHUNK / 2, new_items()};
    for (size_t i = 0; i < upper.count; i++) {
        upper.items[i] = full->items[CHUNK / 2 + i];
        full->items[CHUNK / 2 + i].at = WY_NEVER;
        upper.sum += upper.items[i].amount;
    }
    *full = (chunk){full->items[CHUNK / 2 - 1].at, full->sum - upper.sum, CHUNK / 2, full->items};
    find_range(full);
    find_range(&upper);
    g_array_insert_val(chunks, (guint)index + 1, upper);
}

void wy_releases_add(wy_releases *releases, wy_tick at, int64_t amount)
{
    if (!amount)
        return;
    GArray *chunks = releases->chunks;
    size_t index = chunk_index(chunks, at);
    chunk *found = &g_array_index(chunks, chunk, index);
    size_t position = count_before(found, at);
    release *item = &found->items[position];
    if (position == found->count || item->at != at) {
        memmove(item + 1, item, (found->count++ - position) * sizeof *item);
        *item = (release){at, 0};
    }
    item->amount += amount;
    found->sum += amount;
    found->least += MIN(amount, 0);
    found->most += MAX(amount, 0);
    if (item->amount == 0) {
        memmove(item, item + 1, (--found->count - position) * sizeof *item);
        found->items[found->count].at = WY_NEVER;
    }

    if (found->count == CHUNK)
        split(chunks, index);
    else if (found->count == 0 && index + 1 < chunks->len)
        g_array_remove_index(chunks, (guint)index);
}

static release *slot_of(const wy_releases *releases, wy_tick at)
{
    return &releases->slots[((uint64_t)at >> SLOT_BITS) % SLOTS];
}

void wy_releases_put_off(wy_releases *releases, wy_tick at, int64_t amount)
{
    if (G_UNLIKELY(!releases->slots))
        releases->slots = g_new0(release, SLOTS);
    release *slot = slot_of(releases, at);
    int64_t sum = slot->amount + amount;
    if (slot->amount && slot->at != at) {
        wy_releases_add(releases, at, amount);
        return;
    }
    *slot = (release){at, MAX(sum, 0)};
    if (sum < 0)
        wy_releases_add(releases, at, sum);
    else if (amount > 0)
        releases->horizon = MIN(releases->horizon, at);
}

/* Moves the horizon on to `until` or beyond, by taking the slots before that into the list. */
static void look_ahead(wy_releases *releases, wy_tick until)
{
    until = (until | (TICKS_AT_A_TIME - 1)) + 1;
    wy_tick slots = (until - releases->horizon - 1) / (1 << SLOT_BITS) + 1, earliest = WY_NEVER;
    for (wy_tick i = 0; i < MIN(slots, SLOTS); i++) {
        release *slot = slot_of(releases, releases->horizon + (i << SLOT_BITS));
        wy_tick at = slot->amount ? slot->at : WY_NEVER;
        if (at < MIN(until, WY_NEVER)) {
            wy_releases_add(releases, at, slot->amount);
            slot->amount = 0;
        } else {
            earliest = MIN(earliest, at);
        }
    }
    releases->horizon = slots < SLOTS ? until : earliest;
}

int64_t wy_releases_by(wy_releases *releases, wy_tick tick)
{
    if (releases->horizon <= MIN(tick, WY_NEVER - 1))
        look_ahead(releases, tick);
    int64_t sum = 0;
    const chunk *each = &g_array_index(releases->chunks, chunk, 0);
    for (; each->last < tick; each++)
        sum += each->sum;
    for (size_t i = 0; i < each->count && each->items[i].at <= tick; i++)
        sum += each->items[i].amount;
    return sum;
}

static wy_tick reach_in_list(const wy_releases *releases, int64_t amount)
{
    for (size_t i = 0; i < releases->chunks->len; i++) {
        const chunk *each = &g_array_index(releases->chunks, chunk, i);
        if (each->sum < amount) {
            amount -= each->sum;
            continue;
        }
        const release *item = each->items;
        for (; item->amount < amount; item++)
            amount -= item->amount;
        return item->at;
    }
    return WY_NEVER;
}

wy_tick wy_releases_reach(wy_releases *releases, int64_t amount)
{
    for (wy_tick ahead = 1;; ahead = 2 * ahead + TICKS_AT_A_TIME) {
        wy_tick at = reach_in_list(releases, amount);
        if (at <= releases->horizon)
            return at;
        look_ahead(releases, MIN(at, releases->horizon + ahead));
    }
}

static inline bool stays_on_one_side(const chunk *each, int64_t lacking)
{
    return lacking <= 0 ? lacking <= each->least : lacking > each->most;
}

wy_tick wy_releases_first_span(wy_releases *releases, wy_tick from, wy_tick length, wy_tick until, int64_t amount)
{
    wy_tick start = from, end = MIN(from + length, until);
    for (chunk *each = &g_array_index(releases->chunks, chunk, 0);; each++) { /* `amount` becomes what is lacking */
        if (each->last > from && !stays_on_one_side(each, amount)) {
            int64_t sum = 0, least = 0, most = 0;
            for (const release *item = each->items; item < each->items + each->count; item++) {
                if (sum < amount) {
                    start = CLAMP(item->at, from, until);
                    end = MIN(start + length, until);
                } else if (item->at >= end) {
                    return start;
                }
                sum += item->amount;
                least = MIN(least, sum);
                most = MAX(most, sum);
            }
            each->least = least;
            each->most = most;
        }
        amount -= each->sum;
        if (each->last >= (amount > 0 ? until : end))
            return amount > 0 ? until : start;
    }
}

wy_tick wy_releases_first_below(wy_releases *releases, wy_tick from, int64_t amount)
{
    chunk *each = &g_array_index(releases->chunks, chunk, 0), *end = each + releases->chunks->len;
    for (; each < end; each++) { /* `amount` becomes what is still lacking */
        if (each->last <= from || amount <= each->least) {
            amount -= each->sum;
            continue;
        }
        for (const release *item = each->items; item < each->items + each->count; item++) {
            if (amount > 0 && item->at > from)
                return from;
            amount -= item->amount;
            from = MAX(from, item->at);
        }
    }
    return amount > 0 ? from : WY_NEVER;
}
