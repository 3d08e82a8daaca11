# Second-hand: from the list in GitHub Yuz2023/awesome-compute-power-coordination (CC0, as of 2026-11-16).
operator: ATC
status: planning criteria
as_of: "2026-11"
source: "http://www.atc10yearplan.com/wp-content/uploads/2026/11/ATC-Planning-Criteria-V25.pdf"
limits:
  - {swing_kw: 25000, within: 5s}   # section 9.1
not_checked: its ramp of 0.5 MW/s, which holds only for changes of over 50 MW
