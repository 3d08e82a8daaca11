# Second-hand: from the list in GitHub Yuz2023/awesome-compute-power-coordination (CC0, as of 2026-11-16).
operator: LIPA
status: issued
as_of: "2026-02-18"
source: "https://www.nysrc.org/wp-content/uploads/2026/03/NYSRC-LLWG-3-Att.-3-PSEG-Paper.pdf"
applies_above_kw: 20000
limits:
  - {swing_kw: 20000, within: 1min}   # the change over any 60 s
not_checked: its limits on the spectrum, of 10 MW for two neighbouring bins and 20 MW in all from 0.1 to 5 Hz, and 3.5 MW from 5 to 55 Hz
