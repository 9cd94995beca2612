title: A design that works for 3 clusters can be slow for 3,000
chapter: At scale
lesson: |
  ## The question
  A controller repairs 3 clusters quickly. Now it manages 3,000, next to 6,000
  Pods that belong to other teams. One cluster in every hundred loses a Pod. How
  long does each cluster wait for its replacement?

  ## What to watch
  The Pods are deleted just after the first minute. A Pod takes 5.1s to start, and
  the rest of `convergeTime` is time spent waiting for the controller. The counts
  of calls, reconciles and cached objects are totals for all the clusters.

  - `poll-3` and `poll` check every 5s. But checking one cluster takes a 5ms call,
    so checking 3,000 takes 15s. The API server gets a total of 200 requests per
    second, even when nothing has changed.
  - `storm-3` and `storm` use watches, and receive the events immediately. But
    their resync has just queued every cluster, and each reconcile makes two reads
    from the API server. For 3 clusters, that takes a total of 30ms. For 3,000,
    the queue is busy for 30s of every minute, and a new event waits for up to
    that long.

  ## The fix
  Read from a cache, so that a reconcile with nothing to do makes no API calls. To
  reduce memory, cache only your own objects, and divide the clusters among
  several processes.

  - `cached` reads from its cache, so the same resync finishes immediately. The
    cost is memory, for a total of 18,000 objects.
  - `selector` caches only objects with the label `app=postgres`, which reduces
    the total by a third.
  - `sharded` divides the namespaces among four processes. Each caches a quarter
    of that total, and has its own queue.

  To follow one cluster through the same run, use `--cluster NAME`.

  ## In the real world
  A reconcile from the cache still uses CPU, which this simulation does not count.
  Any call to an external system makes the resync slow again. For this reason,
  controller-runtime resyncs only every 10 hours, and gives those keys a lower
  priority than keys for real changes.

  ## Next
  This is the last lesson. To fix a controller yourself, run
  `loopsim exercise list`.
duration: 100s

cluster: {replicas: 3, count: 3000, namespaces: 12}
plant: {otherPods: 6000}

x-three: &three {override: {cluster: {count: 3}, plant: {otherPods: 6}}}

controllers:
  - {name: poll-3, type: watchdog, <<: *three}
  - {name: poll, type: watchdog}
  - {name: storm-3, type: level, <<: *three}
  - {name: storm, type: level}
  - cached
  - {name: selector, type: cached, selector: app=postgres}
  - {name: sharded, type: cached, selector: app=postgres, shards: 4}

timeline:
  - at: 61s
    name: losses
    deletePod: {target: random, clusters: 1%}

signal: unconverged

objectives:
  convergeTime.max: {atMost: 10s}

expect:
  poll-3: {convergeTime.max: {atMost: 10.2s}, apiRate.peak: {atMost: 6}}   # one polling period, plus the Pod start time
  poll: {convergeTime.max: {atLeast: 15s, atMost: 21s}, apiRate.mean: {atLeast: 199, atMost: 201}}
  storm-3: {convergeTime.max: {atMost: 5.2s}}
  storm: {convergeTime.max: {atLeast: 30s, atMost: 35s}, queueWait.max: {atLeast: 28s}}
  cached: {convergeTime.max: {atMost: 5.5s}, apiReads: 0, cachedObjects.final: 18000}
  selector: {convergeTime.max: {atMost: 5.5s}, cachedObjects.final: 12000}
  sharded: {convergeTime.max: {atMost: 5.5s}, cachedObjects.final: 12000, cachedPerProcess: {atMost: 3030}}

try:
  - set: [cluster.count=300, plant.otherPods=600]
    note: At how many clusters does the delay become a problem?
  - set: controllers.storm.workers=10
    note: More workers finish the resync sooner. What happens to the load on the API server?

figure:
  lanes: [storm-3, storm, cached]

sliders:
  - label: Number of shards
    vary: controllers.sharded.shards=1..8
  - label: API latency
    vary: api.latency=1ms,2ms,5ms,10ms
