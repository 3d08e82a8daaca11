# Second-hand: from the list in GitHub Yuz2023/awesome-compute-power-coordination (CC0, as of 2026-11-16).
operator: AESO
status: guide
as_of: "2026-06-12"
source: "https://www.aeso.ca/assets/Uploads/grid/Guide-to-AESO-Connection-Requirements-for-Transmission-Connected-Data-Centres.pdf"
limits:
  - {swing_kw: 10000, within: 1min}   # given as 10 MW/min, up and down
not_checked: any other window for its 10 MW/min than the minute that is assumed
