title: The cluster is deleted, and another takes its name
duration: 6m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 4}
plant:
  cloud: {provisioned: false, readLag: 10s}

controllers:
  - {name: mine, file: no-leaks.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 45s, deleteCluster: {}}
  - {at: 3m, createCluster: {replicas: 2}}

expect:
  mine:
    violates: []
    resources.peak: 1
    resources.final: 1
    desired.final: 2
    reconciles: {atMost: 110}
