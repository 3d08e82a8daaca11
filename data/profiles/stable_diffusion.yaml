# Training Stable Diffusion on H100 nodes: flat training with dips, alternating with bursts of evaluation.
# Watts are those of one node (GPUs and CPUs), except in the gpu_ keys. docs/model/profiles.md explains the format.
source: "modeled on Vercellino et al. (2026), arXiv:2604.07345, data DOI 10.7799/3025227 (DOE/NLR/ALLIANCE)"
gpus: 4
gpu_tdp_w: 700
cpu_w: 250
time_wander: 0.03
power_wander: 0.005

phases:
  start_up:
    - {time: 50s, node_w: 490, cpu_w: 195, waits: true}
    - {time: 30s, node_w: 750, waits: true}
  slow_start_up:
    - {time: 150s, node_w: 490, cpu_w: 195, waits: true}
    - {time: 70s, node_w: 750, waits: true}
  dip: [{time: 30s, node_w: 750, waits: true}]
  long_dip: [{time: 100s, node_w: 750, waits: true}]
  # One swing of an evaluation burst. Slow runs do as much work in each, and wait longer.
  swing:
    - {time: 11.4s, at_peak: true}
    - {time: 1.6s, node_w: 950, waits: true}
  slow_swing:
    - {time: 11.4s, at_peak: true}
    - {time: 8s, node_w: 950, waits: true}
  tail:
    - {time: 10s, node_w: 750, waits: true}
    - {time: 10s, node_w: 450, cpu_w: 135, waits: true}

