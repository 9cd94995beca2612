title: Postgres is down for a minute, and the status must show it
duration: 8m
eventLimit: 15000

cluster: {replicas: 6}
plant: {podStart: 20s}

controllers:
  - {name: mine, file: go-quiet.star}

# This controller manages the Pods. It writes no status, so only the script reports.
alongside:
  - {name: pod-maker, type: level, resync: off, writeStatus: false}

timeline:
  - {at: 11s, set: {replicas: 4}}
  - {at: 1m7s, killPostgres: {target: random, for: 1m}}
  - {at: 4m20s, set: {replicas: 5}}

expect:
  mine:
    violates: []
    desired.final: 5
    desired.peak: 6
    ready.final: 5
    creates: 0
    deletes: 0
    reconciles: {atMost: 150}
    reported.final: 5
    reported.trough: 3
    misreported: {atMost: 10s}
    apiWrites: {atMost: 25}
