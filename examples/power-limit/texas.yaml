# A year of two long training runs that pause in ERCOT's highest hours. The site and its rates are hypothetical.
# ercot.csv is not included: it is the system's hourly demand in 2023, as the tutorial explains.
period: {start: 2023-01-01, end: 2023-12-31, timezone: America/Chicago}
fleet:
  racks: {hardware: gb200-nvl72, nodes: 200}
traces:
  frontier: {pretraining: {step: 6s}}
jobs:
  preemptible: true         # which lets the budget pause them
  list:
    - {trace: frontier, nodes: 100, model: {parameters: 400e9, tokens: 60e12}}
    - {trace: frontier, nodes: 100}
scheduler:
  power_at: meter
  power_steps: [pause]
  power_windows:
    - {kw: 8000, signal: ercot.csv, top_hours: 40}
facility: {plant: reference, weather: temperate}
tariff:
  energy: 0.05
  coincident: [{name: 4CP, rate: 5.5, system_load: ercot.csv, months: [6, 7, 8, 9], peaks: monthly}]
