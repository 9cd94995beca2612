title: The event for a spec change is lost
duration: 4m
eventLimit: 200000

cluster: {replicas: 1}

controllers:
  - {name: mine, file: lost-event.star}

timeline:
  - {at: 10s, dropEvents: {kind: PostgresCluster, count: 1}}
  - {at: 10s, set: {replicas: 3}}

expect:
  mine:
    violates: []
    desired.final: 3
    desired.peak: 3
    ready.final: 3
    creates: 2
    deletes: 0
    replicas.settlingTime: {atMost: 2m1s}
    reconciles: {atMost: 80}
