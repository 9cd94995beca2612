title: The scaler restarts in a lull
duration: 40m
eventLimit: 200000

cluster: {replicas: 14}
plant: {podStart: 30s}
traffic: {rate: 680/s, capacity: 100/s}

controllers:
  - {name: mine, file: scaler.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 7m, changeTraffic: {rate: 180/s, for: 3m}}
  - {at: 7m40s, crashController: {for: 10s}}

expect:
  mine:
    violates: []
    rescales: {atMost: 2}
    timeOverloaded: {atMost: 0s}
    replicaHours: {atMost: 10}
    reconciles: {atMost: 550}
