# Second-hand: from the list in GitHub Yuz2023/awesome-compute-power-coordination (CC0, as of 2026-11-16).
operator: IESO
status: published
as_of: "2026-09-03"
source: "https://www.ieso.ca/-/media/Files/IESO/Document-Library/engage/large-computational-loads/TRLCL-20260903-IESO-Technical-Requirements-for-Large-Computational-Loads-Version-3-0.docx"
applies_above_kw: 10000
limits:
  - {swing_kw: 20000, within: 1min}   # up and down
  - {swing_kw: 5000, within: 15s}
not_checked: its limit on periodic oscillation, the smaller of 2.5 MW and 0.25 % of nominal power, whose band is not known
