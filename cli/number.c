#include "cli/number.h"

#include "readers/table/numeral.h"

GOptionEntry wy_number_entry(const wy_number_option *option, GStrv *texts)
{
    return (GOptionEntry){option->name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, texts, option->help, option->placeholder};
}

bool wy_number_read(const wy_number_option *option, char *const *texts, double *value, GError **error)
{
    if (!texts)
        return true;
    if (texts[1])
        return wy_fail(error, "--%s is given twice; keep one", option->name);
    wy_numeral numeral;
    bool is_number = wy_numeral_scan(*texts, &numeral);
    if (is_number && numeral.is_doubtful && numeral.mark == ',')
        return wy_fail(error, "--%s %s could be %g or %.0f; write it without the comma", option->name, *texts,
                       numeral.value, numeral.value * 1000);
    bool in_percent = is_number && option->is_fraction && g_str_equal(numeral.rest, "%");
    if (is_number && (in_percent || !*numeral.rest)) {
        *value = numeral.value / (in_percent ? 100 : 1);
        if (*value >= option->least && *value <= option->most)
            return true;
    }
    return wy_fail(error, "--%s takes a number from %g to %g%s, got \"%s\"", option->name, option->least, option->most,
                   option->is_fraction ? ", or a percentage such as 10%" : "", *texts);
}
