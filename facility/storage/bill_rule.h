/* A store that cuts the bill from what a controller can know: the past, the present price and the tariff's calendar. */
#pragma once

#include "facility/storage/slots.h"
#include "facility/storage/store.h"

/* Returns the setpoints for `store`, which rest only on the minutes that it has already run. They borrow both
 * arguments, and leave the store no emptier than it began. Fails if memory runs out. */
wy_setpoints *wy_bill_rule_new(const wy_store *store, const wy_slots *slots, GError **error);
