# Second-hand: from the list in GitHub Yuz2023/awesome-compute-power-coordination (CC0, as of 2026-11-16).
operator: Southern Company
status: unconfirmed
as_of: "2026-05-01"
source: "arXiv:2601.12686 and the CAISO straw proposal of 2026-06-15"
applies_above_kw: 50000
limits:
  - {swing_kw: 20000, within: 1min}   # in normal operation
  - {swing_kw: 10000, within: 5s}   # the window is given as 4 to 6 s
not_checked: other windows than 5 s, of the 4 to 6 s that are given for its swing
