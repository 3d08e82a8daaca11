# Dominion's rate class GS-5, from 2027-01-01, for sites of 25 MW or more with a load factor of 75 % or more.
# The minimums are cited: Virginia SCC, final order in PUR-2025-00058 (2025-11-25), pp. 23-27.
# EVERY PRICE IS HYPOTHETICAL, as the order has none. Take them from the rate sheet.
#
# Terms that no bill shows: 14 years, with a ramp of at most four at 20 % a year or more; leaving early costs the
# remaining minimums; collateral of 1.5 million USD a MW, up to 70 % less with good credit; 20 % of the contract may be
# given back, and 30 % more if another customer takes it, each at 36 months' notice.
#
#   wattyear bill meter.csv --tariff dominion-gs5.yaml --contract 100000 --timezone America/New_York
name: Dominion GS-5 (cited minimums, hypothetical prices)
energy: 0.045
demand:
  - {name: Distribution demand, rate: 2, contract_share: 0.85}
  - {name: Transmission demand, rate: 6, contract_share: 0.85}
  - {name: Generation demand, rate: 9, contract_share: 0.6}    # the minimum leaves out PJM's capacity expense
