title: "NVIDIA DGX H200, air-cooled"
gpus: {value: 8, kind: vendor, source: "NVIDIA DGX H100/H200 User Guide"}
gpu_tdp_w: {value: 700, kind: vendor, source: "NVIDIA DGX H100/H200 User Guide"}
rated_w: {value: 10200, kind: vendor, source: "NVIDIA DGX H100/H200 User Guide"}
idle_w: {value: 2378, kind: measured,
  source: "First reading of a warm, power-capped node; mlcommons/inference_results_v4.1@198fc46799,
    H200-SXM-141GBx8_TRT_MaxQ"}
boundary: {value: wall, kind: vendor, source: "The ratings and readings are of AC input"}
gpu_idle_w: {value: 72.5, kind: hypothetical, source: "That of an H100 in Vercellino et al., arXiv:2604.07345 (2026)"}
cpu_w: {value: 265, kind: hypothetical,
  source: "The two busy CPUs of the H100 node in Vercellino et al., arXiv:2604.07345 (2026); they idle at 130 W"}
rest_share: {value: 0.08, kind: hypothetical, source: "Supply losses and faster fans; assumed"}
rest_w: {value: 1611, kind: hypothetical,
  source: "What idle GPUs and CPUs leave of the idle power, 2378 - (8 x 72.5 + 130) x 1.08"}
gpu_tflops: {value: 989, kind: second-hand,
  source: "Dense BF16 peak of the H200 SXM, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
speed: {value: 1.1, kind: measured,
  source: "Tokens a second for each GPU in MLPerf Training's Llama 3.1 405B, on 512 H200, against 512 H100;
    mlcommons/training_results_v5.0@0fdc28f013, Nebius"}
