title: Bursts come every four minutes
duration: 1h
eventLimit: 200000

cluster: {replicas: 8}
plant: {podStart: 20s}
traffic: {rate: 390/s, capacity: 100/s}
sensors: {cpu: {noise: 3}}

controllers:
  - {name: mine, file: scaler.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 10m, every: 4m, until: 30m, changeTraffic: {rate: 900/s, for: 90s}}

expect:
  mine:
    violates: []
    rescales: {atMost: 10}
    timeOverloaded: {atMost: 1m}
    replicaHours: {atMost: 15}
    reconciles: {atMost: 800}
