/* The readings of a log that come in no order of time, or go on in another file. They are kept until every file of the
 * recording has been read, and only then put into the log. */
#pragma once

#include "workloads/traces/power_log.h"

typedef struct wy_kept wy_kept;
typedef struct wy_kept_series wy_kept_series;

/* What a series of readings is of. */
typedef struct {
    wy_device device;
    bool is_unique;     /* the device's name stands for it in any file, as a UUID does */
    const char *metric; /* for people */
    bool is_instant;    /* it takes the place of the same device's other series */
    bool holds_means;
} wy_series_label;

/* It borrows `log`. */
wy_kept *wy_kept_new(wy_power_log *log);
void wy_kept_free(wy_kept *kept);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_kept, wy_kept_free)

/* The series with that label, which starts empty. These two name the file if they fail. */
wy_kept_series *wy_kept_series_of(wy_kept *kept, wy_series_label label, GError **error);
/* `power_w` is NAN if it is missing. */
bool wy_kept_add(wy_kept *kept, wy_kept_series *series, int64_t time_us, double power_w, GError **error);

/* The log that it is for. */
wy_power_log *wy_kept_log(const wy_kept *kept);
/* Whether it has no series. */
bool wy_kept_is_empty(const wy_kept *kept);

/* Takes out of `files`, of wy_kept, the answers of Prometheus that go on from another, as pages do. Their readings move
 * to that one, and their logs are left without devices. */
bool wy_kept_join_pages(GPtrArray *files, GError **error);

/* Puts the readings into the log, in order of time, and leaves it open. */
bool wy_kept_put(wy_kept *kept, GError **error);
