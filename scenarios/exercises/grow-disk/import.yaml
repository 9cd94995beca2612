title: An import fills the last 20% faster than a resize finishes
duration: 2h
eventLimit: 200000
signal: diskUsage

cluster: {replicas: 1, storage: 100Gi}
plant:
  initial: {diskUsed: 40Gi}
  storage: {resizeTime: 20m}

invariants:
  - {name: no-waste, signal: diskSize, atMost: 480Gi}

controllers:
  - {name: mine, file: grow-disk.star}

timeline:
  - {at: 10m, bulkImport: {size: 120Gi, rate: 25MB/s}}

expect:
  mine:
    violates: []
    downtime: 0s
    healthy.final: 1
    reconciles: {atMost: 800}
