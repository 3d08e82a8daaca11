# Two days of the built-in ai-campus at 0.1 s, under three rules. Every value is hypothetical, but for ERCOT's draft.
base: ai-campus
period: {start: 2027-01-01, end: 2027-01-03}
resolution: 0.1s
grid:
  rules:
    texas: ercot
    slow: {ramp_kw_per_min: 20000, over: 10min}
    hum: {rms_kw: 5000, band_hz: [0.1, 2]}
