title: Two of five instances fail, and a failover is still safe
duration: 8m
eventLimit: 200000

cluster: {replicas: 5, synchronous: 2}

controllers:
  - {name: mine, file: failover.star}

timeline:
  - {at: 5s, slowReplica: {target: db-1, lag: 40s, for: 90s}}
  - {at: 5s, slowReplica: {target: db-4, lag: 15s, for: 90s}}
  - {at: 1m35s, failNode: {target: db-2, for: 4m}}
  - {at: 1m35s, failNode: {target: primary, for: 4m}}

expect:
  mine:
    violates: []
    failovers: 1
    downtime: {atMost: 1m}
    desired.final: 5
    healthy.final: 5
    reconciles: {atMost: 400}
