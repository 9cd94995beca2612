duration: 24h
cluster: {replicas: 4}
plant: {podStart: 30s}
traffic: {rate: 200/s, capacity: 100/s}
controllers:
  - {name: fixed, type: cached, guard: expectations, resync: off, override: {cluster: {replicas: 28}}}
  - {name: hpa, type: hpa, target: 60%}
  - {name: hpa-80, type: hpa, target: 80%}
  - {name: pid, type: pid, target: 60%, kp: 0.2, ki: 0.008, period: 15s, deadband: 0.5, limits: {min: 2, max: 100}}
timeline:
  - {at: 0s, waveTraffic: {peak: 1200/s, period: 24h}}
  - {at: 9h, changeTraffic: {rate: 2200/s, for: 20m}}
  - {at: 20h, changeTraffic: {rate: 1500/s, for: 10m}}
