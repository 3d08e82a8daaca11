# Names that the program does not list.
scenarios: [campus, colocation, inference, mixed, pretraining]
hardware: [dgx-h100, h100-4gpu]
meter:
  level: [site, building, system, end-use]
  kind: [electric, flow, temperature, water, heat]
  role: [check, facility, it, cooling, flow, supply, return, water, load]
