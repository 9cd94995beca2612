title: A cluster with an existing load balancer is deleted
duration: 3m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 4}

controllers:
  - {name: mine, file: finalizer.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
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
