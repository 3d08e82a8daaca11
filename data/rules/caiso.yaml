# Second-hand: from the list in GitHub Yuz2023/awesome-compute-power-coordination (CC0, as of 2026-11-16).
operator: CAISO
status: draft
as_of: "2026-10-30"
source: "https://stakeholdercenter.caiso.com/InitiativeDocuments/Second-Revised-Draft-Tariff-Language-Large-Loads-Order-to-Show-Cause-Oct-30-2026.docx"
applies_above_kw: 50000
limits:
  - {ramp_kw_per_min: 20000, over: 10min}   # section 25.7.1; start-up and shutdown included
