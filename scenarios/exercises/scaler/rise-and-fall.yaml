title: The load triples, and later falls and stays low
duration: 40m
eventLimit: 200000

cluster: {replicas: 4}
plant: {podStart: 30s}
traffic: {rate: 190/s, capacity: 100/s}

controllers:
  - {name: mine, file: scaler.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 3m, changeTraffic: 580/s}
  - {at: 14m, changeTraffic: 140/s}

expect:
  mine:
    violates: []
    rescales: {atMost: 6}
    timeOverloaded: {atMost: 75s}
    replicaHours: {atMost: 5.5}
    reconciles: {atMost: 550}
