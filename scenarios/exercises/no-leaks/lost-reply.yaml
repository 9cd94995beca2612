title: Creates land but time out, and reads are minutes behind
duration: 10m
eventLimit: 200000
measureFrom: 0s
signal: resources

cluster: {replicas: 2, count: 3}
plant:
  cloud: {provisioned: false, readLag: 4m}

controllers:
  - {name: mine, file: no-leaks.star}

# It reads live, so no outage makes it double-create, and any violation is the script's.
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
