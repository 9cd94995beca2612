title: The Pod cache is 2.5s behind during a scale-up
duration: 4m
eventLimit: 200000

cluster: {replicas: 1}
api:
  watchDelay: {Pod: 2.5s}

controllers:
  - {name: mine, file: double-create.star}

timeline:
  - {at: 59s, set: {replicas: 3}}

expect:
  mine:
    violates: []
    desired.final: 3
    desired.peak: 3
    ready.final: 3
    creates: 2
    deletes: 0
    replicas.settlingTime: {atMost: 1m1s}
    reconciles: {atMost: 80}
    apiReads: {atMost: 2}   # one list call to fill each cache
