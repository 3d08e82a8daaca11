#include "scheduler/ranking.h"

#include "core/buffer.h"

typedef wy_ranking_entry entry;

void wy_ranking_clear(wy_ranking *ranking)
{
    g_free(ranking->heap);
    g_free(ranking->jobs);
}

static bool precedes(const entry *a, const entry *b)
{
    return (a->rank < b->rank) | ((a->rank == b->rank) & (a->place < b->place));
}

static void rise(entry *heap, size_t hole, entry item)
{
    for (; hole && precedes(&item, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = item;
}

bool wy_ranking_push(wy_ranking *ranking, const wy_job *job, wy_tick rank)
{
    if (ranking->count == ranking->slots) {
        if (!wy_reserve(&ranking->heap, &ranking->heap_capacity, ranking->slots + 1) ||
            !wy_reserve(&ranking->jobs, &ranking->job_capacity, ranking->slots + 1))
            return false;
        ranking->heap[ranking->count].slot = ranking->slots++;
    }
    entry item = {rank, job->place, ranking->heap[ranking->count].slot};
    ranking->jobs[item.slot] = *job;
    rise(ranking->heap, ranking->count++, item);
    return true;
}

void wy_ranking_pop(wy_ranking *ranking)
{
    entry *heap = ranking->heap, last = heap[--ranking->count];
    size_t freed = heap[0].slot, hole = 0;
    /* The last entry nearly always belongs at the bottom, so go there without comparing it on the way. */
    for (size_t child = 1; child < ranking->count; child = 2 * hole + 1) {
        child += child + 1 < ranking->count && precedes(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
        hole = child;
    }
    rise(heap, hole, last);
    heap[ranking->count].slot = freed;
}
