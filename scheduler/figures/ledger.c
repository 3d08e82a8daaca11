#include "scheduler/figures/ledger.h"

/* With so many waiting, the writer counts them itself. */
enum { MOST_FULL_PAGES = 512 };

void wy_ledger_init(wy_ledger *ledger)
{
    ledger->page = g_new(wy_ledger_entry, WY_LEDGER_PAGE);
    ledger->full = g_async_queue_new_full(g_free);
    g_mutex_init(&ledger->counting);
}

void wy_ledger_clear(wy_ledger *ledger)
{
    g_free(ledger->page);
    g_async_queue_unref(ledger->full);
    g_mutex_clear(&ledger->counting);
}

int wy_ledger_full_pages(wy_ledger *ledger)
{
    return g_async_queue_length(ledger->full);
}

/* The caller holds `counting`, which this gives back. */
static void count_full_pages(wy_ledger *ledger, int most)
{
    int full = wy_ledger_full_pages(ledger);
    for (int left = MIN(full, most); left > 0; left--) {
        wy_ledger_entry *page = g_async_queue_pop(ledger->full);
        ledger->count(ledger->data, page, WY_LEDGER_PAGE);
        g_free(page);
    }
    g_mutex_unlock(&ledger->counting);
}

static void count_now(wy_ledger *ledger)
{
    g_mutex_lock(&ledger->counting);
    count_full_pages(ledger, INT_MAX);
}

void wy_ledger_turn_page(wy_ledger *ledger)
{
    g_async_queue_push(ledger->full, ledger->page);
    if (wy_ledger_full_pages(ledger) >= MOST_FULL_PAGES)
        count_now(ledger);
    ledger->page = g_new(wy_ledger_entry, WY_LEDGER_PAGE);
    ledger->used = 0;
}

void wy_ledger_catch_up(wy_ledger *ledger, int pages)
{
    if (g_mutex_trylock(&ledger->counting))
        count_full_pages(ledger, pages);
}

void wy_ledger_finish(wy_ledger *ledger)
{
    count_now(ledger);
    ledger->count(ledger->data, ledger->page, ledger->used);
    ledger->used = 0;
}
