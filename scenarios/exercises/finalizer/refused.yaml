title: The cloud refuses at first, and one cluster of three stays
duration: 8m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 2, count: 3}
plant:
  cloud: {provisioned: false}

controllers:
  - {name: mine, file: finalizer.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 2m10s, failCalls: {verb: delete, kind: Cloud, error: InternalError, for: 40s}}
  - {at: 2m10s, deleteCluster: {clusters: "db1, db3"}}

expect:
  mine:
    violates: []
    resources.peak: 3
    resources.final: 1
    desired.final: 2
    driftTime: {atMost: 2m55s}
    reconciles: {atMost: 400}
