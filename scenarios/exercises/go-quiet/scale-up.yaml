title: The spec changes once, and then nothing changes
duration: 20s
eventLimit: 200000

cluster: {replicas: 2}

controllers:
  - {name: mine, file: go-quiet.star}

# This controller manages the Pods. It writes no status, so only the script reports.
alongside:
  - {name: pod-maker, type: level, resync: off, writeStatus: false}

timeline:
  - {at: 2s, set: {replicas: 3}}

expect:
  mine:
    violates: []
    desired.final: 3
    desired.peak: 3
    ready.final: 3
    creates: 0
    deletes: 0
    reconciles: {atMost: 30}
    reported.final: 3
    apiWrites: {atMost: 8}
