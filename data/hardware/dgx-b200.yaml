title: "NVIDIA DGX B200, air-cooled"
gpus: {value: 8, kind: vendor, source: "NVIDIA DGX B200 User Guide"}
gpu_tdp_w: {value: 1000, kind: vendor, source: "mlcommons/training_results_v5.1@441d65f444, hpg.dgxb200x8.n56"}
rated_w: {value: 14300, kind: vendor, source: "NVIDIA DGX B200 User Guide"}
idle_w: {value: 2884, kind: hypothetical,
  source: "That of another air-cooled node of 8 B200, the Lenovo SR680a V3;
    mlcommons/inference_results_v5.1@965182b033"}
boundary: {value: wall, kind: vendor, source: "The ratings and readings are of AC input"}
gpu_idle_w: {value: 104, kind: hypothetical,
  source: "An H100's 72.5 W (Vercellino et al., arXiv:2604.07345 (2026)) x 1000 / 700"}
cpu_w: {value: 265, kind: hypothetical,
  source: "The two busy CPUs of the H100 node in Vercellino et al., arXiv:2604.07345 (2026); they idle at 130 W"}
rest_share: {value: 0.08, kind: hypothetical, source: "Supply losses and faster fans; assumed"}
rest_w: {value: 1845, kind: hypothetical,
  source: "What idle GPUs and CPUs leave of the idle power, 2884 - (8 x 104 + 130) x 1.08"}
scale_by_tdp: {value: true, kind: hypothetical,
  source: "The built-in profiles are of H100s. From H100 to B200 this is within 7 % in MLPerf training, and far off in
    serving"}
gpu_tflops: {value: 2250, kind: second-hand,
  source: "Dense BF16 peak of the B200 SXM, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
speed: {value: 1.97, kind: measured,
  source: "Tokens a second for each GPU in MLPerf Training's Llama 3.1 405B, on 448 B200, against 512 H100;
    mlcommons/training_results_v5.1@441d65f444, hpg.dgxb200x8.n56"}
