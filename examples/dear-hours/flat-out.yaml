# A summer in which jobs start whenever there are GPUs for them. A third of the work is batch jobs that could wait.
base: campus
period: {start: 2018-06-01, end: 2018-10-01, timezone: America/Los_Angeles}
jobs: {utilization: 0.4}
tenants:
  batch: {utilization: 0.2, week: colocation, priority: -1, preemptible: true}
tariff: tariff.yaml
