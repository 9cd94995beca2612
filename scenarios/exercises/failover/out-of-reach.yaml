title: The only standby with the latest commits does not respond
duration: 9m
eventLimit: 200000

cluster: {replicas: 3, synchronous: 1}

controllers:
  - {name: mine, file: failover.star}

timeline:
  - {at: 20s, slowReplica: {target: db-2, lag: 25s, for: 1m}}
  - {at: 1m20s, partition: {cut: db-1, from: controller, for: 2m}}
  - {at: 1m20s, failNode: {target: primary, for: 5m}}

expect:
  mine:
    violates: []
    failovers: 1
    downtime: {atMost: 3m}
    desired.final: 3
    healthy.final: 3
    reconciles: {atMost: 400}
