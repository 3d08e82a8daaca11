# The year of `colocation`, from the chips to the utility meter. All that it adds is hypothetical: the rest of each
# node, the other IT, the plant and the climate. docs/model/facility.md explains how to replace them.

period:
  start: 2018-01-01
  end: 2019-01-01           # exclusive
  timezone: UTC             # set the site's own along with its weather

fleet:
  h100:
    nodes: 2840
    gpus: 4
    gpu_tdp_w: 700
    boundary: wall
    hypothetical: true      # the next four rest on assumptions
    rest_w: 600             # memory, network cards, disks, and fans at their slowest
    rest_share: 0.08        # supply losses and faster fans, as a share of the GPUs' and CPUs' power
    rated_w: 4400           # 3,520 W x 1.08 + 600 W
    idle_w: 1054            # 420 W x 1.08 + 600 W

other_it:
  - {name: switches, kw: 350}
  - {name: storage, kw: 120}
  - {name: management, kw: 30}

jobs:                       # as in `colocation`
  utilization: 0.8
  week: colocation
  season: colocation
  mix: {llama2_70b_lora_2n: 0.2164, llama2_70b_lora_4n: 0.1923, llama2_70b_lora_8n: 0.1416, llama2_70b_lora_16n: 0.0722,
        stable_diffusion_2n: 0.1876, stable_diffusion_4n: 0.097, stable_diffusion_8n: 0.0539, stable_diffusion_16n: 0.0389}

facility:
  plant: reference          # sizes itself; to change a value: {base: reference, ups: {redundancy: 2N}}
  weather: temperate        # daily means from 0 C to 24 C, 6 K more each afternoon; or an EPW or TMY3 file
  # contract_kw: 14000
