# Every key of a meter tree. A key's name is checked even where its value is null.
format: 1
file: readings.csv
time: time
id_column:
timezone: America/Denver
date_order: day-first
stamps: start
step: 1h
start:
end:
tolerance: 0.02
window: 1h
max_missing: 0.5
meters:
  utility: {column: Utility (kW), role: facility, loss: {min: 0, max: 0.01}, tolerance: 0.02, level: site}
  racks: {parent: utility, column: Racks (kWh), register: true, rollover: 1000000, role: it, category: 2}
  plant:
    file: readings.csv
    time: time
    id_column:
    timezone: America/Denver
    date_order: month-first
    stamps: start
    step: 1h
    column: Plant (kW)
    id:
    unit: kW
    multiplier: 1
    missing: [-9999]
    estimated: {column: Utility (kW), values: [E]}
    interpolate: 1h
    parent: utility
    kind: electric
    role: cooling
    loop:
    location: roof
    accuracy: 0.01
    accuracy_k:
    calibrated: 2017-06-01
    changes: [{date: 2017-06-01, note: replaced}]
