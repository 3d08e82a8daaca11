# A summer day of the built-in ai-campus in its second phase, at 0.1 s and under three rules.
# Every value is hypothetical, but for ERCOT's draft.
base: ai-campus
period: {start: 2027-07-19, end: 2027-07-20}
resolution: 0.1s
tenants:
  lab:
    list: [{submit: 1h, nodes: 1024, trace: frontier}]
grid:
  rules:
    texas: ercot
    slow: {ramp_kw_per_min: 20000, over: 10min}
    hum: {rms_kw: 5000, band_hz: [0.1, 2]}
