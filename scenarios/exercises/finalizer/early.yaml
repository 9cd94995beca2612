title: The cluster is deleted while its load balancer is being created
duration: 3m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 5}
plant:
  cloud: {provisioned: false}

controllers:
  - {name: mine, file: finalizer.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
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
