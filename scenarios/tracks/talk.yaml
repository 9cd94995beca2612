# A talk of 30 minutes, for people who know Kubernetes and no control theory.
# Each bug is shown in the cluster, then over time, and then fixed in code.
title: Your operator is a feedback loop
subtitle: Six timing bugs, reproduced on demand
notes: |
  Ask who has seen an operator do something that nobody could reproduce.

  For live demos, use a terminal of at least 80 by 24, in an empty folder. The commands need no network, and print the same
  each time. To save four minutes, leave out the slow sensor.

slides:
  - lesson: open-loop
    takes: 6m
    figures:
      - kind: loop
        lanes: level
        title: An operator is a closed loop
        subtitle: The spec is the setpoint, the cluster is the plant, and reading it back is the sensor.
        notes: |
          Follow the arrows once: measure the output, compare it with the setpoint, and act on the error.
          A thermostat does the same, and an operator fails in the same ways as any other loop.
      - kind: cluster
        lanes: [open-loop, level]
        title: A runbook never notices that a Pod is gone
        notes: |
          A lane is one controller in its own copy of the cluster. Every lane gets the same faults.

          Both lanes scale to 3 Pods, and then someone deletes one. Ask who notices.
          Demo: `loopsim run open-loop`
    fix: Measure, compare, and act on the difference
    before: {label: run the commands once, source: openloop.go, from: "for i := e.Old.Spec.Replicas; ", lines: 5}
    after: {label: count what exists, source: level.go, from: "seen, missing := ", lines: 7}

  - lesson: missed-event
    takes: 4m
    figures:
      - kind: cluster
        lanes: [edge, level]
        title: The event that says "scale to 3" is lost
        notes: |
          Now the loop is closed, but one event is dropped. Ask which controllers recover.

          If someone says that a real watch drops nothing, agree. Events are lost in a predicate, a crash or a message bus.
      - kind: response
        lanes: [edge, level-no-resync, level]
        highlight: [level, edge]
        title: Only the controller with a timer recovers
        notes: |
          The easy answer was "the level-triggered ones". But `level-no-resync` stays at 1 Pod too, because nothing wakes it.
          Demo: `loopsim why missed-event --only edge`
    fix: Decide from the current state, and resync on a timer
    before: {label: apply the change in each event, source: edge.go, from: "change := ", lines: 4}
    after:
      label: read the spec and the Pods, and ask to run again on a timer
      source: level.go
      from: ["cluster, err := r.clusters.Get", "pods, err := r.pods.List", "return manager.Result{RequeueAfter"]
      lines: 1

  - lesson: double-create
    takes: 6m
    figures:
      - kind: cluster
        lanes: [cached, names]
        title: The cache does not have the new Pods yet
        notes: |
          This is the main point of the talk. The controller is level-triggered and reads its cache, as controller-runtime does
          by default. There is 1 Pod, 3 are wanted, and it reconciles every second. Take guesses at the peak before you show this.

          The red outlines are Pods that the API server has and the cache does not.
      - kind: response
        lanes: [cached, level, names]
        title: It asks for 3 Pods, and creates 8
        notes: |
          A real controller on a real API server, with the same lag, also peaks at 8.

          Demo: `loopsim step double-create`. Press `v` to go to the violation, `m` for the map, and `w` for the chain of causes.
    fix: Make each write one that the API server can refuse
    before: {label: ask for one more Pod, source: parts.go, from: "for range n {", lines: 5}
    after: {label: ask for a Pod by name, source: names.go, from: "pod := api.NumberedPod", lines: 7}

  - lesson: slow-sensor
    takes: 4m
    figures:
      - kind: cluster
        lanes: [existing, delay-20s]
        title: A late measurement says that 1 Pod is ready
        notes: |
          This controller counts only the Pods that its monitoring reports as ready. The report is 20 seconds old, so it keeps
          creating Pods. A control engineer calls this dead time.
      - kind: response
        title: The longer the delay, the larger the overshoot
        notes: |
          Each 5 seconds of delay adds 2 Pods to the peak. An autoscaler that acts on a 10-minute average has the same problem.
          Demo: `loopsim run hpa-delay --only fresh,10m-average`
    fix: Count the Pods that are still starting
    before:
      label: count the Pods that a sensor reports as ready
      source: [ready.go, ready.go]
      from: ["reading := c.sensor.Read", "return ready, desired - ready"]
      lines: [2, 1]
    after: {label: count every Pod that exists, source: parts.go, from: "return len(pods), cluster.Spec.Replicas", lines: 1}

  - lesson: split-brain
    takes: 4m
    figures:
      - kind: cluster
        lanes: [unfenced, fenced-sync]
        at: 1m
        title: The old primary is cut off, and still takes writes
        notes: |
          So far a mistake has cost some Pods. This one costs data. The operator cannot reach the primary, so it promotes a
          standby. Ask who tells the old primary.
      - kind: response
        title: Fencing prevents a second primary, and costs downtime
        notes: |
          Without fencing there are two primaries. With it there is one, but the last commits are still lost. With synchronous
          commit as well, nothing is lost.

          Then point at 4m30s: the safe lanes are down only because the API server is. Demo: `loopsim run split-brain`
    fix: Promote only after the old primary's Lease expires
    before:
      label: choose a standby, and promote it at once
      source: operator/election.go
      from: ["successor, electable := r.successor", "s.enter(api.Promoting"]
      lines: 1
    after:
      label: wait until the old primary's Lease has expired
      source: operator/election.go
      from: ["successor, electable := r.successor", "case s.now < s.lease.Expires()", "s.enter(api.Promoting"]
      lines: [1, 2, 1]

  - lesson: fleet
    takes: 3m
    figures:
      - kind: cluster
        lanes: [storm, cached]
        title: With 3,000 clusters, live reads fill the queue
        notes: |
          Why not avoid the cache, and always read from the API server? Each resync queues all 3,000 clusters, and a cluster that
          has lost a Pod waits behind them.
      - kind: response
        lanes: [poll, storm, cached]
        title: Every controller heals, but not equally fast
        notes: |
          Compare the times. Demo, which takes about a second: `loopsim run fleet --only poll,storm,cached`
    fix: At scale, read from the cache and guard the writes
    before:
      label: with a live client, each List is a call to the API server
      source: level.go
      from: ["d.reconciler(client.Live", "pods, err := r.pods.List"]
      lines: 1
    after:
      label: with the cache, a List costs nothing, and numbered names keep creates safe
      source: [cached.go, level.go, names.go]
      from: ["d.reconciler(m.Cache", "pods, err := r.pods.List", "pod := api.NumberedPod"]
      lines: 1

  - title: Find the timing that breaks your controller
    takes: 2m
    markdown: |
      `explore` searches for faults, and keeps only those that matter. For a real reconciler, `simtest` does the same from `go test`.
    commands:
      - loopsim new mine.yaml
      - loopsim explore mine.yaml --only cached --out found.yaml
    notes: |
      Every timing so far was chosen by hand. Here the search finds that a stall of one second is enough, and `found.yaml` repeats it.

  - title: What to remember
    takes: 1m
    markdown: |
      - Decide from the current state, and resync on a timer.
      - A cache shows the past, so make each write one that the API server can refuse.
      - Count the changes that are still in progress.
      - Fence the old primary before you promote a new one.
    notes: Leave this up for questions. The page on misconceptions in the manual answers most of them with a run.
