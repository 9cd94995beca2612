title: Edits and a deletion
duration: 4m
eventLimit: 15000

cluster: {replicas: 1}

controllers:
  - {name: mine, file: go-quiet.star}

timeline:
  - {at: 14s, set: {replicas: 4}}
  - {at: 1m30s, deletePod: {}}

expect:
  mine:
    violates: []
    desired.final: 4
    desired.peak: 4
    ready.final: 4
    creates: 4
    deletes: 0
    reconciles: {atMost: 90}
    reported.final: 4
    misreported: {atMost: 10s}
    apiWrites: {atMost: 25}
