title: A disk stays 75% full
duration: 3h
eventLimit: 200000
signal: diskUsage

cluster: {replicas: 1, storage: 200Gi}
plant:
  initial: {diskUsed: 150Gi}
  storage: {resizeTime: 20m}

invariants:
  - {name: no-waste, signal: diskSize, atMost: 200Gi}

controllers:
  - {name: mine, file: grow-disk.star}

expect:
  mine:
    violates: []
    downtime: 0s
    healthy.final: 1
    reconciles: {atMost: 1200}
