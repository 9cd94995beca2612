duration: 1h30m
cluster: {replicas: 3, storage: 100Gi}
plant: {initial: {diskUsed: 1Gi}}
traffic: {rate: 150/s, capacity: 100/s, limit: 200%}
x-pid: &pid {type: pid, target: 50%, period: 15s, deadband: 0.5, limits: {min: 2, max: 30}, alongside: [operator]}
controllers:
  - {name: fast-inner, <<: *pid, ki: 0.008}
  - {name: slow-inner, <<: *pid, ki: 0.008, override: {plant: {initial: {diskUsed: 40Gi}}}}
  - {name: slower-outer, <<: *pid, ki: 0.001, override: {plant: {initial: {diskUsed: 40Gi}}}}
  - {name: hpa, type: hpa, target: 50%, override: {plant: {initial: {diskUsed: 40Gi}}}}
timeline:
  - {at: 5m, changeTraffic: 300/s}
