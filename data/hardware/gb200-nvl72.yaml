title: "NVIDIA GB200 NVL72, liquid-cooled: one node is a whole rack, with its switches"
gpus: {value: 72, kind: vendor, source: "mlcommons/inference_results_v5.1@965182b033, GB200-NVL72"}
gpu_tdp_w: {value: 1200, kind: vendor, source: "mlcommons/inference_results_v5.1@965182b033, GB200-NVL72"}
rated_w: {value: 120000, kind: second-hand,
  source: "About 120 kW from NVIDIA, as reported by ServeTheHome; Vertiv designs for 132 kW"}
idle_w: {value: 24022, kind: hypothetical,
  source: "Idle GPUs and CPUs with the rest, (72 x 124 + 18 x 130) x 1.08 + 11853"}
boundary: {value: wall, kind: second-hand, source: "The ratings and readings are of AC input"}
gpu_idle_w: {value: 124, kind: hypothetical,
  source: "An H100's 72.5 W (Vercellino et al., arXiv:2604.07345 (2026)) x 1200 / 700"}
cpu_w: {value: 4770, kind: hypothetical,
  source: "36 CPUs like the two of 265 W in Vercellino et al., arXiv:2604.07345 (2026)"}
rest_share: {value: 0.08, kind: hypothetical, source: "Supply losses and faster fans; assumed"}
rest_w: {value: 11853, kind: hypothetical,
  source: "9 times 2356 - (8 x 104 + 130) x 1.08 = 1317 W, from the idle water-cooled Lenovo SR780a V3 with 8 B200 in
    mlcommons/inference_results_v5.1@965182b033"}
scale_by_tdp: {value: true, kind: hypothetical,
  source: "The built-in profiles are of H100s. From H100 to B200 this is within 7 % in MLPerf training, and far off in
    serving"}
gpu_tflops: {value: 2500, kind: second-hand,
  source: "Dense BF16 peak of the GB200, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
speed: {value: 2.2, kind: measured,
  source: "Tokens a second for each GPU in MLPerf Training's Llama 3.1 405B, on 512 GB200 (3.19 in FP4, a round later),
    against 512 H100; mlcommons/training_results_v5.0@0fdc28f013, tyche_ngpu512"}
