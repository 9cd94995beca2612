title: The controller crashes during a scale-up
duration: 4m
eventLimit: 200000

cluster: {replicas: 0}

controllers:
  - {name: mine, file: crash.star}

timeline:
  - {at: 17s, set: {replicas: 5}}
  - {when: {verb: create, kind: Pod, nth: 2}, crashController: {for: 20s}}

expect:
  mine:
    violates: []
    desired.final: 5
    desired.peak: 5
    ready.final: 5
    creates: 5
    deletes: 0
    replicas.settlingTime: {atMost: 2m}
    reconciles: {atMost: 100}
