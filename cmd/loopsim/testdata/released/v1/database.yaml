title: A database of format 1
duration: 45s
cluster: {replicas: 2, storage: 10Gi, parameters: {max_connections: 100}}
clients: {writes: 100/s}
controllers: [operator]
timeline:
  - {at: 5s, killPostgres: {target: primary, for: 1m}}
expect:
  operator: {failovers: 1, primaries.peak: 1}
