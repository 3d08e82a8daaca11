#include "sim/scenario/jobs/model_keys.h"

#include <math.h>

typedef struct wy_model_keys {
    const wy_yaml *node;
    double parameters, tokens, mfu;
} model_keys;

const wy_section wy_model_section = {
    sizeof(model_keys),
    (const wy_key[]){
        {WY_KEY(model_keys, parameters, NUMBER), "Such as 405e9; of a mixture of experts, the active ones.", .min = 1e3,
         .max = 1e16, .required = true},
        {WY_KEY(model_keys, tokens, NUMBER), "That it is trained on, such as 15.6e12.", .min = 1e3, .max = 1e18,
         .required = true},
        {WY_KEY(model_keys, mfu, FRACTION),
         "The share of gpu_tflops that it reaches. Published dense models of 65B and over imply 0.25 to 0.48.",
         .min = 0.001, .max = 1, .fallback = "0.35"},
        {0},
    }};

/* Kaplan et al., arXiv:2001.08361: two operations a parameter and token forwards, and four backwards. */
enum { OPERATIONS = 6 };

static int16_t first_pool_with_room(const wy_site *site, double nodes)
{
    uint64_t open = wy_fleet_open_pools(&site->fleet);
    for (int16_t i = 0; i < (int16_t)site->fleet.pool_count; i++)
        if (open >> i & 1 && (double)wy_stairs_most(&site->fleet.pools[i].nodes, 0, site->period.length) >= nodes)
            return i;
    return (int16_t)(open ? __builtin_ctzll(open) : 0);
}

bool wy_site_time_model(const wy_site *site, const model_keys *stated, wy_job *job, GError **error)
{
    if (job->pool < 0)
        job->pool = first_pool_with_room(site, job->size);
    const wy_pool *pool = &site->fleet.pools[job->pool];
    if (isnan(pool->hardware.gpu_tflops))
        return wy_fail_at(error, stated->node,
                          "a model's run time needs the peak of a GPU in pool %s; set fleet.%s.gpu_tflops, which is "
                          "989 for an H100, or name the pool's hardware",
                          pool->name, pool->name);
    double gpus = ceil(job->size * pool->hardware.gpus - 1e-6);
    double ticks = WY_SECOND * OPERATIONS * stated->parameters * stated->tokens /
                   (gpus * pool->hardware.gpu_tflops * 1e12 * stated->mfu);
    if (ticks > WY_LONGEST)
        return wy_fail_at(error, stated->node,
                          "the model would train for %.3g years on %.0f GPUs; check its parameters and tokens, or give "
                          "it more nodes",
                          ticks / WY_DAY / 365.25, gpus);
    job->runtime = MAX(llround(ticks), 1);
    job->ignores_speed = true;
    return true;
}
