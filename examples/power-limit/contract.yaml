# Two July days of H100 nodes that always have fine-tuning to do. The plant and the climate are hypothetical.
period: {start: 2027-07-19, end: 2027-07-21, warmup: 3h}
fleet:
  h100: {hardware: dgx-h100, nodes: 200}
jobs:
  utilization: 1.2
  mix: {llama2_70b_lora_16n_10742842: 1}
facility: {plant: reference, weather: temperate}
