title: An hour in which nothing happens
duration: 1h
eventLimit: 15000

cluster: {replicas: 4}

controllers:
  - {name: mine, file: go-quiet.star}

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
