#include "scheduler/events.h"

#include "core/buffer.h"

/* An event lies on the level of the highest 12-bit digit in which its tick differs from the clock, in the slot of that
 * digit. When the clock enters a slot above level 0, its events move down. */
enum { DIGIT = 12, SLOTS = 1 << DIGIT, LEVELS = 4 };

typedef struct {
    wy_event what;
    uint64_t tick; /* from the origin */
    uint32_t next; /* in its slot or among the free; 0 ends a list */
} event;

typedef struct {
    uint64_t words_used, slots_used[SLOTS / 64];
    uint32_t first[SLOTS];
} level;

struct wy_events {
    wy_tick origin;
    uint64_t clock;
    event *events; /* number 0 is never used */
    size_t count, capacity;
    uint32_t first_free;
    level levels[LEVELS];
};

wy_events *wy_events_new(wy_tick now)
{
    wy_events *events = g_new0(wy_events, 1);
    events->origin = now;
    events->count = 1;
    return events;
}

void wy_events_free(wy_events *events)
{
    if (events)
        g_free(events->events);
    g_free(events);
}

static void link_event(wy_events *events, uint32_t index)
{
    event *item = &events->events[index];
    unsigned height = (unsigned)(63 - __builtin_clzll((item->tick ^ events->clock) | 1)) / DIGIT;
    level *wheel = &events->levels[height];
    size_t slot = item->tick >> (height * DIGIT) & (SLOTS - 1);
    item->next = wheel->first[slot];
    wheel->first[slot] = index;
    wheel->slots_used[slot / 64] |= UINT64_C(1) << slot % 64;
    wheel->words_used |= UINT64_C(1) << slot / 64;
}

static void mark_empty(level *wheel, size_t slot)
{
    wheel->slots_used[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    wheel->words_used &= ~((uint64_t)!wheel->slots_used[slot / 64] << slot / 64);
}

static size_t first_slot(const level *wheel)
{
    size_t word = (size_t)__builtin_ctzll(wheel->words_used);
    return word * 64 + (size_t)__builtin_ctzll(wheel->slots_used[word]);
}

wy_event *wy_events_push(wy_events *events, wy_tick due)
{
    uint32_t index = events->first_free;
    if (index) {
        events->first_free = events->events[index].next;
    } else {
        if (events->count == UINT32_MAX || !wy_reserve(&events->events, &events->capacity, events->count + 1))
            return NULL;
        index = (uint32_t)events->count++;
    }
    events->events[index].tick = (uint64_t)(due - events->origin);
    link_event(events, index);
    return &events->events[index].what;
}

/* With level 0 empty, enters the first slot above it, unless that starts after `until`. */
static bool cascade(wy_events *events, uint64_t until)
{
    for (unsigned height = 1; height < LEVELS; height++) {
        level *wheel = &events->levels[height];
        if (!wheel->words_used)
            continue;
        size_t slot = first_slot(wheel);
        unsigned shift = height * DIGIT;
        uint64_t start = ((events->clock >> shift & ~(uint64_t)(SLOTS - 1)) | slot) << shift;
        if (start > until)
            return false;
        events->clock = start;
        uint32_t index = wheel->first[slot];
        wheel->first[slot] = 0;
        mark_empty(wheel, slot);
        while (index) {
            uint32_t next = events->events[index].next;
            link_event(events, index);
            index = next;
        }
        return true;
    }
    return false;
}

wy_tick wy_events_advance(wy_events *events, wy_tick until)
{
    uint64_t target = (uint64_t)(until - events->origin);
    const level *lowest = &events->levels[0];
    while (!lowest->words_used && cascade(events, target))
        continue;
    if (lowest->words_used) {
        uint64_t first = (events->clock & ~(uint64_t)(SLOTS - 1)) | first_slot(lowest);
        target = MIN(target, first);
    }
    events->clock = target;
    return events->origin + (wy_tick)target;
}

const wy_event *wy_events_pop(wy_events *events)
{
    level *lowest = &events->levels[0];
    size_t slot = events->clock & (SLOTS - 1);
    uint32_t index = lowest->first[slot];
    if (!index)
        return NULL;
    event *item = &events->events[index];
    lowest->first[slot] = item->next;
    if (!item->next)
        mark_empty(lowest, slot);
    item->next = events->first_free;
    events->first_free = index;
    return &item->what;
}
