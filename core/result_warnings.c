/* The warnings of a result: ranked, and with like ones folded into one. */
#include <string.h>

#include "core/result.h"

enum { MOST_LISTED = 20 };

const char *const wy_rank_names[] = {"changes the answer", "worth knowing", NULL};

/* Returns the stretch of `text` in which it differs from `first`, or NULL if the two are not alike. They are alike if
 * they have as many words, and at most one in four differs. The word before the stretch comes with it, as it says what
 * differs ("pool b200"), and so does the word after a number, which is its unit. */
static char *difference(const char *first, const char *text)
{
    g_auto(GStrv) known = g_strsplit(first, " ", -1), words = g_strsplit(text, " ", -1);
    size_t count = g_strv_length(words), differing = 0, from = 0, to = 0;
    if (count != g_strv_length(known))
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!g_str_equal(known[i], words[i])) {
            from = differing++ ? from : MAX(i, 1) - 1;
            to = i + 1;
        }
    if (!differing || differing * 4 > count)
        return NULL;
    to += to < count && g_ascii_isdigit(words[to - 1][strlen(words[to - 1]) - (*words[to - 1] != '\0')]);
    GString *stretch = g_string_new(NULL);
    for (size_t i = from; i < to; i++)
        g_string_append_printf(stretch, "%s%s", i > from ? " " : "", words[i]);
    while (stretch->len && strchr(",;:", stretch->str[stretch->len - 1]))
        g_string_truncate(stretch, stretch->len - 1);
    return g_string_free(stretch, FALSE);
}

static wy_warning *given_at(const wy_result *result, guint index)
{
    return &g_array_index(result->given_warnings, wy_warning, index);
}

/* The warning at `first`, and after it what differs in each that is like it. */
static const char *folded_text(wy_result *result, guint first)
{
    const char *leading = given_at(result, first)->text;
    g_autoptr(GString) text = g_string_new(leading);
    size_t others = 0;
    for (guint i = first + 1; i < result->given_warnings->len; i++) {
        if (given_at(result, i)->like != first || ++others > MOST_LISTED)
            continue;
        g_autofree char *stretch = difference(leading, given_at(result, i)->text);
        g_string_append_printf(text, "%s%s", others == 1 ? " (likewise: " : "; ", stretch);
    }
    if (others > MOST_LISTED)
        g_string_append_printf(text, "; and %zu more", others - MOST_LISTED);
    return g_string_chunk_insert_const(result->strings, g_string_append(text, others ? ")" : "")->str);
}

void wy_result_add_warning(wy_result *result, wy_rank rank, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    guint count = result->given_warnings->len;
    wy_warning warning = {g_string_chunk_insert_const(result->strings, valid), rank, count};
    for (guint i = 0; i < count; i++)
        if (given_at(result, i)->text == warning.text)
            return;
    guint place = rank == WY_CHANGES_ANSWER ? 0 : result->major_warnings;
    for (guint i = 0; i < count && warning.like == count; i++) {
        if (given_at(result, i)->like != i || given_at(result, i)->rank != rank)
            continue;
        g_autofree char *stretch = result->is_unranked ? NULL : difference(given_at(result, i)->text, warning.text);
        warning.like = stretch ? i : count;
        place += !stretch;
    }
    g_array_append_val(result->given_warnings, warning);
    if (warning.like == count) {
        g_ptr_array_insert(result->warnings, (int)place, NULL);
        result->major_warnings += rank == WY_CHANGES_ANSWER;
    }
    result->warnings->pdata[place] = (char *)folded_text(result, warning.like);
}

void wy_result_warn(wy_result *result, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    wy_result_add_warning(result, WY_CHANGES_ANSWER, text);
}

void wy_result_mention(wy_result *result, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    wy_result_add_warning(result, WY_WORTH_KNOWING, text);
}

void wy_result_copy_warnings(wy_result *result, const wy_result *other, const char *prefix)
{
    for (guint i = 0; i < other->given_warnings->len; i++) {
        g_autofree char *text = g_strconcat(prefix, given_at(other, i)->text, NULL);
        wy_result_add_warning(result, given_at(other, i)->rank, text);
    }
}

bool wy_result_has_warning(const wy_result *result, const char *text)
{
    for (guint i = 0; i < result->given_warnings->len; i++)
        if (g_str_equal(given_at(result, i)->text, text))
            return true;
    return false;
}
