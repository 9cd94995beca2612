title: The load is steady, and the sensor is not
duration: 1h
eventLimit: 200000

cluster: {replicas: 20}
plant: {podStart: 20s}
traffic: {rate: 995/s, capacity: 100/s}
sensors: {cpu: {noise: 6}}

controllers:
  - {name: mine, file: scaler.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

expect:
  mine:
    violates: []
    rescales: {atMost: 4}
    timeOverloaded: {atMost: 0s}
    replicaHours: {atMost: 23}
    reconciles: {atMost: 800}
