title: The cluster is deleted, and a new one has the same name
duration: 6m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 4}
plant:
  cloud: {provisioned: false, readLag: 10s}

controllers:
  - {name: mine, file: no-leaks.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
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
