title: A controller's own writes can trigger endless reconciles
chapter: Sharing an object
lesson: |
  ## The question
  You add a third Pod, and then nothing else changes. The controller should update
  the status and become idle. But every write sends an event, and every event
  triggers a reconcile. What if each reconcile finds something to write?

  ## What to watch
  - `timestamp` writes the time of the reconcile to the status, so the status
    changes every time.
  - `own-spec` records in the spec which generation it has applied, and that write
    creates a new generation. It has a predicate (an event filter) that accepts
    only new generations, so the predicate does not help.
  - `unnormalised` compares `1024Mi` in the spec with each Pod's memory as text.
    The API server stores that amount as `1Gi`, so the controller keeps replacing
    Pods.
  - `careful` compares quantities, and writes only what has changed.

  ## The fix
  Write only when something has changed, and compare values instead of their text.
  Store lastTransitionTime, not the time of the last check. Do not write to the
  spec, which belongs to the user.

  ## In the real world
  The symptom is a constant, high reconcile rate while nothing changes. The first
  lane is based on kube-rs/kube#354, where reconciles were 6 ms apart. A timestamp
  in whole seconds hides the bug until a reconcile takes more than a second.

  ## Next
  `predicate`: a predicate filters out unnecessary events. Can it also filter out
  necessary ones?
duration: 10s
signal: ready

cluster: {replicas: 2, memory: 1024Mi}
plant: {podStart: 1s, podStop: 500ms}

controllers:
  - {name: timestamp, type: reporter, note: timestamp}
  - {name: own-spec, type: reporter, note: spec, predicate: generation}
  - {name: unnormalised, type: reporter, compare: text}
  - {name: careful, type: reporter}

timeline:
  - {at: 500ms, set: {replicas: 3}}

# A write takes 5ms, and its event arrives with its response, so there are 2,000
# reconciles in 10s. Replacing a Pod takes 1.1s.
expect:
  timestamp: {reconciles: {atLeast: 1990}, violates: [goes-quiet]}
  own-spec: {reconciles: {atLeast: 1990}, violates: [goes-quiet]}
  unnormalised: {deletes: {atLeast: 8}}
  careful: {reconciles: {atMost: 10}, apiWrites: 1, violates: []}

try:
  - set: controllers.timestamp.predicate=generation
    note: A predicate stops this loop, but it also filters out the event that a Pod is ready.

figure:
  kind: compare
  metrics: [reconciles, deletes]
  highlight: [timestamp, own-spec, unnormalised]

sliders:
  - label: API latency
    vary: api.latency=5ms,10ms,20ms,50ms,100ms,500ms
  - label: Pod start time
    vary: plant.podStart=500ms..3s:500ms
