title: A Pod is deleted during a scale-down
duration: 4m
eventLimit: 200000

cluster: {replicas: 4}

controllers:
  - {name: mine, file: double-create.star}

timeline:
  - {at: 10s, crashController: {for: 50s}}
  - {at: 15s, deletePod: db-1}
  - {at: 20s, set: {replicas: 3}}

expect:
  mine:
    violates: []
    desired.final: 3
    ready.final: 3
    creates: {atMost: 1}
    deletes: {atMost: 1}
    apiReads: {atMost: 4}   # one list call to fill each cache, at each start
