title: Scale before a known peak, not after it
chapter: How much
lesson: |
  ## The question
  A sale opens at 20m, and the load triples at once. A Pod takes 2m to start. Can
  an autoscaler avoid the overload?

  ## What to watch
  The three lanes have the same feedback controller. The peak needs 12 Pods.

  - `feedback` must wait until the CPU is too high. The CPU of an overloaded Pod
    is at its limit, so the error also looks smaller than it is.
  - `measured` also measures the request rate, and asks for the right number of
    Pods at once. But they still take 2m to start.
  - `scheduled` knows when the sale opens. It adds 8 Pods a little over 2m earlier,
    and they are ready as the load arrives.

  ## The fix
  Act on the cause of an error before the error exists. This is feed-forward. Keep
  the feedback too: it corrects a forecast that was wrong, and handles every peak
  that nobody expected.

  ## In the real world
  Scheduled scaling, such as KEDA's cron trigger, is feed-forward from a schedule.
  Scaling on the request rate is feed-forward from a measurement. Neither makes
  the loop less stable, because neither depends on what the Pods do.

  ## Next
  `observability`: the status does not show everything that matters.
duration: 1h

cluster: {replicas: 4}
plant: {podStart: 2m}
traffic: {rate: 200/s, capacity: 100/s}

x-feedback: &feedback {type: pid, target: 50%, period: 15s, ki: 0.002, deadband: 0.5, limits: {min: 2, max: 30}}
controllers:
  - {name: feedback, <<: *feedback}
  - {name: measured, <<: *feedback, feedForward: {gain: 1}}
  - name: scheduled
    <<: *feedback
    feedForward:
      schedule: [{at: 17m45s, add: 8}, {at: 40m, add: 0}]

timeline:
  - {at: 20m, name: sale, changeTraffic: 600/s}
  - {at: 40m, changeTraffic: 200/s}

objectives:
  timeOverloaded: {atMost: 30s}

expect:
  feedback: {timeOverloaded: {atLeast: 4m}}
  measured: {timeOverloaded: {atLeast: 2m, atMost: 2m20s}}
  scheduled: {timeOverloaded: 0s, replicas.peak: 12}

try:
  - set: timeline.sale.at=15m
    note: If the peak comes early, the schedule is wrong, and feedback must do the work.

sliders:
  - label: Start-up time of a Pod
    vary: plant.podStart=30s..4m:30s
  - label: When the sale really opens
    vary: timeline.sale.at=10m..30m:1m
