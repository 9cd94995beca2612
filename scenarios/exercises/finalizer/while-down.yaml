title: The cluster is deleted while the controller is down
duration: 5m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 3}
plant:
  cloud: {provisioned: false}

controllers:
  - {name: mine, file: finalizer.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 1m, crashController: {for: 1m}}
  - {at: 1m30s, deleteCluster: {}}

expect:
  mine:
    violates: []
    resources.peak: 1
    resources.final: 0
    desired.final: 0
    driftTime: {atMost: 2m45s}
    reconciles: {atMost: 90}
