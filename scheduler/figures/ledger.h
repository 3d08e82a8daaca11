/* Jobs on their way to the statistics. The scheduler only writes them down, and any thread counts them later, in the
 * same order, so that the counting is no part of the serial stage. */
#pragma once

#include "core/clock.h"

typedef struct {
    wy_tick submit, left_queue, runtime, recorded_start;
    int64_t held; /* GPUs, or cores */
    uint8_t state, pool, tenant;
    bool only_waited; /* it is a stopped job's time in the queue, and nothing else is set */
} wy_ledger_entry;

enum { WY_LEDGER_PAGE = 1024 };

typedef struct {
    void (*count)(void *data, const wy_ledger_entry *entries, size_t count); /* never on two threads at once */
    void *data;

    wy_ledger_entry *page; /* the rest is private */
    size_t used;
    GAsyncQueue *full; /* of pages */
    GMutex counting;
} wy_ledger;

/* Completes `ledger`, of which `count` and `data` are set. */
void wy_ledger_init(wy_ledger *ledger);
void wy_ledger_clear(wy_ledger *ledger);

/* The slow path of wy_ledger_add(). */
void wy_ledger_turn_page(wy_ledger *ledger);

/* A new entry, for the caller to fill in before it adds another. */
static inline wy_ledger_entry *wy_ledger_add(wy_ledger *ledger)
{
    enum { FETCH_AHEAD = 8 };
    if (ledger->used == WY_LEDGER_PAGE)
        wy_ledger_turn_page(ledger);
    __builtin_prefetch(ledger->page + (ledger->used + FETCH_AHEAD) % WY_LEDGER_PAGE, 1);
    return &ledger->page[ledger->used++];
}

/* Any thread may call these two at any time. The second counts so many full pages at most, unless another thread is at
 * that. */
int wy_ledger_full_pages(wy_ledger *ledger);
void wy_ledger_catch_up(wy_ledger *ledger, int pages);
/* Counts all that is left, once no other thread uses the ledger. */
void wy_ledger_finish(wy_ledger *ledger);
