#include "scheduler/running/roster.h"

#include <glib.h>
#include <string.h>

void wy_roster_clear(wy_roster *roster)
{
    g_free(roster->entries);
    for (int tier = 0; tier < WY_ROSTER_TIERS; tier++)
        g_free(roster->sums[tier]);
}

static bool grow(wy_roster *roster)
{
    size_t capacity = MAX(2 * roster->capacity, 16);
    wy_roster_entry *entries = g_try_renew(wy_roster_entry, roster->entries, capacity);
    if (!entries)
        return false;
    roster->entries = entries;
    for (int tier = 0; tier < WY_ROSTER_TIERS; tier++) {
        int64_t *sums = g_try_renew(int64_t, roster->sums[tier], wy_roster_group(capacity, tier) + 1);
        if (!sums)
            return false;
        roster->sums[tier] = sums;
    }
    roster->capacity = capacity;
    return true;
}

/* Closes the gaps, and leaves at least three quarters of the entries free. */
bool wy_roster_compact(wy_roster *roster, uint32_t *indices)
{
    size_t kept = 0;
    for (size_t i = 0; i < roster->count; i++) {
        wy_roster_entry entry = roster->entries[i];
        roster->entries[kept] = entry;
        kept += entry.gpus != 0;
    }
    roster->count = kept;
    bool has_room = true;
    while (has_room && 4 * kept >= roster->capacity)
        has_room = grow(roster);
    for (int tier = 0; roster->capacity && tier < WY_ROSTER_TIERS; tier++)
        memset(roster->sums[tier], 0, (wy_roster_group(roster->capacity, tier) + 1) * sizeof(int64_t));
    for (size_t i = 0; i < kept; i++) {
        indices[roster->entries[i].run] = (uint32_t)i;
        wy_roster_count(roster, i, roster->entries[i].gpus);
    }
    return has_room;
}

/* It searches from the end, where the jobs to pre-empt or pause are. */
uint32_t wy_roster_at(const wy_roster *roster, int64_t position)
{
    int64_t from_end = roster->gpus - position;
    size_t index = roster->count - 1;
    for (int tier = WY_ROSTER_TIERS - 1; tier >= 0; tier--)
        for (size_t group = wy_roster_group(index, tier); roster->sums[tier][group] < from_end; group--) {
            from_end -= roster->sums[tier][group];
            index = (group << (tier + 1) * WY_ROSTER_GROUP_BITS) - 1;
        }
    for (; roster->entries[index].gpus < from_end; index--)
        from_end -= roster->entries[index].gpus;
    return roster->entries[index].run;
}
