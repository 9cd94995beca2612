title: The primary fails while a standby lags
duration: 6m
eventLimit: 200000

cluster: {replicas: 3, synchronous: 1}

controllers:
  - {name: mine, file: failover.star}

timeline:
  - {at: 0s, slowReplica: {target: db-1, lag: 30s, for: 1m}}
  - {at: 1m, failNode: {target: primary, for: 2m}}

expect:
  mine:
    violates: []
    failovers: 1
    downtime: {atMost: 1m}
    desired.final: 3
    healthy.final: 3
    reconciles: {atMost: 300}
