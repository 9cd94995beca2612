title: Nothing changes for an hour
duration: 1h
eventLimit: 15000

cluster: {replicas: 4}

controllers:
  - {name: mine, file: go-quiet.star}

# This controller manages the Pods. It writes no status, so only the script reports.
alongside:
  - {name: pod-maker, type: level, resync: off, writeStatus: false}

expect:
  mine:
    violates: []
    desired.final: 4
    desired.peak: 4
    ready.final: 4
    creates: 0
    deletes: 0
    reconciles: {atMost: 750}
    reported.final: 4
    apiWrites: {atMost: 1}
