#include "core/stairs.h"

int wy_by_leading_time(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

wy_stairs wy_stairs_new(int64_t initial, GArray *changes)
{
    size_t change_count = changes ? changes->len : 0, count = 1;
    if (changes)
        g_array_sort(changes, wy_by_leading_time);
    wy_stair *stairs = g_new(wy_stair, change_count + 2);
    stairs[0] = (wy_stair){-WY_NEVER, initial};
    for (size_t i = 0; i < change_count; i++) {
        wy_stair change = g_array_index(changes, wy_stair, i);
        if (change.from != stairs[count - 1].from) {
            stairs[count] = (wy_stair){change.from, stairs[count - 1].amount};
            count++;
        }
        stairs[count - 1].amount += change.amount;
        if (count > 1 && stairs[count - 1].amount == stairs[count - 2].amount)
            count--;
    }
    stairs[count] = (wy_stair){WY_NEVER, stairs[count - 1].amount};
    return (wy_stairs){count, stairs};
}

wy_stairs wy_stairs_copy(const wy_stairs *stairs)
{
    return (wy_stairs){stairs->count, g_memdup2(stairs->stairs, (stairs->count + 1) * sizeof(wy_stair))};
}

void wy_stairs_clear(wy_stairs *stairs)
{
    g_free(stairs->stairs);
    *stairs = (wy_stairs){0};
}

GArray *wy_changes_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(wy_stair));
}

void wy_changes_add(GArray *changes, wy_tick from, int64_t amount)
{
    wy_stair change = {from, amount};
    g_array_append_val(changes, change);
}

void wy_changes_add_stairs(GArray *changes, const wy_stairs *stairs, int64_t factor)
{
    for (size_t i = 0; i < stairs->count; i++) {
        const wy_stair *stair = &stairs->stairs[i];
        wy_changes_add(changes, stair->from, factor * (stair->amount - (i ? stair[-1].amount : 0)));
    }
}

size_t wy_stairs_find(const wy_stairs *stairs, wy_tick tick)
{
    size_t low = 0, high = stairs->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (stairs->stairs[middle].from <= tick)
            low = middle;
        else
            high = middle;
    }
    return low;
}

double wy_stairs_at(const wy_stairs *stairs, wy_tick tick, wy_tick *until)
{
    if (!stairs->count)
        return 0;
    const wy_stair *stair = &stairs->stairs[wy_stairs_find(stairs, tick)];
    *until = MIN(*until, stair[1].from);
    return (double)stair->amount;
}

double wy_stairs_mean(const wy_stairs *stairs, wy_tick from, wy_tick to)
{
    const wy_stair *stair = &stairs->stairs[wy_stairs_find(stairs, from)];
    if (stair[1].from >= to)
        return (double)stair->amount;
    double sum = 0;
    for (; stair->from < to; stair++)
        sum += (double)stair->amount * (double)(MIN(stair[1].from, to) - MAX(stair->from, from));
    return sum / (double)(to - from);
}

int64_t wy_stairs_most(const wy_stairs *stairs, wy_tick from, wy_tick to)
{
    int64_t most = INT64_MIN;
    for (const wy_stair *stair = &stairs->stairs[wy_stairs_find(stairs, from)]; stair->from < to; stair++)
        most = MAX(most, stair->amount);
    return most;
}
