title: The load is steady, but the CPU metric is noisy
duration: 1h
eventLimit: 200000

cluster: {replicas: 20}
plant: {podStart: 20s}
traffic: {rate: 995/s, capacity: 100/s}
sensors: {cpu: {noise: 6}}

controllers:
  - {name: mine, file: scaler.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
alongside:
  - {name: pod-maker, type: level, resync: off}

expect:
  mine:
    violates: []
    rescales: {atMost: 4}
    timeOverloaded: {atMost: 0s}
    replicaHours: {atMost: 23}
    reconciles: {atMost: 800}
