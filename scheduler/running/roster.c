#include "scheduler/running/roster.h"

#include <glib.h>
#include <string.h>

/* Every job comes and goes, and few are looked for. So the groups are wide, and a change is one addition a tier. */
enum { GROUP_BITS = 5 };

void wy_roster_clear(wy_roster *roster)
{
    g_free(roster->entries);
    for (int tier = 0; tier < WY_ROSTER_TIERS; tier++)
        g_free(roster->sums[tier]);
}

static size_t group_of(size_t index, int tier)
{
    return index >> (tier + 1) * GROUP_BITS;
}

static void add_to_groups(wy_roster *roster, size_t index, int64_t gpus)
{
    for (int tier = 0; tier < WY_ROSTER_TIERS; tier++)
        roster->sums[tier][group_of(index, tier)] += gpus;
}

static bool grow(wy_roster *roster)
{
    size_t capacity = MAX(2 * roster->capacity, 16);
    wy_roster_entry *entries = g_try_renew(wy_roster_entry, roster->entries, capacity);
    if (!entries)
        return false;
    roster->entries = entries;
    for (int tier = 0; tier < WY_ROSTER_TIERS; tier++) {
        int64_t *sums = g_try_renew(int64_t, roster->sums[tier], group_of(capacity, tier) + 1);
        if (!sums)
            return false;
        roster->sums[tier] = sums;
    }
    roster->capacity = capacity;
    return true;
}

/* Closes the gaps, and leaves at least three quarters of the entries free. */
static bool compact(wy_roster *roster, uint32_t *indices)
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
        memset(roster->sums[tier], 0, (group_of(roster->capacity, tier) + 1) * sizeof(int64_t));
    for (size_t i = 0; i < kept; i++) {
        indices[roster->entries[i].run] = (uint32_t)i;
        add_to_groups(roster, i, roster->entries[i].gpus);
    }
    return has_room;
}

bool wy_roster_add(wy_roster *roster, uint32_t run, int64_t gpus, uint32_t *indices)
{
    if (roster->count == roster->capacity && !compact(roster, indices))
        return false;
    indices[run] = (uint32_t)roster->count;
    roster->entries[roster->count] = (wy_roster_entry){gpus, run};
    roster->gpus += gpus;
    add_to_groups(roster, roster->count++, gpus);
    return true;
}

void wy_roster_remove(wy_roster *roster, uint32_t index, int64_t gpus)
{
    roster->entries[index].gpus = 0;
    roster->gpus -= gpus;
    add_to_groups(roster, index, -gpus);
}

/* It searches from the end, where the jobs to pre-empt or pause are. */
uint32_t wy_roster_at(const wy_roster *roster, int64_t position)
{
    int64_t from_end = roster->gpus - position;
    size_t index = roster->count - 1;
    for (int tier = WY_ROSTER_TIERS - 1; tier >= 0; tier--)
        for (size_t group = group_of(index, tier); roster->sums[tier][group] < from_end; group--) {
            from_end -= roster->sums[tier][group];
            index = (group << (tier + 1) * GROUP_BITS) - 1;
        }
    for (; roster->entries[index].gpus < from_end; index--)
        from_end -= roster->entries[index].gpus;
    return roster->entries[index].run;
}
