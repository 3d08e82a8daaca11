/* Values as people read them, in the terminal and the report. What is not a finite number reads "-". */
#pragma once

#include "core/result.h"

/* Rounds to four significant digits, but keeps all those before the point: 51,812, 533.4, 0.7625, 12. */
wy_label wy_format_number(double value);
/* A fraction in per cent: 59.1 %, 0.042 %. Only 0 and 1 read as 0 % and 100 %. */
wy_label wy_format_percent(double fraction);

/* A unit to show values in, and how many of the stored unit make one of it. */
typedef struct {
    const char *name;
    double size;
} wy_shown_unit;

/* The unit that suits values up to `largest`: kW becomes MW from 10 MW and GW from 1 GW, and MWh becomes GWh from
 * 100 GWh, which is about a year at 10 MW. Any other unit stays. */
wy_shown_unit wy_unit_to_show(const char *unit, double largest);

/* Whether it reads in per cent: its unit is "1", and it is named as a factor, share, fraction, utilization or DCiE. */
bool wy_term_is_share(const wy_term *term);
/* Whether all values are shown in the same unit, so that a heading can give it. Hours are not: they may read as min or
 * s. */
bool wy_term_has_fixed_unit(const wy_term *term);
/* A value with the unit of its term, in whichever of the ways above suits it: 5,912 kW, 148.2 MW, 59.1 %, 1.32, 35 min.
 */
wy_label wy_format_value(double value, const wy_term *term);
/* The same for a figure, which may be NULL. A count without a unit, such as a seed, reads as it is typed. */
wy_label wy_format_figure(const wy_figure *figure);

/* The result's `period.timezone`, which the caller frees; NULL, which means UTC, if it has none. */
wy_zone *wy_result_zone(const wy_result *result);
/* The moment that a figure holds as ISO 8601 text, or WY_NEVER. `figure` may be NULL. */
wy_tick wy_figure_time(const wy_figure *figure);
/* The clock in `zone`: 2018-07-03 14:05, with seconds only where there are some. */
wy_label wy_format_clock(const wy_zone *zone, wy_tick utc);

/* The phrases of the terminal and the report write a figure as {NAME}, and may put one of these before the name:
 *   #  the bare number       %  in per cent       =  the bare number with two decimals, as for money
 *   +  as #, unless zero     @  on the local clock, without a time at midnight
 *   ~  as a difference       /  as a difference in per cent             |  with up to seven digits, as for a rate
 *   :  its label             ^  its help          ?  why it is absent */
#define WY_FIELD_FORMS "#%=|+@~/:^?"
/* The figure in that form (any other character is the plain one), or NULL if it has none. The caller frees it. */
char *wy_format_field(const wy_figure *figure, char form, const wy_zone *zone);

/* A copy of `text` with a space or `?` for each character that could steer a terminal. The caller frees it. */
char *wy_format_printable(const char *text);
