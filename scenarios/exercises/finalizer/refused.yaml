title: Two of three clusters are deleted, and cloud deletes fail at first
duration: 8m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 2, count: 3}
plant:
  cloud: {provisioned: false}

controllers:
  - {name: mine, file: finalizer.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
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
