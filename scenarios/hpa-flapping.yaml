duration: 1h
cluster: {replicas: 8}
plant: {podStart: 20s}
traffic: {rate: 390/s, capacity: 100/s}
sensors: {cpu: {noise: 6}}
x-hpa: &hpa {type: hpa, target: 50%}
controllers:
  - {name: neither, <<: *hpa, tolerance: 0, window: off}
  - {name: tolerance, <<: *hpa, window: off}
  - {name: window, <<: *hpa, tolerance: 0}
  - {name: both, <<: *hpa}
timeline:
  - {at: 10m, every: 4m, until: 30m, changeTraffic: {rate: 900/s, for: 90s}}
