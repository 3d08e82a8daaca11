# The same with a hypothetical store of seconds, which smooths the load.
base: campus.yaml
storage:
  racks:
    power_kw: 100000
    energy_kwh: 2000
    efficiency: 0.98
    start_share: 0.5
    smooth: {swing_kw: 10000, within: 5s}
