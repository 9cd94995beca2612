title: The load has a burst every four minutes
duration: 1h
eventLimit: 200000

cluster: {replicas: 8}
plant: {podStart: 20s}
traffic: {rate: 390/s, capacity: 100/s}
sensors: {cpu: {noise: 3}}

controllers:
  - {name: mine, file: scaler.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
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
