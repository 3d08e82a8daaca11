fleet:
  gpu: {nodes: 40, gpus: 4, gpu_tdp_w: 700, rated_w: 4400, idle_w: 600, boundary: wall}
  cpu: {nodes: 120, cores: 128, rated_w: 900, idle_w: 230, boundary: wall}
jobs:
  log:
    file: jobs.csv
    rules: [{partition: gpu, pool: gpu}, {partition: cpu, pool: cpu}]
