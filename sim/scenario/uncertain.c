#include "sim/scenario/uncertain.h"

static const wy_key keys[] = {
    {WY_KEY(wy_uncertain_keys, key, TEXT), "The dotted path of the key to draw, as --set takes it.", .required = true},
    {WY_KEY(wy_uncertain_keys, low, ANY), "Its lowest value: a number or a duration."},
    {WY_KEY(wy_uncertain_keys, likely, ANY),
     "Its most likely value, which makes the distribution triangular. Without it, the distribution is uniform."},
    {WY_KEY(wy_uncertain_keys, high, ANY), "Its highest value."},
    {WY_KEY(wy_uncertain_keys, one_of, ANY), "In place of a range: a list of equally likely values, of any kind."},
    {0},
};

const wy_section wy_uncertain_section = {sizeof(wy_uncertain_keys), keys};
