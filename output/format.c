#include "output/format.h"

#include <math.h>
#include <string.h>

G_GNUC_PRINTF(1, 2) static wy_label label_of(const char *format, ...)
{
    wy_label label;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

static wy_label with_places(double value, int places)
{
    char digits[32];
    g_ascii_formatd(digits, sizeof digits, label_of("%%.%df", places).text, fabs(value));
    wy_label label = {"-"};
    char *out = label.text + (value < 0);
    size_t whole = strcspn(digits, ".");
    for (size_t i = 0; digits[i]; i++) {
        if (i && i < whole && (whole - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return label;
}

static wy_label with_digits(double value, int digits)
{
    wy_label label = {"-"};
    if (!isfinite(value))
        return label;
    if (value == 0)
        return label_of("0");
    if (fabs(value) >= 1e15 || fabs(value) < 1e-6) {
        g_ascii_formatd(label.text, sizeof label.text, "%.3g", value);
        return label;
    }
    int places = MAX(digits - 1 - (int)floor(log10(fabs(value))), 0);
    while (places && fmod(round(value * pow(10, places)), 10) == 0)
        places--;
    return with_places(value, places);
}

wy_label wy_format_number(double value)
{
    return with_digits(value, 4);
}

wy_label wy_format_percent(double fraction)
{
    double percent = 100 * fraction;
    if (!isfinite(percent))
        return label_of("-");
    if (percent >= 99.95 && percent < 100 - 1e-9)
        return label_of(">99.9 %%");
    bool ordinary = fabs(percent) >= 1 && fabs(percent) < 1000;
    return label_of("%s %%", (ordinary ? with_places(percent, 1) : with_digits(percent, 2)).text);
}

/* In the unit that suits it: 4.2 s, 35 min, 6.2 h. */
static wy_label hours_label(double hours)
{
    if (!isfinite(hours))
        return label_of("-");
    if (fabs(hours) >= 1)
        return label_of("%s h", with_digits(hours, 3).text);
    if (fabs(hours) * 60 >= 1)
        return label_of("%s min", with_digits(hours * 60, 2).text);
    return label_of("%s s", with_digits(hours * 3600, 2).text);
}

wy_shown_unit wy_unit_to_show(const char *unit, double largest)
{
    static const struct {
        const char *stored;
        double from;
        wy_shown_unit shown;
    } larger[] = {{"kW", 1e6, {"GW", 1e6}}, {"kW", 1e4, {"MW", 1e3}}, {"MWh", 1e5, {"GWh", 1e3}}};
    for (size_t i = 0; i < G_N_ELEMENTS(larger); i++)
        if (g_str_equal(unit, larger[i].stored) && fabs(largest) >= larger[i].from)
            return larger[i].shown;
    return (wy_shown_unit){unit, 1};
}

bool wy_term_is_share(const wy_term *term)
{
    static const char *const words[] = {"factor", "share", "fraction", "utilization", "dcie", "goodput"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_str_equal(term->unit, "1") && strstr(term->name, words[i]))
            return true;
    return false;
}

bool wy_term_has_fixed_unit(const wy_term *term)
{
    return !g_strv_contains((const char *[]){"", "1", "h", NULL}, term->unit);
}

wy_label wy_format_value(double value, const wy_term *term)
{
    if (wy_term_is_share(term))
        return wy_format_percent(value);
    if (g_str_equal(term->unit, "h"))
        return hours_label(value);
    if (g_str_equal(term->unit, "1") || !*term->unit || !isfinite(value))
        return wy_format_number(value);
    wy_shown_unit unit = wy_unit_to_show(term->unit, value);
    return label_of("%s %s", wy_format_number(value / unit.size).text, unit.name);
}

wy_label wy_format_figure(const wy_figure *figure)
{
    if (!figure)
        return label_of("-");
    if (figure->kind == WY_COUNT && (!*figure->term.unit || g_str_equal(figure->term.unit, "1")))
        return label_of("%.0f", figure->number);
    return wy_format_value(figure->number, &figure->term);
}

wy_zone *wy_result_zone(const wy_result *result)
{
    const char *name = wy_result_text(result, "period.timezone");
    return name ? wy_zone_new(name, NULL) : NULL;
}

wy_tick wy_figure_time(const wy_figure *figure)
{
    g_autoptr(GDateTime) time =
        figure && figure->kind == WY_TEXT ? g_date_time_new_from_iso8601(figure->text, NULL) : NULL;
    return time ? g_date_time_to_unix(time) * WY_SECOND + llround(g_date_time_get_microsecond(time) / 1e5) : WY_NEVER;
}

wy_label wy_format_clock(const wy_zone *zone, wy_tick utc)
{
    wy_tick local = utc + wy_zone_offset(zone, utc);
    wy_label label = wy_time_text(local);
    *strchr(label.text, 'T') = ' ';
    *strrchr(label.text, local % WY_MINUTE ? 'Z' : ':') = '\0';
    return label;
}

/* A difference between shares is in percentage points, so that it is not taken for a relative one. */
static char *difference_text(const wy_figure *figure, bool is_relative)
{
    GString *text = g_string_new(figure->number > 0 ? "+" : "");
    g_string_append(text, (is_relative ? wy_format_percent(figure->number) : wy_format_figure(figure)).text);
    if (!is_relative && wy_term_is_share(&figure->term))
        g_string_replace(text, "%", "pp", 1);
    return g_string_free(text, FALSE);
}

char *wy_format_field(const wy_figure *figure, char form, const wy_zone *zone)
{
    if (figure && (form == ':' || form == '^'))
        return g_strdup(form == ':' ? figure->term.label : figure->term.help);
    if (!figure || (figure->kind == WY_ABSENT) != (form == '?') || (form == '+' && figure->number == 0))
        return NULL;
    wy_tick utc = form == '@' ? wy_figure_time(figure) : WY_NEVER;
    if (utc != WY_NEVER) {
        wy_label clock = wy_format_clock(zone, utc);
        /* A period starts on a date, but a peak falls at a moment. */
        bool is_date = g_str_has_suffix(clock.text, " 00:00") && !strstr(figure->term.name, "peak");
        return g_strndup(clock.text, is_date ? strlen("2018-01-01") : sizeof clock);
    }
    if (figure->text)
        return g_strdup(figure->text);
    if (form == '~' || form == '/')
        return difference_text(figure, form == '/');
    if (form == '%')
        return g_strdup(wy_format_percent(figure->number).text);
    if (form == '|')
        return g_strdup(with_digits(figure->number, 7).text);
    if (form == '=' && fabs(figure->number) < 1e15)
        return g_strdup(with_places(round(figure->number * 100) / 100, 2).text);
    return g_strdup((form == '#' || form == '+' ? wy_format_number(figure->number) : wy_format_figure(figure)).text);
}

char *wy_format_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_isspace(c))
            c = ' ';
        g_string_append_unichar(printable, g_unichar_isprint(c) ? c : '?');
    }
    return g_string_free(printable, FALSE);
}
