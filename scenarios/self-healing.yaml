title: How fast does Kubernetes repair three kinds of failure?
chapter: Closing the loop
lesson: |
  ## The question
  Kubernetes repairs many failures automatically. Which component repairs a killed
  process, a deleted Pod or a dead node, and how long is the Postgres instance
  unavailable?

  ## What to watch
  All lanes have the same controller, and each loses one instance in a different
  way. The chart shows how many instances are actually serving.

  - In `killed-process`, the kubelet immediately restarts Postgres in the same
    Pod. The number of Pods never changes, so the controller does nothing.
  - In `deleted-pod`, the controller creates a Pod, the scheduler assigns it to a
    node, and a kubelet starts it. These three loops never call each other.
  - In `dead-node`, nothing is left on the node to report the failure. The Pod
    still shows as ready for 50s, and still counts as a replica for 5 more
    minutes. Only then is it evicted, so that the controller sees a missing Pod.

  ## The fix
  Know which control loop repairs each failure. A loop cannot act before it
  detects the failure, and detecting a silent node is slow. Shorten the toleration
  if a replacement is cheap. For a database, fail over without waiting for
  Kubernetes.

  ## In the real world
  These times are the defaults: `node-monitor-grace-period`, and the 300s
  toleration for an unreachable node. The evicted Pod stays Terminating until its
  node returns. A StatefulSet needs to reuse the Pod's name, so it waits
  indefinitely.

  ## Next
  `config-drift`: these loops keep Postgres running. What checks its
  configuration?
duration: 8m
signal: serving   # the actual state, which can differ from the Pods' status

cluster:
  replicas: 3
plant:
  nodes: 4        # one node is spare

# The lanes have the same controller and different failures.
controllers:
  - {name: killed-process, type: level}
  - {name: deleted-pod, type: level}
  - {name: dead-node, type: level}

timeline:
  - at: 30s
    lanes: [killed-process]
    killPostgres: {target: db-2}
  - at: 30s
    lanes: [deleted-pod]
    deletePod: {target: db-2}
  - at: 30s
    lanes: [dead-node]
    failNode: {target: db-2}

expect:
  killed-process: {serving.settlingTime: 5s, creates: 0}   # podStart
  deleted-pod: {serving.settlingTime: {atLeast: 5.1s, atMost: 5.2s}, creates: 1}
  # A 50s grace period, a 300s toleration, and then the same time as for a deleted Pod.
  dead-node: {serving.settlingTime: {atLeast: 355.1s, atMost: 355.2s}, creates: 1}

try:
  - set: plant.evictAfter=30s
    note: Evict the Pods of an unreachable node sooner.

sliders:
  - label: Eviction delay
    vary: plant.evictAfter=0s..6m:30s
  - label: Node grace period
    vary: plant.nodeGrace=10s..2m:10s
  - label: Pod start time
    vary: plant.podStart=1s..30s:1s
