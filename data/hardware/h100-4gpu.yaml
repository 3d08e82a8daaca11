title: "4 H100 and 2 CPUs of 360 W: the node on which the built-in profiles were measured"
gpus: {value: 4, kind: measured, source: "Vercellino et al., arXiv:2604.07345 (2026)"}
gpu_tdp_w: {value: 700, kind: vendor, source: "Vercellino et al., arXiv:2604.07345 (2026)"}
rated_w: {value: 3520, kind: vendor, source: "4 x 700 + 2 x 360 W; Vercellino et al., arXiv:2604.07345 (2026)"}
idle_w: {value: 420, kind: measured, source: "Vercellino et al., arXiv:2604.07345 (2026)"}
boundary: {value: gpu+cpu, kind: measured, source: "Vercellino et al., arXiv:2604.07345 (2026)"}
gpu_idle_w: {value: 72.5, kind: measured, source: "Vercellino et al., arXiv:2604.07345 (2026)"}
gpu_tflops: {value: 989, kind: second-hand,
  source: "Dense BF16 peak of the H100 SXM, as listed in Bekman, Machine Learning Engineering (stas00/ml-engineering)"}
