# Second-hand: from notes of one talk. MISO's own filing at FERC, of 2026-08-28, was not seen.
operator: MISO
status: unconfirmed
as_of: "2026"
source: "notes on Wen, Feng and Belmont (Microsoft), Mitigating AI Training Power Oscillations, OCP 2026, slide 6"
limits:
  - {swing_kw: 10000, within: 5s}
  - {swing_kw: 30000, within: 1min}   # given as 30 MW/min
not_checked: any other window for its 30 MW/min than the minute that is assumed
