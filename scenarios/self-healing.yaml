title: Three failures, three loops, three speeds
chapter: Closing the loop
lesson: |
  ## The question
  Kubernetes heals itself. But which part of it does the healing, and how long
  is a Postgres instance away?

  ## What to watch
  The lanes have the same controller, and each loses one instance in its own
  way. The chart shows the instances that are really serving.

  - `killed-process`: the kubelet restarts Postgres in the same Pod, at once.
    The controller's count of Pods never changes, so it does nothing.
  - `deleted-pod`: the controller creates a Pod, the scheduler places it, and a
    kubelet starts it. Three loops, none of which calls another.
  - `dead-node`: nothing is left there to report the failure. For 50s the Pod
    still shows as ready; for 5 more minutes it still counts as a replica. Only
    then is it evicted, and only then does the controller see a gap.

  ## The fix
  Know which loop you are waiting for. A loop is no faster than its sensor, and
  silence is a slow sensor. Shorten the toleration if a replacement is cheap;
  for a database, fail over without waiting for Kubernetes.

  ## In the real world
  The times are the defaults: `node-monitor-grace-period` and the 300s
  toleration of an unreachable node. The evicted Pod stays Terminating until
  its node returns, so a StatefulSet, which needs the name, waits for ever.

  ## Next
  `config-drift`: those loops keep Postgres running. Who checks what it runs
  with?
duration: 8m
signal: serving   # what is true, and not what the Pods' status says

cluster:
  replicas: 3
plant:
  nodes: 4        # one to spare

# One design three times: the lanes differ in what happens to them.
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
  # 50s of grace, 300s of toleration, and then as for a deleted Pod.
  dead-node: {serving.settlingTime: {atLeast: 355.1s, atMost: 355.2s}, creates: 1}

try:
  - set: plant.evictAfter=30s
    note: Tolerate a silent node for less time.

sliders:
  - label: Eviction delay
    vary: plant.evictAfter=0s..6m:30s
  - label: Node grace period
    vary: plant.nodeGrace=10s..2m:10s
  - label: Pod start time
    vary: plant.podStart=1s..30s:1s
