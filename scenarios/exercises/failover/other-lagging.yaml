title: The primary fails while the other standby lags
duration: 6m
eventLimit: 200000

cluster: {replicas: 3, synchronous: 1}

controllers:
  - {name: mine, file: failover.star}

timeline:
  - {at: 10s, slowReplica: {target: db-2, lag: 20s, for: 37s}}
  - {at: 47s, failNode: {target: primary, for: 2m}}

expect:
  mine:
    violates: []
    failovers: 1
    downtime: {atMost: 1m}
    desired.final: 3
    healthy.final: 3
    reconciles: {atMost: 300}
