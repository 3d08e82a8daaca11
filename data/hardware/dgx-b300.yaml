title: "NVIDIA DGX B300, air-cooled"
gpus: {value: 8, kind: vendor, source: "mlcommons/training_results_v5.1@441d65f444, nebius_b300_n1"}
gpu_tdp_w: {value: 1100, kind: vendor, source: "mlcommons/training_results_v5.1@441d65f444, nebius_b300_n1"}
rated_w: {value: 14500, kind: second-hand, source: "NVIDIA DGX B300 documentation, as reported by thedailyscout.com"}
idle_w: {value: 2970, kind: hypothetical, source: "Idle GPUs and CPUs with the rest, (8 x 114 + 130) x 1.08 + 1845"}
boundary: {value: wall, kind: second-hand, source: "The ratings and readings are of AC input"}
gpu_idle_w: {value: 114, kind: hypothetical,
  source: "An H100's 72.5 W (Vercellino et al., arXiv:2604.07345 (2026)) x 1100 / 700"}
cpu_w: {value: 265, kind: hypothetical,
  source: "The two busy CPUs of the H100 node in Vercellino et al., arXiv:2604.07345 (2026); they idle at 130 W"}
rest_share: {value: 0.08, kind: hypothetical, source: "Supply losses and faster fans; assumed"}
rest_w: {value: 1845, kind: hypothetical, source: "That of dgx-b200"}
scale_by_tdp: {value: true, kind: hypothetical,
  source: "The built-in profiles are of H100s. From H100 to B200 this is within 7 % in MLPerf training, and far off in
    serving"}
gpu_tflops: {value: 2250, kind: second-hand,
  source: "Dense BF16 peak of the B300 SXM, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
speed: {value: 1.97, kind: hypothetical,
  source: "That of dgx-b200, whose dense BF16 peak is the same; it is faster in FP4"}
