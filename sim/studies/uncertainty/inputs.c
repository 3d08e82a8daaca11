#include "sim/studies/uncertainty/inputs.h"

#include <math.h>

#include "core/random.h"
#include "output/json.h"
#include "sim/scenario/settings.h"
#include "sim/scenario/uncertain.h"
#include "sim/studies/range.h"

/* As it would be typed after --set KEY=. JSON is YAML on one line. */
static char *choice_text(const wy_yaml *node)
{
    if (node->text && !node->is_text && g_regex_match_simple("^[\\w./+-]+\\z", node->text, 0, 0))
        return g_strdup(node->text);
    json_t *list = json_pack("[o]", wy_yaml_json(node));
    g_autofree char *text = g_strchomp(wy_json_dump(list, 0));
    return g_strndup(text + 1, strlen(text) - 2);
}

static bool read_choices(const wy_uncertain_keys *stated, wy_uncertain_input *input, GError **error)
{
    size_t count = wy_yaml_count(stated->one_of);
    if (stated->low || stated->likely || stated->high)
        return wy_fail_at(error, stated->node, "%s has both one_of and a range; keep one of them", stated->key);
    if (stated->one_of->kind != WY_LIST || count < 2 || count > WY_MOST_CHOICES)
        return wy_fail_at(error, stated->one_of, "one_of takes a list of 2 to %d values, such as [fifo, easy]",
                          WY_MOST_CHOICES);
    input->place = stated->one_of;
    input->choices = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(input->choices, choice_text(wy_yaml_at(stated->one_of, i)));
    input->probes = count - 1;
    return true;
}

/* NAN if `node`, which may be NULL, is no value of the input's kind. */
static double number_of(const wy_uncertain_input *input, const wy_yaml *node)
{
    return node && node->text ? wy_number_or_ticks(node->text, input->is_duration) : NAN;
}

static bool read_value(const wy_uncertain_input *input, const wy_yaml *node, double *value, GError **error)
{
    *value = number_of(input, node);
    if (node && !(fabs(*value) < (input->is_whole ? 1e15 : 1e300)))
        return wy_fail_at(error, node, "%s of %s must be %s; for values of another kind, list them in one_of",
                          node->key, input->key,
                          input->is_duration ? "a duration, such as 2h" : "a plain number, such as 0.8");
    return !node || !input->is_whole || *value == rint(*value) ||
           wy_fail_at(error, node, "%s counts, so its %s must be a whole number", input->key, node->key);
}

static bool read_range(const wy_uncertain_keys *stated, wy_uncertain_input *input, GError **error)
{
    if (!stated->low || !stated->high)
        return wy_fail_at(error, stated->node, "%s has no range; give it low and high, or else one_of", stated->key);
    const wy_key *key = wy_number_key(stated->key, NULL);
    input->is_whole = key && key->type == WY_KEY_INTEGER;
    input->is_duration = key && key->type == WY_KEY_DURATION;
    if (!read_value(input, stated->low, &input->low, error) || !read_value(input, stated->high, &input->high, error) ||
        !read_value(input, stated->likely, &input->likely, error))
        return false;
    if (input->low > input->high)
        return wy_fail_at(error, stated->low, "low of %s (%s) is above its high (%s); swap them", input->key,
                          stated->low->text, stated->high->text);
    if (input->likely < input->low || input->likely > input->high)
        return wy_fail_at(error, stated->likely, "likely of %s (%s) is outside %s to %s; put it between low and high",
                          input->key, stated->likely->text, stated->low->text, stated->high->text);
    input->probes = 2;
    return true;
}

static bool read_input(wy_uncertain *all, wy_yaml *item, GError **error)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const wy_uncertain_keys *stated = wy_keys_bind(&wy_uncertain_section, item, memory, error);
    if (!stated)
        return false;
    if (all->count == WY_MOST_VARIED)
        return wy_fail_at(error, item, "at most %d inputs can be uncertain; keep those that matter most",
                          WY_MOST_VARIED);
    if (g_regex_match_simple("^(seed|base|uncertain)(\\.|$)", stated->key, 0, 0))
        return wy_fail_at(error, item, "%s cannot be uncertain; remove it (each run has a seed of its own anyway)",
                          stated->key);
    for (size_t i = 0; i < all->count; i++)
        if (g_str_equal(all->inputs[i].key, stated->key))
            return wy_fail_at(error, item, "%s is uncertain twice; keep one of them", stated->key);
    wy_uncertain_input *input = &all->inputs[all->count++];
    *input = (wy_uncertain_input){stated->key, item, .first_probe = all->probes};
    if (!(stated->one_of ? read_choices : read_range)(stated, input, error))
        return false;
    all->probes += input->probes;
    return true;
}

wy_uncertain *wy_uncertain_read(const wy_yaml *scenario, GError **error)
{
    const wy_yaml *stated = wy_yaml_get(scenario, "uncertain");
    if (!stated || stated->kind == WY_NULL || (stated->kind == WY_LIST && !wy_yaml_count(stated)))
        return wy_fail(error, "the scenario has no uncertain inputs; list them, as in `uncertain: [{key: "
                              "jobs.utilization, low: 0.6, likely: 0.8, high: 0.9}]`, or for chance alone use "
                              "`wattyear sweep --seeds N`");
    g_autoptr(wy_uncertain) all = g_new0(wy_uncertain, 1);
    all->probes = 1;
    all->items = wy_yaml_copy(stated);
    if (stated->kind != WY_LIST)
        wy_yaml_wrap(all->items, WY_LIST, NULL);
    for (size_t i = 0; i < wy_yaml_count(all->items); i++)
        if (!read_input(all, wy_yaml_at(all->items, i), error))
            return NULL;
    return g_steal_pointer(&all);
}

