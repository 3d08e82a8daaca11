# The same with a store of seconds that smooths, and one of hours that shaves. Their ratings are hypothetical.
base: campus.yaml
storage:
  racks:
    power_kw: 60000
    energy_kwh: 1000
    efficiency: 0.98
    start_share: 0.5
    smooth: {swing_kw: 10000, within: 5s}
