title: Creates succeed but time out, and reads are minutes behind
duration: 10m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 2, count: 3}
plant:
  cloud: {provisioned: false, readLag: 4m}

controllers:
  - {name: mine, file: no-leaks.star}

# This controller manages the Pods. It reads from the API server, so an outage cannot
# make it create extra Pods, and any violation is caused by the script.
alongside:
  - {name: pod-maker, type: level, resync: off}

timeline:
  - {at: 0s, failCalls: {verb: create, kind: Cloud, error: Timeout, applied: true, count: 2}}

expect:
  mine:
    violates: []
    resources.peak: 3
    resources.final: 3
    desired.final: 6
    driftTime: {atMost: 2m}
    reconciles: {atMost: 450}
