title: The spec changes and a Pod is deleted, with no lost events
duration: 15m
eventLimit: 200000

cluster: {replicas: 2}

controllers:
  - {name: mine, file: lost-event.star}

timeline:
  - {at: 20s, set: {replicas: 5}}
  - {at: 5m30s, deletePod: {}}
  - {at: 13m10s, set: {replicas: 1}}

expect:
  mine:
    violates: []
    desired.final: 1
    desired.peak: 5
    ready.final: 1
    reconciles: {atMost: 230}
