# A year of a 1 MW facility that serves Llama-3 70B, after Vercellino et al., "Measurement of Generative AI Workload
# Power Profiles for Whole-Facility Data Center Infrastructure Planning", arXiv:2604.07345 (2026).
# docs/model/serving.md explains the model, and `wattyear reference keys` lists every key.

period:
  start: 2018-01-01
  end: 2019-01-01           # exclusive
  timezone: UTC             # or a name such as America/Denver
seed: 1
step: 1min                  # of the series that are stored
resolution: 1min            # 0.1s also sums every tick, with the instances out of phase

fleet:
  h100:
    nodes: 285              # the paper's text says 284, but its two streams add up to 285
    gpus: 4                 # in a node
    gpu_tdp_w: 700
    rated_w: 3520           # a node's nameplate: 4 GPUs of 700 W and 2 CPUs of 360 W
    idle_w: 420
    boundary: gpu+cpu       # no memory, fans, network cards or supply losses

# The paper does not publish its input probabilities. The week and the season were recovered from its outputs.
serving:
  utilization: 0.8          # the mean share of nodes in use; or rate_per_s
  week: inference           # or a file, or 168, 24 or 7 weights; flat if unset
  season: inference         # or a file, or 12 weights; flat if unset
  burstiness: false         # true lets the demand stray from minute to minute
  # The limits are the paper's, and exceed what it measured: no burst of prompts completed more than 56 requests/s of
  # code, or 45 of conversation.
  streams:
    code:
      pool: h100
      node_share: 67        # a weight, so the streams follow the pool's size; or nodes: 67
      share: 0.381          # of the requests; or log: requests.csv
      curve: llama3_70b_code  # or a table of your own, or traces by rate
      limit_per_s: 100      # for one instance; or latency_target: 5s
      min_instances: 0      # kept warm
      headroom: 0           # 0.2 starts instances for 20 % more than the rate
    conversation:
      pool: h100
      node_share: 218
      share: 0.619
      curve: llama3_70b_conversation
      limit_per_s: 50
