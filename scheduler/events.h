/* The event queue: when each running job ends or next changes, and when each node returns from repair.
 *
 * It is a calendar. An event is appended to the page of its 4,096 ticks, and a page is sorted, without a comparison,
 * when the clock reaches it. So an event costs the same with a hundred jobs running as with a million. The few that are
 * due on the open page, or beyond the last, go into a heap. */
#pragma once

#include "scheduler/resources.h"

typedef struct {
    wy_tick at;
    uint32_t run;             /* the job that is due, if it is one that can be stopped (see runs.h); otherwise 0 */
    float watts;              /* without a run: the mean power above idle that ends, */
    wy_allocation allocation; /* and what is given back */
} wy_event;

enum { WY_PAGE_BITS = 12, WY_PAGES = 1024 };

typedef struct {
    wy_event *items;
    size_t count, capacity;
} wy_event_list;

/* All of it is private. */
typedef struct {
    const wy_event *head; /* within `open`, which ends with an event at WY_NEVER */
    wy_tick open_to;      /* the end of the open page */
    wy_tick heap_first;   /* WY_NEVER if the heap is empty */
    wy_event_list open, heap, pages[WY_PAGES];
    wy_event_list spare[WY_PAGES]; /* the memory of pages that were opened */
    size_t spare_count, pages_in_use;
    uint32_t *order; /* room for sorting a page */
    size_t order_capacity;
} wy_events;

/* A queue whose clock stands at `now`. */
wy_events *wy_events_new(wy_tick now);
void wy_events_free(wy_events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_events, wy_events_free)

/* The slow paths of the functions below. */
bool wy_events_grow_page(wy_events *events, wy_event_list *page);
wy_event *wy_events_add_to_heap(wy_events *events, wy_tick at);
const wy_event *wy_events_pop_heap(wy_events *events);
void wy_events_turn_pages(wy_events *events, wy_tick until);

/* Adds an event at `at`, which is not before the clock, and returns it for the caller to fill in the rest. That is much
 * quicker than to copy one that was just made. NULL if memory ran out. */
static inline wy_event *wy_events_add(wy_events *events, wy_tick at)
{
    if ((uint64_t)(at - events->open_to) >= (uint64_t)WY_PAGES << WY_PAGE_BITS)
        return wy_events_add_to_heap(events, at);
    wy_event_list *page = &events->pages[((uint64_t)at >> WY_PAGE_BITS) % WY_PAGES];
    if (G_UNLIKELY(page->count == page->capacity) && !wy_events_grow_page(events, page))
        return NULL;
    wy_event *event = &page->items[page->count++];
    event->at = at;
    return event;
}

/* Moves the clock on to the first event, or to `until` if that is sooner, and returns where it stands. */
static inline wy_tick wy_events_advance(wy_events *events, wy_tick until)
{
    until = MIN(until, events->heap_first);
    if (events->head->at == WY_NEVER)
        wy_events_turn_pages(events, until);
    return MIN(until, events->head->at);
}

/* Takes an event that is due at `now`, where the clock stands, or gives NULL. It stays valid until the next is added.
 */
static inline const wy_event *wy_events_pop(wy_events *events, wy_tick now)
{
    if (events->head->at == now)
        return events->head++;
    return events->heap_first == now ? wy_events_pop_heap(events) : NULL;
}

/* The run of an event that is likely to be taken soon, or 0. */
static inline uint32_t wy_events_next_run(const wy_events *events)
{
    return events->head->at == WY_NEVER ? 0 : events->head->run;
}
