title: A large disk fills steadily
duration: 3h
eventLimit: 200000
signal: diskUsage

cluster: {replicas: 1, storage: 500Gi}
plant:
  initial: {diskUsed: 300Gi}
  storage: {resizeTime: 20m}

invariants:
  - {name: no-waste, signal: diskSize, atMost: 1700Gi}

controllers:
  - {name: mine, file: grow-disk.star}

timeline:
  - {at: 5m, changeLoad: {writeRate: 30MB/s, for: 170m}}

expect:
  mine:
    violates: []
    downtime: 0s
    healthy.final: 1
    reconciles: {atMost: 1200}
