#include "readers/time/zone_names.h"

#include <math.h>
#include <string.h>

#include "core/names.h"

#define WORD(letters) "(?<![a-z])(" letters ")(?![a-z])"
#define CAPITALS(letters) "(?<![a-z])(?-i:" letters ")(?![a-z])"
#define REGION(name) "(?<![a-z])" name "([ _](prevailing[ _])?time|[ _]prevailing|\\)|$)"

/* IST is left out, as it is India's, Ireland's and Israel's. */
static const struct {
    const char *name;
    double hours;
} abbreviations[] = {
    {"EST", -5},  {"EDT", -4},   {"CST", -6},    {"CDT", -5},  {"MST", -7},  {"MDT", -6},  {"PST", -8},  {"PDT", -7},
    {"AKST", -9}, {"AKDT", -8},  {"HST", -10},   {"WET", 0},   {"WEST", 1},  {"BST", 1},   {"CET", 1},   {"CEST", 2},
    {"MEZ", 1},   {"MESZ", 2},   {"EET", 2},     {"EEST", 3},  {"SGT", 8},   {"HKT", 8},   {"AWST", 8},  {"JST", 9},
    {"KST", 9},   {"ACST", 9.5}, {"ACDT", 10.5}, {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13},
};

/* Clocks that change. As in the tz database, CET alone is one of these, and EST alone is not. */
static const struct {
    const char *pattern, *zone;
} clocks[] = {
    {WORD("zulu") "|[([]Z[])]", "UTC"},
    {WORD("NEM") ".time", "+10:00"},
    {"AEST.AEDT", "Australia/Sydney"},
    {"NZST.NZDT|" WORD("NZT"), "Pacific/Auckland"},
    {WORD("CES?T|MES?Z") "|central.europe", "Europe/Brussels"},
    {WORD("EES?T") "|eastern.europe", "Europe/Athens"},
    {"WET.WEST|" CAPITALS("WET"), "Europe/Lisbon"},
    {WORD("BST") "|" REGION("UK"), "Europe/London"},
    {WORD("EPT|EST.EDT|EDT.EST") "|" CAPITALS("ET") "|" REGION("eastern"), "America/New_York"},
    {WORD("CPT|CST.CDT|CDT.CST") "|" CAPITALS("CT") "|" REGION("central"), "America/Chicago"},
    {WORD("MPT|MST.MDT|MDT.MST") "|" CAPITALS("MT") "|" REGION("mountain"), "America/Denver"},
    {WORD("PPT|PST.PDT|PDT.PST") "|" CAPITALS("PT") "|" REGION("pacific"), "America/Los_Angeles"},
};

bool wy_zone_abbreviation(const char *text, size_t length, wy_tick *offset)
{
    for (size_t i = 0; i < G_N_ELEMENTS(abbreviations); i++)
        if (strlen(abbreviations[i].name) == length && !g_ascii_strncasecmp(text, abbreviations[i].name, length)) {
            *offset = llround(abbreviations[i].hours * WY_HOUR);
            return true;
        }
    return false;
}

wy_zone *wy_zone_at_offset(double offset_s)
{
    if (!(fabs(offset_s) <= 14 * 3600))
        return NULL;
    int minutes = (int)lround(fabs(offset_s) / 60);
    g_autofree char *name = g_strdup_printf("%c%02d:%02d", offset_s < 0 ? '-' : '+', minutes / 60, minutes % 60);
    return wy_zone_new(minutes ? name : "UTC", NULL);
}

/* The groups of the first match, from index 1; an empty list if there is none. */
static GStrv groups_of(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : g_new0(char *, 1);
}

static wy_zone *find_offset(const char *text)
{
    g_auto(GStrv) parts = groups_of("(?:(?<![a-z])|(?<=time|hour))(?:UTC|GMT)(?:(?![a-z])|(?=time|interval))"
                                    " ?(?:([+-]) ?(\\d\\d?)(?::?(\\d\\d)|(\\.\\d+))?)?",
                                    text);
    guint count = g_strv_length(parts);
    double hours = 0;
    for (guint i = 2; i < count; i++)
        hours += g_ascii_strtod(parts[i], NULL) / (i == 3 ? 60 : 1);
    return count ? wy_zone_at_offset(3600 * (count > 1 && *parts[1] == '-' ? -hours : hours)) : NULL;
}

static wy_zone *find_abbreviation(const char *text)
{
    wy_tick offset;
    for (size_t length; *text; text += MAX(length, 1)) {
        length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z);
        bool may_be_word = g_ascii_tolower(*text) == 'w' || text[length] == '.' ||
                           (text[length] == '_' && g_ascii_islower(*text)); /* west, est., est_start */
        if (!may_be_word && wy_zone_abbreviation(text, length, &offset))
            return wy_zone_at_offset(wy_seconds(offset));
    }
    return NULL;
}

/* Writes Eastern Standard Time as EST, and (+02:00) as UTC+02:00. The caller frees it. */
static char *shorten(const char *text)
{
    g_autoptr(GRegex) spelt = g_regex_new("(?:(a)ustralian )?(?=eastern|central|mountain|pacific)(.)\\w+ "
                                          "(?=standard|daylight)(.)\\w+ time",
                                          G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) offset = g_regex_new("\\((?=[+-]\\d\\d:\\d\\d\\))", 0, 0, NULL);
    g_autofree char *abbreviated = g_regex_replace(spelt, text, -1, 0, "\\U\\1\\2\\3T", 0, NULL);
    return g_regex_replace_literal(offset, abbreviated ? abbreviated : "", -1, 0, "(UTC", 0, NULL);
}

wy_zone *wy_zone_within(const char *text, bool *is_loose)
{
    g_auto(GStrv) place = groups_of("(?-i:(Africa|America|Asia|Atlantic|Australia|Canada|Etc|Europe|Indian|Pacific|US)"
                                    "(/[A-Z][A-Za-z0-9_+-]*){1,2})",
                                    text);
    wy_zone *zone = *place ? wy_zone_new(*place, NULL) : NULL;
    g_autofree char *shortened = shorten(text);
    text = shortened;
    *is_loose = !zone && wy_fits(WORD("[ECMP]ST|[CEW]ET|MEZ"), text) && !wy_fits("DT(?![a-z])|[CEW]EST|MESZ", text);
    for (size_t i = 0; !zone && i < G_N_ELEMENTS(clocks); i++)
        zone = wy_fits(clocks[i].pattern, text) ? wy_zone_new(clocks[i].zone, NULL) : NULL;
    zone = zone ? zone : find_offset(text);
    return zone ? zone : find_abbreviation(text);
}

wy_zone *wy_zone_of_row(const char *text)
{
    wy_tick offset;
    if (wy_zone_abbreviation(text, strlen(text), &offset))
        return wy_zone_at_offset(wy_seconds(offset));
    g_autofree char *named = g_strconcat(*text == '+' || *text == '-' ? "UTC" : "", text, NULL);
    return wy_zone_within(g_str_equal(text, "Z") ? "UTC" : named, &(bool){0});
}
