title: The spec changes and a Pod is deleted, with no cache lag
duration: 5m
eventLimit: 200000

cluster: {replicas: 3}

controllers:
  - {name: mine, file: double-create.star}

timeline:
  - {at: 8s, set: {replicas: 2}}
  - {at: 1m20s, set: {replicas: 4}}
  - {at: 2m40s, deletePod: {}}

expect:
  mine:
    violates: []
    desired.final: 4
    desired.peak: 4
    ready.final: 4
    creates: 3
    deletes: 1
    reconciles: {atMost: 110}
    apiReads: {atMost: 2}   # one list call to fill each cache
