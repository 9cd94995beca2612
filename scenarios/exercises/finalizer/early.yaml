title: The cluster is deleted just as its balancer is ordered
duration: 3m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 5}
plant:
  cloud: {provisioned: false}

controllers:
  - {name: mine, file: finalizer.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {when: {verb: create, kind: Cloud}, deleteCluster: {}}

expect:
  mine:
    violates: []
    resources.peak: 1
    resources.final: 0
    desired.final: 0
    reconciles: {atMost: 60}
