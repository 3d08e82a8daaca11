# Two hours, tick by tick, of a training run on 400 racks that saves every half hour. The site is hypothetical.
period: {start: 2027-07-19T00:00, end: 2027-07-19T02:00}
resolution: 0.1s
fleet:
  racks: {hardware: gb200-nvl72, nodes: 400, gpu_limits: {floor_w: 0}}
traces:
  frontier: {pretraining: {step: 6s, jitter: 0.05}}
jobs:
  list: [{trace: frontier, nodes: 400}]
  checkpoint: {every: 30min, takes: 30s}
