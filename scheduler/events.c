#include "scheduler/events.h"

#include "core/buffer.h"

enum { PAGE_TICKS = 1 << WY_PAGE_BITS, DIGIT_BITS = WY_PAGE_BITS / 2, DIGITS = 1 << DIGIT_BITS };

static wy_tick end_of_page(wy_tick tick)
{
    return (tick | (PAGE_TICKS - 1)) + 1;
}

wy_events *wy_events_new(wy_tick now)
{
    wy_events *events = g_new0(wy_events, 1);
    events->open = (wy_event_list){g_memdup2(&(wy_event){WY_NEVER}, sizeof(wy_event)), .capacity = 1};
    events->head = events->open.items;
    events->open_to = end_of_page(now);
    events->heap_first = WY_NEVER;
    return events;
}

void wy_events_free(wy_events *events)
{
    if (!events)
        return;
    for (size_t i = 0; i < WY_PAGES; i++)
        g_free(events->pages[i].items);
    for (size_t i = 0; i < events->spare_count; i++)
        g_free(events->spare[i].items);
    g_free(events->open.items);
    g_free(events->heap.items);
    g_free(events->order);
    g_free(events);
}

/* It also makes room to sort the page, so that moving the clock cannot fail. */
bool wy_events_grow_page(wy_events *events, wy_event_list *page)
{
    events->pages_in_use += !page->count;
    if (!page->count && events->spare_count) {
        *page = events->spare[--events->spare_count];
        return true;
    }
    ptrdiff_t taken = events->head - events->open.items;
    bool has_grown = page->count < UINT32_MAX && wy_reserve(&page->items, &page->capacity, page->count + 1) &&
                     wy_reserve(&events->order, &events->order_capacity, page->capacity) &&
                     wy_reserve(&events->open.items, &events->open.capacity, page->capacity + 1);
    events->head = events->open.items + taken;
    return has_grown;
}

/* A radix sort, by the two digits of the tick within the page. */
static void sort_page(const wy_event_list *page, uint32_t *order, wy_event *sorted)
{
    uint32_t low[DIGITS] = {0}, high[DIGITS] = {0}, count = (uint32_t)page->count;
    const wy_event *items = page->items;
    for (uint32_t i = 0; i < count; i++) {
        low[(uint64_t)items[i].at % DIGITS]++;
        high[(uint64_t)items[i].at / DIGITS % DIGITS]++;
    }
    for (uint32_t digit = 0, lows = 0, highs = 0; digit < DIGITS; digit++) {
        low[digit] = lows += low[digit];
        high[digit] = highs += high[digit];
    }
    for (uint32_t i = count; i-- > 0;)
        order[--low[(uint64_t)items[i].at % DIGITS]] = i;
    for (uint32_t i = count; i-- > 0;)
        sorted[--high[(uint64_t)items[order[i]].at / DIGITS % DIGITS]] = items[order[i]];
    sorted[count].at = WY_NEVER;
}

/* With the open page used up, opens the next that has an event, unless that starts after `until`. */
void wy_events_turn_pages(wy_events *events, wy_tick until)
{
    enum { MOST_SPARE_ROOM = 256 };
    if (!events->pages_in_use)
        events->open_to = MAX(events->open_to, end_of_page(until));
    while (events->open_to <= until) {
        wy_event_list *page = &events->pages[((uint64_t)events->open_to >> WY_PAGE_BITS) % WY_PAGES];
        events->open_to += PAGE_TICKS;
        if (!page->count)
            continue;
        sort_page(page, events->order, events->open.items);
        events->head = events->open.items;
        events->pages_in_use--;
        if (page->capacity > 4 * page->count + MOST_SPARE_ROOM)
            g_free(page->items);
        else
            events->spare[events->spare_count++] = (wy_event_list){page->items, 0, page->capacity};
        *page = (wy_event_list){0};
        return;
    }
}

wy_event *wy_events_add_to_heap(wy_events *events, wy_tick at)
{
    wy_event_list *heap = &events->heap;
    if (!wy_reserve(&heap->items, &heap->capacity, heap->count + 1))
        return NULL;
    size_t hole = heap->count++;
    for (; hole > 0 && at < heap->items[(hole - 1) / 2].at; hole = (hole - 1) / 2)
        heap->items[hole] = heap->items[(hole - 1) / 2];
    heap->items[hole].at = at;
    events->heap_first = heap->items[0].at;
    return &heap->items[hole];
}

/* The event that is taken stays just behind the heap. */
const wy_event *wy_events_pop_heap(wy_events *events)
{
    wy_event *items = events->heap.items;
    size_t count = --events->heap.count, hole = 0;
    wy_event first = items[0], last = items[count];
    for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && items[child + 1].at < items[child].at;
        if (last.at <= items[child].at)
            break;
        items[hole] = items[child];
    }
    items[hole] = last;
    items[count] = first;
    events->heap_first = count ? items[0].at : WY_NEVER;
    return &items[count];
}
