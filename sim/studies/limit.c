#include "sim/studies/limit.h"

#include <string.h>

#include "core/names.h"
#include "output/decimal.h"
#include "sim/studies/range.h"

bool wy_figure_limit_parse(const char *text, wy_figure_limit *limit, GError **error)
{
    size_t length = strcspn(text, "<>=");
    const char *sign = text + length;
    g_strlcpy(limit->figure, text, MIN(length + 1, sizeof limit->figure));
    if (!*g_strstrip(limit->figure) || length >= sizeof limit->figure ||
        (!g_str_has_prefix(sign, "<=") && !g_str_has_prefix(sign, ">=")))
        return wy_fail(error,
                       "--limit %s: write FIGURE<=VALUE or FIGURE>=VALUE, in quotes for the shell, such as "
                       "--limit 'it.peak_kw<=10000'",
                       text);
    limit->is_floor = *sign == '>';
    return wy_plain_number(sign + 2, &limit->bound) ||
           wy_fail(error,
                   "--limit %s: \"%s\" is not a number; write digits and a point only, in the unit that ends the "
                   "figure's name, and a share as 0.9",
                   text, sign + 2);
}

char *wy_figure_limit_text(const wy_figure_limit *limit)
{
    char bound[WY_DECIMAL_SIZE];
    *wy_decimal(bound, limit->bound) = '\0';
    return g_strconcat(limit->figure, limit->is_floor ? ">=" : "<=", bound, NULL);
}

bool wy_figure_limits_parse(char *const *texts, wy_figure_limit *limits, size_t *count, GError **error)
{
    for (*count = 0; texts && texts[*count]; ++*count) {
        if (*count == WY_MOST_LIMITS)
            return wy_fail(error, "there can be 1 to %d limits; keep those that matter most", WY_MOST_LIMITS);
        if (!wy_figure_limit_parse(texts[*count], &limits[*count], error))
            return false;
    }
    return true;
}

bool wy_figure_is_number(const wy_result *run, const char *option, const char *name, GError **error)
{
    const wy_figure *figure = wy_result_figure(run, name);
    if (figure)
        return figure->kind != WY_TEXT ||
               wy_fail(error, "%s %s: this figure is text (%s); choose a number", option, name, figure->text);
    g_autofree const char **names = g_new0(const char *, run->figures->len + 1);
    g_autofree char *group = g_strndup(name, strcspn(name, ".") + 1);
    g_autofree char *ending = g_strconcat(".", name, NULL);
    size_t count = 0;
    for (guint i = 0; i < run->figures->len; i++) {
        const wy_term *term = run->figures->pdata[i];
        if (g_str_has_prefix(term->name, group) || g_str_has_suffix(term->name, ending))
            names[count++] = term->name;
    }
    /* A near name in another group is another quantity: it.peak_kw is no stand-in for facility.peak_kw. */
    g_autofree char *hint = count ? wy_name_hint(strchr(group, '.') ? name : "", names) : NULL;
    return wy_fail(error, "%s %s: a run of this scenario has no such figure; %s", option, name,
                   hint ? hint
                        : "`wattyear run --json` shows those that it has, and `wattyear reference figures` the others");
}

const char *wy_figure_limit_boundary(const wy_figure_limit *limit, const wy_result *run)
{
    const char *name = limit->figure, *unit = wy_result_figure(run, name)->term.unit;
    if (g_regex_match_simple("^(facility|grid|storage|cost|emissions)\\.", name, 0, 0) &&
        wy_result_text(run, "facility.origin"))
        return "facility";
    if (!g_regex_match_simple("^[kM]?(W|J)", unit, 0, 0) &&
        !g_regex_match_simple("^(it|cost|emissions)\\.", name, 0, 0))
        return NULL;
    g_autofree char *own =
        g_strdup_printf("%.*s.boundary", (int)(strrchr(name, '.') ? strrchr(name, '.') - name : 0), name);
    return wy_result_text(run, wy_result_text(run, own) ? own : "it.boundary");
}
