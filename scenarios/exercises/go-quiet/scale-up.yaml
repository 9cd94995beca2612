title: One edit, and then peace
duration: 20s
eventLimit: 200000

cluster: {replicas: 2}

controllers:
  - {name: mine, file: go-quiet.star}

timeline:
  - {at: 2s, set: {replicas: 3}}

expect:
  mine:
    violates: []
    desired.final: 3
    desired.peak: 3
    ready.final: 3
    creates: 1
    deletes: 0
    reconciles: {atMost: 30}
    reported.final: 3
    apiWrites: {atMost: 8}
