title: The controller crashes before it saves the load balancer's ID
duration: 4m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 3}
plant:
  cloud: {provisioned: false, readLag: 20s}

controllers:
  - {name: mine, file: no-leaks.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {when: {verb: create, kind: Cloud}, crashController: {for: 5s}}

expect:
  mine:
    violates: []
    resources.peak: 1
    resources.final: 1
    desired.final: 3
    driftTime: {atMost: 2m}
    reconciles: {atMost: 80}
