#include "facility/load/window.h"

/* A window is long enough that few of its placements are carried over, yet short enough to stay in cache and share out
 * evenly. A long one is so many times that, so that each row of a trace's minutes serves several jobs. */
enum { ENOUGH_PLACEMENTS = 8192, NEW_FOR_EACH_CARRIED = 4, MOST_BLOCKS = 12, LONG = 8 };

static bool keep_after(wy_placements *kept, const wy_placements *all, wy_tick tick, GError **error)
{
    if (!wy_reserve(&kept->items, &kept->capacity, all->count))
        return wy_fail_system(error, "not enough memory for %zu running jobs", all->count);
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].end > tick)
            kept->items[count++] = all->items[i];
    kept->count = count;
    return true;
}

static bool advance(wy_window_cutter *cutter, wy_tick until, wy_placements *placements, GError **error)
{
    for (size_t i = 0; i < cutter->source_count; i++)
        if (!cutter->sources[i]->advance(cutter->sources[i], until, placements, error))
            return false;
    cutter->at = until;
    return true;
}

bool wy_window_warm_up(wy_window_cutter *cutter, GError **error)
{
    return advance(cutter, MIN(cutter->at + WY_BLOCK, 0), &cutter->carried, error) &&
           keep_after(&cutter->carried, &cutter->carried, 0, error);
}

bool wy_window_next(wy_window_cutter *cutter, wy_window *window, GError **error)
{
    if (!keep_after(&window->placements, &cutter->carried, -WY_NEVER, error))
        return false;
    wy_tick times = cutter->are_long ? LONG : 1;
    size_t enough = MAX((size_t)times * ENOUGH_PLACEMENTS, (1 + NEW_FOR_EACH_CARRIED) * cutter->carried.count);
    window->from = cutter->at;
    wy_tick latest = MIN(window->from + times * MOST_BLOCKS * WY_BLOCK, cutter->end);
    while (cutter->at < latest && window->placements.count < enough)
        if (!advance(cutter, MIN(cutter->at + WY_BLOCK, latest), &window->placements, error))
            return false;
    for (wy_placement_source *const *each = cutter->sources; each < cutter->sources + cutter->source_count; each++)
        if ((*each)->cut && !(*each)->cut(*each, &window->placements, error))
            return false;
    window->to = cutter->at;
    return keep_after(&cutter->carried, &window->placements, window->to - WY_HISTORY, error);
}
