title: Three ways to wake yourself for ever
chapter: Sharing an object
lesson: |
  ## The question
  A third Pod is asked for, and after that nothing happens. A controller should
  report it and rest. But each write is an event, and each event a pass. What if
  a pass always finds something to write?

  ## What to watch
  - `timestamp` puts the time of the pass in the status. That is always new.
  - `own-spec` notes in the spec which generation it has applied, which makes a
    new generation. It has a predicate, a filter on events, that lets only new
    generations through, and that is no help.
  - `unnormalised` compares the spec's `1024Mi` with each Pod's memory as text.
    The API server stores that as `1Gi`, so it replaces Pod after Pod.
  - `careful` compares amounts, and writes only what has changed.

  ## The fix
  Write only when something differs, by meaning and not by spelling. Keep the time
  of a change, and not of a look. The spec is the user's.

  ## In the real world
  The sign is a reconcile rate that is flat and high while nothing happens. The
  first lane is modelled on kube-rs/kube#354, where passes came 6 ms apart. A time
  kept in whole seconds hides the bug until a pass takes over a second.

  ## Next
  `predicate`: filter out the events that wake it for nothing. What else goes?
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

# A write takes 5ms, and its event is back as its reply is: 2,000 passes in 10s. A
# Pod takes 1.1s to replace.
expect:
  timestamp: {reconciles: {atLeast: 1990}, violates: [goes-quiet]}
  own-spec: {reconciles: {atLeast: 1990}, violates: [goes-quiet]}
  unnormalised: {deletes: {atLeast: 8}}
  careful: {reconciles: {atMost: 10}, apiWrites: 1, violates: []}

try:
  - set: controllers.timestamp.predicate=generation
    note: A predicate stops this loop. It also swallows the news that a Pod is ready.

sliders:
  - label: API latency
    vary: api.latency=5ms,10ms,20ms,50ms,100ms,500ms
  - label: Pod start time
    vary: plant.podStart=500ms..3s:500ms
