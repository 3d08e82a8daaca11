# Fine-tuning Llama-2 70B with LoRA on H100 nodes: a long start-up, then training steps with pauses to evaluate.
# Watts are those of one node (GPUs and CPUs), except in the gpu_ keys. docs/model/profiles.md explains the format.
source: "modeled on Vercellino et al. (2026), arXiv:2604.07345, data DOI 10.7799/3025227 (DOE/NLR/ALLIANCE)"
gpus: 4
gpu_tdp_w: 700
cpu_w: 265
time_wander: 0.01
power_wander: 0.004

phases:
  start_up:
    - {time: 125s, node_w: 490, cpu_w: 195, waits: true}
    - {time: 145s, node_w: 750, cpu_w: 245, waits: true}
    - {time: 15s, node_w: 2150}
    - {time: 5s, node_w: 820, waits: true}
    - {time: 4.5s, node_w: 2280}
  # A step is high for a little over half its time, crests, and falls through a notch to its low.
  step_2n:
    - {time: 4.6s, node_w: 3000}
    - {time: 1s, at_peak: true}
    - {time: 0.5s, node_w: 2350}
    - {time: 4s, node_w: 2520}
  step_4n:
    - {time: 4.6s, node_w: 2995}
    - {time: 1s, at_peak: true}
    - {time: 0.5s, node_w: 2280}
    - {time: 4.1s, node_w: 2495}
  step_8n:
    - {time: 4.7s, node_w: 2980}
    - {time: 1s, at_peak: true}
    - {time: 0.5s, node_w: 2240}
    - {time: 4.1s, node_w: 2450}
  step_16n:
    - {time: 4.7s, node_w: 2970}
    - {time: 1s, at_peak: true}
    - {time: 0.5s, node_w: 2200}
    - {time: 4.3s, node_w: 2430}
  tail:
    - {time: 5.5s, node_w: 2980}
    - {time: 9s, node_w: 770, cpu_w: 200, waits: true}
    - {time: 9s, node_w: 450, cpu_w: 135, waits: true}

# A round is some steps and the evaluation after them, which holds one power.
groups:
  - nodes: 2
    opening: [start_up, {phase: step_2n, repeat: 96}]
    round: [{phase: step_2n, repeat: 48}, {time: 88s, node_w: 2520}]
    closing: tail
    runs:
      - {job: 10742795, rounds: 7, time: 5320.0s, mean_w: 2633.9, peak_w: 3072.2, gpu_mean_w: 592.4}
      - {job: 10742796, rounds: 8, time: 5833.6s, mean_w: 2642.3, peak_w: 3062.0, gpu_mean_w: 594.9}
      - {job: 10742797, rounds: 7, time: 5312.2s, mean_w: 2639.1, peak_w: 3057.7, gpu_mean_w: 593.7}
      - {job: 10742798, rounds: 7, time: 5318.8s, mean_w: 2613.4, peak_w: 3057.9, gpu_mean_w: 587.8}
      - {job: 10742800, rounds: 7, time: 5313.2s, mean_w: 2629.6, peak_w: 3072.0, gpu_mean_w: 589.9}
  - nodes: 4
    opening: [start_up, {phase: step_4n, repeat: 96}]
    round: [{phase: step_4n, repeat: 48}, {time: 45s, node_w: 2470}]
    closing: tail
    runs:
      - {job: 10742829, rounds: 4, time: 3457.8s, mean_w: 2558.6, peak_w: 3057.6, gpu_mean_w: 573.5}
      - {job: 10742831, rounds: 4, time: 3393.0s, mean_w: 2593.9, peak_w: 3044.4, gpu_mean_w: 581.3}
      - {job: 10742832, rounds: 4, time: 3349.0s, mean_w: 2616.7, peak_w: 3033.2, gpu_mean_w: 588.3}
      - {job: 10742833, rounds: 3, time: 2880.0s, mean_w: 2543.0, peak_w: 3038.8, gpu_mean_w: 570.8}
      - {job: 10742834, rounds: 5, time: 4044.4s, mean_w: 2569.6, peak_w: 3023.2, gpu_mean_w: 578.5}
  - nodes: 8
    opening: [start_up, {phase: step_8n, repeat: 59}]
    round: [{phase: step_8n, repeat: 20}, {time: 24s, node_w: 2420}]
    closing: tail
    runs:
      - {job: 10742766, rounds: 5, time: 2078.2s, mean_w: 2446.2, peak_w: 3030.0, gpu_mean_w: 546.1}
      - {job: 10742817, rounds: 7, time: 2545.8s, mean_w: 2471.0, peak_w: 3031.4, gpu_mean_w: 551.8}
      - {job: 10742818, rounds: 6, time: 2301.4s, mean_w: 2465.3, peak_w: 3025.2, gpu_mean_w: 551.9}
      - {job: 10742819, rounds: 6, time: 2312.0s, mean_w: 2473.1, peak_w: 3025.8, gpu_mean_w: 553.2}
      - {job: 10742820, rounds: 7, time: 2539.6s, mean_w: 2489.9, peak_w: 3025.1, gpu_mean_w: 556.9}
      - {job: 10742821, rounds: 6, time: 2301.4s, mean_w: 2474.0, peak_w: 3030.4, gpu_mean_w: 553.2}
  - nodes: 16
    opening: [start_up, {phase: step_16n, repeat: 59}]
    round: [{phase: step_16n, repeat: 20}, {time: 13.4s, node_w: 2380}]
    closing: tail
    runs:
      - {job: 10742842, rounds: 5, time: 2074.6s, mean_w: 2389.9, peak_w: 3027.0, gpu_mean_w: 533.3}
      - {job: 10742843, rounds: 5, time: 2055.6s, mean_w: 2409.8, peak_w: 3018.4, gpu_mean_w: 538.7}
      - {job: 10742844, rounds: 5, time: 2070.2s, mean_w: 2401.7, peak_w: 3027.7, gpu_mean_w: 536.5}
      - {job: 10742845, rounds: 5, time: 2091.8s, mean_w: 2384.5, peak_w: 3020.9, gpu_mean_w: 532.5}
      - {job: 10742846, rounds: 5, time: 2036.6s, mean_w: 2424.3, peak_w: 3017.8, gpu_mean_w: 542.0}
