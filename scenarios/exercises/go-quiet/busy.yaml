title: The spec changes and a Pod is deleted
duration: 4m
eventLimit: 15000

cluster: {replicas: 1}

controllers:
  - {name: mine, file: go-quiet.star}

# This controller manages the Pods. It writes no status, so only the script reports.
alongside:
  - {name: pod-maker, type: level, resync: off, writeStatus: false}

timeline:
  - {at: 14s, set: {replicas: 4}}
  - {at: 1m30s, deletePod: {}}

expect:
  mine:
    violates: []
    desired.final: 4
    desired.peak: 4
    ready.final: 4
    creates: 0
    deletes: 0
    reconciles: {atMost: 90}
    reported.final: 4
    misreported: {atMost: 10s}
    apiWrites: {atMost: 25}
