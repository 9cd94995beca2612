title: Status writes fail, events are lost, and the controller crashes
duration: 9m
eventLimit: 15000

cluster: {replicas: 3}

controllers:
  - {name: mine, file: go-quiet.star}

# This controller manages the Pods. It writes no status, so only the script reports.
alongside:
  - {name: pod-maker, type: level, resync: off, writeStatus: false}

timeline:
  - {at: 20s, set: {replicas: 5}}
  - {at: 22s, crashController: {for: 30s}}
  - {at: 3m10s, set: {replicas: 7}}
  - {at: 3m12s, dropEvents: {kind: Pod, probability: 1, for: 10s}}
  - {at: 3m12s, failCalls: {verb: write, kind: PostgresCluster, error: InternalError, count: 2}}

expect:
  mine:
    violates: []
    desired.final: 7
    desired.peak: 7
    ready.final: 7
    creates: 0
    deletes: 0
    reconciles: {atMost: 170}
    reported.final: 7
    misreported: {atMost: 3m}
    apiWrites: {atMost: 25}
