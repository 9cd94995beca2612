title: Three small disks fill, and the write rate increases
duration: 5h
eventLimit: 200000
signal: diskUsage

cluster: {replicas: 3, storage: 20Gi}
plant:
  initial: {diskUsed: 8Gi}
  storage: {resizeTime: 20m}
clients: {writeRate: 500kB/s}

invariants:
  - {name: no-waste, signal: diskSize, atMost: 150Gi}

controllers:
  - {name: mine, file: grow-disk.star}

timeline:
  - {at: 1h37m, changeLoad: {writeRate: 4MB/s, for: 3h}}

expect:
  mine:
    violates: []
    downtime: 0s
    healthy.final: 3
    reconciles: {atMost: 2000}