# A round is two stretches of training, each followed by a dip, and one burst. A burst halves as the nodes double.
groups:
  # No plot of the one-node runs is published: their round is extrapolated from the larger ones.
  - nodes: 1
    opening: start_up
    round:
      - {time: 10s, node_w: 2720, repeat: 88}
      - dip
      - {time: 10s, node_w: 2720, repeat: 88}
      - dip
      - {phase: swing, repeat: 236}
    closing: tail
    runs:
      - {job: 10742933, rounds: 5, time: 24717.8s, mean_w: 2708.5, peak_w: 3045.1, gpu_mean_w: 618.4}
      - {job: 10742935, rounds: 5, time: 24717.8s, mean_w: 2692.8, peak_w: 3031.6, gpu_mean_w: 615.5}
      - {job: 10742937, rounds: 5, time: 24641.6s, mean_w: 2710.1, peak_w: 3049.2, gpu_mean_w: 618.1}
      - {job: 10742938, rounds: 5, time: 24628.6s, mean_w: 2716.7, peak_w: 3053.4, gpu_mean_w: 617.2}
      - {job: 10742939, rounds: 5, time: 24937.2s, mean_w: 2705.6, peak_w: 3058.9, gpu_mean_w: 617.9}
  - nodes: 2
    opening: start_up
    round:
      - {time: 10s, node_w: 2680, repeat: 45}
      - dip
      - {time: 10s, node_w: 2680, repeat: 45}
      - dip
      - {phase: swing, repeat: 118}
    closing: tail
    runs:
      - {job: 10742951, rounds: 5, time: 12754.0s, mean_w: 2628.1, peak_w: 3007.2, gpu_mean_w: 595.4}
      - {job: 10742971, rounds: 5, time: 12578.8s, mean_w: 2672.1, peak_w: 3019.5, gpu_mean_w: 608.0}
      - {job: 10742974, rounds: 5, time: 12636.2s, mean_w: 2660.9, peak_w: 3018.4, gpu_mean_w: 604.0}
      - {job: 10742976, rounds: 6, time: 15099.0s, mean_w: 2656.7, peak_w: 3005.8, gpu_mean_w: 603.9}
      - {job: 10742977, rounds: 5, time: 12568.8s, mean_w: 2657.5, peak_w: 3002.9, gpu_mean_w: 605.9}
      - {job: 10742978, rounds: 4, time: 10053.8s, mean_w: 2665.3, peak_w: 3014.4, gpu_mean_w: 607.0}
  - nodes: 4
    opening: start_up
    round:
      - {time: 10s, node_w: 2540, repeat: 50}
      - dip
      - {time: 10s, node_w: 2540, repeat: 50}
      - dip
      - {phase: swing, repeat: 59}
    closing: tail
    runs:
      - {job: 10742982, rounds: 3, time: 5632.4s, mean_w: 2470.0, peak_w: 2983.2, gpu_mean_w: 557.7}
      - {job: 10742983, rounds: 3, time: 5607.0s, mean_w: 2482.9, peak_w: 2991.9, gpu_mean_w: 559.4}
      - {job: 10742986, rounds: 3, time: 5661.6s, mean_w: 2461.2, peak_w: 2987.1, gpu_mean_w: 554.2}
      - {job: 10742988, rounds: 3, time: 5585.8s, mean_w: 2476.6, peak_w: 2984.3, gpu_mean_w: 561.0}
  - nodes: 4
    opening: slow_start_up
    round:
      - {time: 10s, node_w: 2480, repeat: 50}
      - long_dip
      - {time: 10s, node_w: 2480, repeat: 50}
      - long_dip
      - {phase: slow_swing, repeat: 59}
    closing: long_dip
    runs:
      - {job: 10742981, rounds: 3, time: 7300.0s, mean_w: 2093.6, peak_w: 2983.0, gpu_mean_w: 458.8}
  - nodes: 8
    opening: start_up
    round:
      - {time: 10s, node_w: 2490, repeat: 50}
      - dip
      - {time: 10s, node_w: 2490, repeat: 50}
      - dip
      - {phase: swing, repeat: 30}
    closing: tail
    runs:
      - {job: 10742994, rounds: 2, time: 3019.0s, mean_w: 2375.6, peak_w: 2995.2, gpu_mean_w: 533.6}
      - {job: 10742995, rounds: 2, time: 2949.2s, mean_w: 2417.0, peak_w: 2978.7, gpu_mean_w: 544.2}
      - {job: 10742996, rounds: 2, time: 3063.2s, mean_w: 2355.9, peak_w: 2983.4, gpu_mean_w: 528.3}
  - nodes: 8
    opening: slow_start_up
    round:
      - {time: 10s, node_w: 2420, repeat: 50}
      - long_dip
      - {time: 10s, node_w: 2420, repeat: 50}
      - long_dip
      - {phase: slow_swing, repeat: 30}
    closing: long_dip
    runs:
      - {job: 10742992, rounds: 2, time: 3893.8s, mean_w: 2015.8, peak_w: 2976.2, gpu_mean_w: 441.2}
      - {job: 10742993, rounds: 2, time: 3896.4s, mean_w: 2013.0, peak_w: 2970.5, gpu_mean_w: 442.0}
  - nodes: 16
    opening: start_up
    round:
      - {time: 10s, node_w: 2430, repeat: 52}
      - dip
      - {time: 10s, node_w: 2430, repeat: 52}
      - dip
      - {phase: swing, repeat: 15}
    closing: tail
    runs:
      - {job: 10743000, rounds: 1, time: 1402.8s, mean_w: 2234.7, peak_w: 2974.6, gpu_mean_w: 498.1}
      - {job: 10743003, rounds: 1, time: 1486.6s, mean_w: 2135.9, peak_w: 2977.0, gpu_mean_w: 474.7}
  - nodes: 16
    opening: slow_start_up
    round:
      - {time: 10s, node_w: 2430, repeat: 52}
      - long_dip
      - {time: 10s, node_w: 2430, repeat: 52}
      - long_dip
      - {phase: slow_swing, repeat: 15}
    closing: long_dip
    runs:
      - {job: 10743001, rounds: 1, time: 1809.8s, mean_w: 1890.9, peak_w: 2971.5, gpu_mean_w: 410.7}
      - {job: 10743005, rounds: 1, time: 1666.6s, mean_w: 2008.2, peak_w: 2974.1, gpu_mean_w: 439.5}
