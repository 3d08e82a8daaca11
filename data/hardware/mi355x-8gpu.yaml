title: "8 AMD Instinct MI355X, liquid-cooled"
gpus: {value: 8, kind: vendor, source: "mlcommons/inference_results_v5.1@965182b033, 8xMI355X_2xEPYC_9575F"}
gpu_tdp_w: {value: 1400, kind: vendor, source: "mlcommons/inference_results_v5.1@965182b033, 8xMI355X_2xEPYC_9575F"}
rated_w: {value: 15800, kind: hypothetical,
  source: "8 x 1400 W, and the 4600 W that a DGX H100 is rated above its GPUs"}
idle_w: {value: 2710, kind: hypothetical, source: "Idle GPUs and CPUs with the rest, (8 x 145 + 130) x 1.08 + 1317"}
boundary: {value: wall, kind: hypothetical, source: "The estimates are of AC input"}
gpu_idle_w: {value: 145, kind: hypothetical,
  source: "An H100's 72.5 W (Vercellino et al., arXiv:2604.07345 (2026)) x 1400 / 700"}
cpu_w: {value: 265, kind: hypothetical,
  source: "The two busy CPUs of the H100 node in Vercellino et al., arXiv:2604.07345 (2026); they idle at 130 W"}
rest_share: {value: 0.08, kind: hypothetical, source: "Supply losses and faster fans; assumed"}
rest_w: {value: 1317, kind: hypothetical,
  source: "2356 - (8 x 104 + 130) x 1.08 = 1317 W, from the idle water-cooled Lenovo SR780a V3 with 8 B200 in
    mlcommons/inference_results_v5.1@965182b033"}
scale_by_tdp: {value: true, kind: hypothetical,
  source: "The built-in profiles are of H100s. From H100 to B200 this is within 7 % in MLPerf training, and far off in
    serving"}
gpu_tflops: {value: 2500, kind: second-hand,
  source: "Dense BF16 peak of the MI355X, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
speed: {value: 2.19, kind: hypothetical,
  source: "Its dense BF16 peak of 2500 TFLOP/s against an H100's 989, x 0.866, the share of such a gain that the B200
    delivers in MLPerf"}
