# Second-hand: from the list in GitHub Yuz2023/awesome-compute-power-coordination (CC0, as of 2026-11-16).
operator: ERCOT
status: draft
as_of: "2026-06-19"
source: "https://www.ercot.com/files/docs/2026/06/19/ERCOT-LCL-Power-Variation-Limit-Discussion_fin.pdf"
limits:
  - {swing_kw: 10000, within: 5s}   # peak to peak in a rolling window
not_checked: 5 to 55 Hz, and the filtering to 0.1 to 55 Hz that comes before its limit
