# Offline inference with Llama-3 70B on one H100 node: a batch of prompts is handed over at once, and the job ends with
# its last answer. A run is named for its prompts and the most tokens in an answer, and its figures are the medians of
# 15 measured batches. The GPUs' part is not published. docs/model/profiles.md explains the format.
source: "modeled on Vercellino et al. (2026), arXiv:2604.07345, data DOI 10.7799/3025227 (DOE/NLR/ALLIANCE)"
gpus: 4
gpu_tdp_w: 700
cpu_w: 265    # as in fine-tuning on the same node; only caps and floors rest on it
time_wander: 0.1
power_wander: 0.002

phases:
  # A batch starts from a loaded model, and draws most while it reads the prompts.
  start: [{time: 0.2s, node_w: 780, waits: true}, {time: 1.5s, at_peak: true}]
  # In large batches the power dips now and then.
  crowded: [{time: 7s, node_w: 2720}, {time: 0.4s, node_w: 2200, waits: true}]

groups:
  - nodes: 1
    opening: start
    round: [{time: 12s, node_w: 2110}]
    closing: [{time: 1s, node_w: 2080}]
    runs:
      - {job: 25x512, rounds: 1, time: 9.7s, mean_w: 2019.3, peak_w: 2159.0}
      - {job: 25x1024, rounds: 1, time: 19.0s, mean_w: 2064.3, peak_w: 2168.7}
  - nodes: 1
    opening: start
    round: [{time: 10s, node_w: 2420}]
    closing: [{time: 3s, node_w: 2330}]
    runs:
      - {job: 100x512, rounds: 1, time: 11.8s, mean_w: 2339.2, peak_w: 2514.4}
  - nodes: 1
    opening: start
    round: [{time: 10s, node_w: 2420}]
    closing: [{time: 5s, node_w: 2280}, {time: 6s, node_w: 2160}]
    runs:
      - {job: 100x1024, rounds: 1, time: 22.8s, mean_w: 2284.2, peak_w: 2509.1}
  - nodes: 1
    opening: start
    round: [{time: 28s, node_w: 2850}]
    closing: [{time: 3s, node_w: 2810}]
    runs:
      - {job: 500x512, rounds: 1, time: 25.5s, mean_w: 2802.0, peak_w: 2891.1}
      - {job: 500x1024, rounds: 1, time: 43.4s, mean_w: 2814.9, peak_w: 2907.4}
  - nodes: 1
    opening: [start, {time: 3s, node_w: 2800}]
    round: crowded
    closing: [{time: 12s, node_w: 2800}]
    runs:
      - {job: 750x512, rounds: 3, time: 40.8s, mean_w: 2690.7, peak_w: 3048.7}
      - {job: 1000x512, rounds: 5, time: 57.3s, mean_w: 2685.9, peak_w: 3056.6}
  - nodes: 1
    opening: [start, {time: 3s, node_w: 2980}]
    round: crowded
    closing: [{time: 15s, node_w: 2790}, {time: 22s, node_w: 2850}]
    runs:
      - {job: 750x1024, rounds: 3, time: 66.2s, mean_w: 2769.9, peak_w: 3050.3}
      - {job: 1000x1024, rounds: 7, time: 90.2s, mean_w: 2727.7, peak_w: 3057.8}
