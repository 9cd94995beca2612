title: A cluster that has long had its balancer is deleted
duration: 3m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 4}

controllers:
  - {name: mine, file: finalizer.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 25s, deleteCluster: {}}

expect:
  mine:
    violates: []
    resources.peak: 1
    resources.final: 0
    desired.final: 0
    driftTime: {atMost: 2m}
    reconciles: {atMost: 60}
