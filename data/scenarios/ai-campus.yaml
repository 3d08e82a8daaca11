# A form for a pretraining campus of about 150 MW at the meter. EVERY VALUE HERE IS HYPOTHETICAL: it describes no real
# site. Answer the nine questions with your own figures, then run `wattyear check` on this file.
# `wattyear reference keys` lists every key.
title: AI campus (hypothetical)

# 1. Which year, and where?
period: {start: 2027-01-01, end: 2028-01-01, timezone: America/Chicago}
resolution: 1min              # 0.1s also shows the swings within each training step

# 2. What is installed, and when? `wattyear hardware` lists the choices. A node of gb200-nvl72 is a rack of 72 GPUs.
fleet:
  racks:
    hardware: gb200-nvl72
    hypothetical: true        # remove it once rated_w, idle_w, rest_w and rest_share are your own
    nodes: 640                # phase 1
    deployments:
      - {date: 2027-07-01, nodes: 600}              # phase 2
    failures: {per_1000_node_days: 36, repair: 4h}  # 9 times the usual 4 of a node of 8 GPUs
    # gpu_limits: {cap_w: 1000, floor_w: 800}       # for each GPU: a cap fits more racks, and a floor holds the swings
  serving:
    hardware: dgx-h100        # the GPU that the built-in serving curves were measured on
    nodes: 800

# 3. What else is in the halls?
other_it:
  - {name: network, kw: 5000}
  - {name: storage, kw: 1500}

# 4. How does a training step draw power? Shares are of the GPUs' TDP. A recording can take its place: {file: run.csv}
traces:
  frontier:
    pretraining: {step: 6s, compute_share: 0.8, compute: 0.9, exchange: 0.3, startup: 5min, jitter: 0.05}
  midsize:                    # a customer's job on 4 racks
    nodes: 4
    pretraining: {step: 2s, compute: 0.8, jitter: 0.1}

# 5. Who runs what?
tenants:
  lab:                        # pretraining, which saves its work and restarts after each failure
    priority: 10
    list:                     # or one job all year on 70 % of the racks: [{share: 0.7, trace: frontier}]
      - {submit: 0d, nodes: 512, trace: frontier, model: {parameters: 1.5e12, tokens: 42e12, mfu: 0.35}}
      - {submit: 181d, nodes: 1024, trace: frontier, model: {parameters: 2e12, tokens: 48e12, mfu: 0.35}}
    checkpoint: {every: 15min, takes: 30s, restart: 5min}       # or every: optimal
  cloud:                      # customers' jobs, which give way to the lab
    preemptible: true
    per_day: 2000             # jobs; or `utilization`, or a `log` of your own
    mix: {midsize: 1, llama2_70b_lora_16n: 2}   # the second is a built-in profile of fine-tuning
    week: colocation

# 6. How many requests are served?
serving:
  utilization: 0.5            # the mean share of the pool in use; or rate_per_s
  week: inference
  streams:
    chat: {pool: serving, curve: llama3_70b_conversation, limit_per_s: 40}

# 7. What lies between the racks and the meter?
facility:
  plant: {base: reference, cooling: {liquid_share: 0.85}}   # it sizes itself; docs/model/facility.md has its values
  weather: temperate          # or an EPW or TMY3 file, or a climate of your own:
  # weather: {climate: {mean_c: 18, yearly_swing_k: 11, daily_swing_k: 7, dew_point_below_k: 10}}

# 8. What does the utility allow, and charge?
grid:
  contract: [{date: 2027-01-01, kw: 90000}, {date: 2027-07-01, kw: 165000}]
tariff:                       # for each kWh and kW-month; or flat: {energy: 0.05, demand: 12}; or URDB: {file: rate.json}
  name: Large load (hypothetical)
  energy:
    - {name: Summer afternoons, rate: 0.11, months: [6, 7, 8, 9], days: weekdays, from: "14:00", to: "20:00"}
    - {name: All other hours, rate: 0.05}
  demand:
    - {name: Demand, rate: 12, contract_share: 0.85}        # bills at least this share of the contract

# 9. Which answers are you unsure of? Only `wattyear uncertainty` reads these, in place of the values above.
uncertain:
  - {key: traces.frontier.pretraining.compute, low: 0.8, likely: 0.9, high: 1}
  - {key: fleet.racks.failures.per_1000_node_days, low: 21, likely: 36, high: 58}
  - {key: tenants.cloud.per_day, low: 1000, likely: 2000, high: 2400}
