title: The autoscaler restarts during a short drop in load
duration: 40m
eventLimit: 200000

cluster: {replicas: 14}
plant: {podStart: 30s}
traffic: {rate: 680/s, capacity: 100/s}

controllers:
  - {name: mine, file: scaler.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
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
