#include "scheduler/running/roster.h"

#include <glib.h>

void wy_roster_clear(wy_roster *roster)
{
    g_free(roster->entries);
    g_free(roster->sums);
}

static size_t lowest_bit(size_t number)
{
    return number & -number;
}

/* Closes the gaps, and leaves at least half of the entries free. The capacity is a power of two. */
static bool compact(wy_roster *roster, uint32_t *indices)
{
    size_t kept = 0;
    for (size_t i = 0; i < roster->count; i++)
        if (roster->entries[i].gpus) {
            indices[roster->entries[i].run] = (uint32_t)kept;
            roster->entries[kept++] = roster->entries[i];
        }
    roster->count = kept;
    if (2 * kept >= roster->capacity) {
        size_t capacity = MAX(2 * roster->capacity, 16);
        wy_roster_entry *entries = g_try_renew(wy_roster_entry, roster->entries, capacity);
        int64_t *sums = entries ? g_try_renew(int64_t, roster->sums, capacity + 1) : NULL;
        roster->entries = entries ? entries : roster->entries;
        roster->sums = sums ? sums : roster->sums;
        roster->capacity = sums ? capacity : roster->capacity;
    }
    for (size_t i = 1; i <= roster->capacity; i++)
        roster->sums[i] = i <= kept ? roster->entries[i - 1].gpus : 0;
    for (size_t i = 1; i < roster->capacity; i++)
        roster->sums[i + lowest_bit(i)] += roster->sums[i];
    return 2 * kept < roster->capacity + 1 && roster->capacity;
}

static void change(wy_roster *roster, size_t index, int64_t gpus)
{
    roster->gpus += gpus;
    for (size_t i = index + 1; i <= roster->capacity; i += lowest_bit(i))
        roster->sums[i] += gpus;
}

bool wy_roster_add(wy_roster *roster, uint32_t run, int64_t gpus, uint32_t *indices)
{
    if (roster->count == roster->capacity && !compact(roster, indices))
        return false;
    indices[run] = (uint32_t)roster->count;
    roster->entries[roster->count] = (wy_roster_entry){gpus, run};
    change(roster, roster->count++, gpus);
    return true;
}

void wy_roster_remove(wy_roster *roster, uint32_t index)
{
    change(roster, index, -roster->entries[index].gpus);
    roster->entries[index].gpus = 0;
}

uint32_t wy_roster_at(const wy_roster *roster, int64_t position)
{
    size_t before = 0;
    for (size_t stride = roster->capacity / 2; stride; stride /= 2)
        if (roster->sums[before + stride] <= position) {
            before += stride;
            position -= roster->sums[before];
        }
    return roster->entries[before].run;
}
