title: "8 AMD Instinct MI300X, air-cooled"
gpus: {value: 8, kind: vendor, source: "mlcommons/inference_results_v4.1@198fc46799, 8xMI300X_2xEPYC-9374F"}
gpu_tdp_w: {value: 750, kind: vendor, source: "mlcommons/inference_results_v4.1@198fc46799, 8xMI300X_2xEPYC-9374F"}
rated_w: {value: 10600, kind: hypothetical, source: "8 x 750 W, and the 4600 W that a DGX H100 is rated above its GPUs"}
idle_w: {value: 2260, kind: hypothetical, source: "Idle GPUs and CPUs with the rest, (8 x 78 + 130) x 1.08 + 1446"}
boundary: {value: wall, kind: hypothetical, source: "The estimates are of AC input"}
gpu_idle_w: {value: 78, kind: hypothetical,
  source: "An H100's 72.5 W (Vercellino et al., arXiv:2604.07345 (2026)) x 750 / 700"}
cpu_w: {value: 265, kind: hypothetical,
  source: "The two busy CPUs of the H100 node in Vercellino et al., arXiv:2604.07345 (2026); they idle at 130 W"}
rest_share: {value: 0.08, kind: hypothetical, source: "Supply losses and faster fans; assumed"}
rest_w: {value: 1446, kind: hypothetical, source: "That of dgx-h100"}
scale_by_tdp: {value: true, kind: hypothetical,
  source: "The built-in profiles are of H100s. From H100 to B200 this is within 7 % in MLPerf training, and far off in
    serving"}
gpu_tflops: {value: 1300, kind: second-hand,
  source: "Dense BF16 peak of the MI300X, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
speed: {value: 1.14, kind: hypothetical,
  source: "Its dense BF16 peak of 1300 TFLOP/s against an H100's 989, x 0.866, the share of such a gain that the B200
    delivers in MLPerf"}
