/* What the files of the audit share: the tree as it was written, and its meters. */
#pragma once

#include <math.h>

#include "facility/audit/meter_plan/plan.h"
#include "facility/audit/meters/audit.h"
#include "facility/audit/meters/match.h"
#include "readers/file_keys.h"
#include "readers/series/register.h"

/* A table of spans lists at most this many for each meter and kind. The counts are always whole. */
enum { WY_MOST_SPANS_LISTED = 200 };

#define WY_UNMATCHED "share no interval in which all have a reading; check their dates, timezone and stamps"

/* A smaller share comes of rounding, and must not fail a tolerance of 0. */
#define WY_ROUNDING 1e-9

static inline double wy_unless_rounding(double share)
{
    if (isinf(share))
        return NAN;
    return fabs(share) < WY_ROUNDING ? 0 : share;
}

typedef struct {
    const wy_yaml *node;
    double min, max;
} wy_loss_keys;

typedef struct {
    const wy_yaml *node;
    const char *column;
    wy_items values; /* of const char * */
} wy_flag_keys;

typedef struct {
    const wy_yaml *node;
    const char *date, *note;
} wy_change_keys;

typedef struct {
    const wy_yaml *node;
    wy_file_keys source; /* what it does not state, it takes from the top of the tree */
    const char *column, *id, *unit, *parent, *loop, *location, *calibrated;
    int level, kind, role;
    int64_t category;
    double accuracy, accuracy_k, tolerance;
    wy_tick interpolate;
    wy_items missing; /* of double */
    wy_items changes; /* of wy_change_keys */
    const wy_flag_keys *estimated;
    const wy_loss_keys *loss;
} wy_meter_keys;

typedef struct {
    const wy_yaml *node;
    wy_file_keys source;
    const char *start, *end;
    double tolerance, max_missing;
    wy_tick window;
    wy_items meters; /* of wy_meter_keys */
} wy_tree_keys;

typedef struct wy_meter {
    const char *name;
    const wy_meter_keys *keys;
    const struct wy_meter *parent;
    wy_meter_role role;
    wy_meter_kind kind; /* known once its file is read */

    /* In the unit of its kind. What is estimated counts in its total alone, and is NAN here afterwards. */
    wy_channel readings;
    bool *is_estimated;
    wy_label step_text;
    wy_meter_change *changes; /* one for each of its keys' */
    GArray *events;           /* of wy_meter_event */
} wy_meter;

typedef struct {
    const wy_tree_keys *keys;
    const wy_zone *zone;
    wy_tick start_utc, end_utc; /* as stated, or else -WY_NEVER and WY_NEVER */
    wy_meter *meters;
    size_t count;
    GPtrArray *memory; /* blocks for g_free */
    wy_result *result;
    wy_frame *faults;
} wy_audit;

/* Fills in all but the readings. */
bool wy_audit_read_tree(wy_audit *audit, wy_yaml *tree, GError **error);
/* A date or a time of the tree, which is in the audit's zone. */
bool wy_audit_time(const wy_audit *audit, const wy_yaml *node, wy_tick *utc, GError **error);
/* Adds the readings of each meter in `role` to `channels`, and returns how many that then holds. */
guint wy_audit_add_role(const wy_audit *audit, wy_meter_role role, GPtrArray *channels);
/* Notes a reason for which the check fails. */
void wy_audit_fault(const wy_audit *audit, const char *meter, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Finds the other events, counts and lists them all, and warns. */
void wy_meter_report_events(const wy_audit *audit, const wy_meter *meter, wy_frame *frame);

/* The steps of the audit, in their order. */
bool wy_audit_read_files(wy_audit *audit, GError **error);
bool wy_audit_report_meters(const wy_audit *audit, GError **error);
void wy_audit_report_balances(const wy_audit *audit);
void wy_audit_report_pue(const wy_audit *audit);
void wy_audit_report_cooling(const wy_audit *audit);
bool wy_audit_report_against(const wy_audit *audit, const wy_result *run, GError **error);

/* Sets the result's axis and period, which span all meters. */
void wy_audit_report_period(const wy_audit *audit);
/* Adds the channel's means on the result's axis as the series `name`, and its highest values as `most_name` unless that
 * is NULL. A step without a reading is NAN. */
bool wy_audit_add_series(wy_result *result, const wy_channel *channel, const char *name, const char *most_name,
                         GError **error);
