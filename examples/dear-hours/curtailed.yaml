# The same summer, with a budget at the meter while energy is dear. It caps the GPUs, and then pauses the batch jobs.
base: flat-out.yaml
scheduler:
  power_at: meter
  power_steps: [cap, pause]
  lowest_cap_w: 350
  power_windows:
    - {kw: 8000, signal: prices, above: 0.1}
