title: "NVIDIA DGX A100, air-cooled"
gpus: {value: 8, kind: vendor, source: "mlcommons/inference_results_v2.1@c43f76f244, DGX-A100_A100-SXM-80GBx8_TRT_MaxQ"}
gpu_tdp_w: {value: 400, kind: vendor, source: "Meta's Llama 2 model card"}
rated_w: {value: 6500, kind: second-hand, source: "NVIDIA DGX A100 documentation, as reported by pcnews.ru"}
idle_w: {value: 1476, kind: measured,
  source: "First reading of a warm, power-capped node; mlcommons/inference_results_v2.1@c43f76f244,
    DGX-A100_A100-SXM-80GBx8_TRT_MaxQ"}
boundary: {value: wall, kind: measured, source: "The ratings and readings are of AC input"}
gpu_idle_w: {value: 60, kind: hypothetical, source: "A usual nvidia-smi reading; assumed"}
cpu_w: {value: 265, kind: hypothetical,
  source: "The two busy CPUs of the H100 node in Vercellino et al., arXiv:2604.07345 (2026); they idle at 130 W"}
rest_share: {value: 0.08, kind: hypothetical, source: "Supply losses and faster fans; assumed"}
rest_w: {value: 817, kind: hypothetical,
  source: "What idle GPUs and CPUs leave of the idle power, 1476 - (8 x 60 + 130) x 1.08"}
scale_by_tdp: {value: true, kind: hypothetical,
  source: "The built-in profiles are of H100s. From H100 to B200 this is within 7 % in MLPerf training, and far off in
    serving"}
gpu_tflops: {value: 312, kind: second-hand,
  source: "Dense BF16 peak of the A100 SXM, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
speed: {value: 0.32, kind: hypothetical, source: "Its dense BF16 peak of 312 TFLOP/s against an H100's 989"}
