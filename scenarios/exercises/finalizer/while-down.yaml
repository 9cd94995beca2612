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

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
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
