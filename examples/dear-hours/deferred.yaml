# The same summer, in which the batch jobs wait for cheaper hours.
base: flat-out.yaml
tenants:
  batch: {defer: {signal: prices, up_to: 12h}}
