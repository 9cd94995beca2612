title: The primary is cut off, and its clients still reach it
duration: 5m
eventLimit: 200000

cluster: {replicas: 3, synchronous: 1}

controllers:
  - {name: mine, file: failover.star}

timeline:
  - {at: 30s, partition: {cut: primary, from: [replicas, controller, api], for: 2m}}

expect:
  mine:
    violates: []
    failovers: 1
    downtime: {atMost: 2m}
    desired.final: 3
    healthy.final: 3
    reconciles: {atMost: 300}