void wy_uncertain_free(wy_uncertain *uncertain)
{
    if (!uncertain)
        return;
    for (size_t i = 0; i < uncertain->count; i++)
        g_clear_pointer(&uncertain->inputs[i].choices, g_ptr_array_unref);
    wy_yaml_free(uncertain->items);
    g_free(uncertain);
}

static char *value_text(const wy_uncertain_input *input, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (input->is_duration)
        return g_strdup(wy_duration_text(llround(value)).text);
    return g_strdup(g_ascii_formatd(text, sizeof text, input->is_whole ? "%.0f" : "%.9g", value));
}

/* The value that the input stays under with the chance `share`. */
static char *quantile_text(const wy_uncertain_input *input, double share)
{
    if (input->choices)
        return g_strdup(input->choices->pdata[(size_t)(share * input->choices->len)]);
    double width = input->high - input->low, rise = input->likely - input->low;
    if (isnan(rise))
        return value_text(input, input->low + (input->is_whole ? floor(share * (width + 1)) : share * width));
    return value_text(input, share * width < rise ? input->low + sqrt(share * width) * sqrt(rise)
                                                  : input->high - sqrt((1 - share) * width) * sqrt(width - rise));
}

static char *probe_text(const wy_uncertain_input *input, size_t point)
{
    size_t own =
        point >= input->first_probe && point < input->first_probe + input->probes ? point - input->first_probe + 1 : 0;
    if (input->choices)
        return g_strdup(input->choices->pdata[own]);
    double centre = isnan(input->likely) ? (input->low + input->high) / 2 : input->likely;
    return value_text(input, !own ? centre : own == 1 ? input->low : input->high);
}

/* Each key is shuffled by a stream of its own, so that adding another leaves its draws as they were. */
static GPtrArray *values_of(const wy_uncertain_input *input, size_t probes, size_t draws, int64_t seed)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    for (size_t point = 0; point < probes; point++)
        g_ptr_array_add(values, probe_text(input, point));
    for (size_t slice = 0; slice < draws; slice++)
        g_ptr_array_add(values, quantile_text(input, ((double)slice + 0.5) / (double)draws));
    g_autofree char *purpose = g_strconcat("uncertain ", input->key, NULL);
    g_autoptr(gsl_rng) stream = wy_random_new(seed, purpose);
    gsl_ran_shuffle(stream, values->pdata + probes, draws, sizeof *values->pdata);
    return values;
}

wy_sweep_grid *wy_uncertain_grid(const wy_uncertain *uncertain, const wy_yaml *scenario, size_t draws, GError **error)
{
    double seed = number_of(&(wy_uncertain_input){0}, wy_yaml_get(scenario, "seed"));
    g_autoptr(wy_sweep_grid) grid = wy_sweep_grid_new();
    grid->probes = uncertain->probes;
    for (size_t i = 0; i < uncertain->count; i++) {
        const wy_uncertain_input *input = &uncertain->inputs[i];
        g_autoptr(GPtrArray) values =
            values_of(input, uncertain->probes, draws, fabs(seed) <= 1e15 ? (int64_t)seed : 1);
        if (!wy_sweep_grid_add(grid, input->key, values, error))
            return wy_fail_under(error, input->place);
        grid->places[i] = wy_yaml_new(WY_NULL, input->place);
    }
    return g_steal_pointer(&grid);
}

/* The scenario's value that setting the input removes, as the two keys exclude each other; or NULL. */
static const wy_yaml *displaced_by(const wy_uncertain_input *input, const wy_yaml *scenario)
{
    const char *dot = strrchr(input->key, '.');
    g_autoptr(wy_yaml) drawn = wy_yaml_copy(scenario);
    if (!dot || !wy_keys_set(&wy_settings_section, drawn, input->key, input->place, NULL))
        return NULL;
    g_autofree char *path = g_strndup(input->key, (size_t)(dot - input->key));
    const wy_yaml *before = wy_yaml_at_path(scenario, path), *after = wy_yaml_at_path(drawn, path);
    for (size_t i = 0; before && before->kind == WY_MAP && i < wy_yaml_count(before); i++) {
        const wy_yaml *own = wy_yaml_at(before, i);
        if (own->kind != WY_NULL && !wy_yaml_get(after, own->key))
            return own;
    }
    return NULL;
}

void wy_uncertain_warn(const wy_uncertain *uncertain, const wy_yaml *scenario, wy_result *result)
{
    for (const wy_uncertain_input *input = uncertain->inputs; input < uncertain->inputs + uncertain->count; input++) {
        const wy_yaml *own = wy_yaml_at_path(scenario, input->key), *displaced = displaced_by(input, scenario);
        g_autofree char *option = g_strconcat("--set ", input->key, NULL);
        double value = input->choices ? NAN : number_of(input, own);
        if (own && g_str_equal(own->source, option))
            wy_result_warn(result, "%s has no effect, as that key is drawn; to hold it, take it out of `uncertain`",
                           option);
        else if (displaced)
            wy_result_warn(result,
                           "`uncertain` draws %s, which takes the place of the scenario's own %s, so no run has that; "
                           "give the range for %s instead",
                           input->key, displaced->key, displaced->key);
        else if (own && (value < input->low || value > input->high))
            wy_result_warn(
                result,
                "the scenario's own %s, %s, is outside its range in `uncertain`, so no run has it; check the "
                "range",
                input->key, own->text);
    }
}
