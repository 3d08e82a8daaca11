# AEP Ohio's data centre tariff, from 2025-07-23, for new sites and expansions of over 25 MW.
# The minimum and the ratchet are cited: https://www.aepohio.com/company/about/rates/data-center-tariff (as of
# 2026-11-01), a summary of Schedule DCT. EVERY PRICE IS HYPOTHETICAL. Take them from the rate sheet.
#
# The utility's ratchet is on earlier billing demand, and this one on earlier peaks. They differ only after a year of
# much lower load, or if the contract shrinks.
#
# Terms that no bill shows: a ramp of at most four years, at no less than 50, 65, 80 and 90 % of the contract, which
# you give as its phases; 8 years after that; an exit fee of 36 months of minimums; collateral of half of the term's
# minimums. One second-hand source puts the minimum during the ramp at a flat 85 %, which is contract_share: 0.85.
#
#   wattyear bill meter.csv --tariff aep-ohio.yaml --contract 100000 --timezone America/New_York
name: AEP Ohio data centre tariff (cited minimums, hypothetical prices)
energy: 0.05
demand:
  - name: Demand
    rate: 10
    contract_minimum:
      tiers:
        - {share: 0.6, up_to: 25000}     # 15,000 kW
        - {share: 0.85, up_to: 75000}    # 57,500 kW in all
        - {share: 1}
      at_most: 0.85
ratchet: {share: 0.85, lookback_months: 11}
