title: A crash between creating the balancer and writing down its id
duration: 4m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 3}
plant:
  cloud: {provisioned: false, readLag: 20s}

controllers:
  - {name: mine, file: no-leaks.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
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
