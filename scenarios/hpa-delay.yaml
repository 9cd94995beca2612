title: Acting every 15s on an old average
chapter: How much
lesson: |
  x
duration: 1h30m

cluster: {replicas: 4}
plant: {podStart: 20s}
traffic: {rate: 200/s, capacity: 100/s}

x-hpa: &hpa {type: hpa, target: 50%, maxReplicas: 60}
controllers:
  - {name: fresh, <<: *hpa}
  - {name: 10m-average, <<: *hpa, override: {sensors: {cpu: {window: 10m}}}}
  - {name: 2m-late, <<: *hpa, override: {sensors: {cpu: {delay: 2m}}}}
  - {name: 10m-now, <<: *hpa, warmUp: 0s, override: {sensors: {cpu: {window: 10m}}}}

timeline:
  - at: 5m
    changeTraffic: 380/s
  - at: 40m
    changeTraffic: 240/s
