title: The cluster is deleted before the ID is saved
duration: 6m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 1}
plant:
  cloud: {provisioned: false, readLag: 90s}

controllers:
  - {name: mine, file: no-leaks.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {when: {verb: create, kind: Cloud}, crashController: {for: 30s}}
  - {at: 20s, deleteCluster: {}}

expect:
  mine:
    violates: []
    resources.peak: 1
    resources.final: 0
    desired.final: 0
    reconciles: {atMost: 100}
