title: What is free for 3 clusters is not for 3,000
chapter: At scale
lesson: |
  ## The question
  Each controller here heals 3 clusters in good time. Give it 3,000, beside 6,000
  Pods of other teams. Just after the first minute, one cluster in a hundred
  loses a Pod. How long until each has it back?

  ## What to watch
  A Pod takes 5.1s to start. All the rest of `convergeTime` is waiting.

  - `poll-3` and `poll` look every 5s. But a look at a cluster is a 5ms call,
    so a round of 3,000 takes 15s, and the API server is asked 200 times a
    second for ever, to learn that nothing has changed.
  - `storm-3` and `storm` have watches, and hear at once. But their resync has
    just queued every cluster, and each pass makes two live reads. For 3
    clusters that is over in 30ms. For 3,000 the news waits in line for up to
    30s of every minute.

  ## The fix
  - `cached` reads its cache. A pass that finds nothing to do costs no call, so
    the same resync is over at once. It pays in memory: 18,000 objects.
  - `selector` caches only what is labelled `app=postgres`: a third less.
  - `sharded` deals the namespaces out to four processes. Each holds a quarter
    of that, and has a queue of its own.

  `--cluster NAME` follows one cluster through the very same run.

  ## In the real world
  A pass from the cache takes CPU, which is free here, and any call to
  something outside brings the storm back. So controller-runtime resyncs only
  every 10 hours, and queues those keys below the ones with news.

  ## Next
  That is the course. Now mend a controller yourself: `loopsim exercise list`.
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
  poll-3: {convergeTime.max: {atMost: 10.2s}, apiRate.peak: {atMost: 6}}   # a period, and a start
  poll: {convergeTime.max: {atLeast: 15s, atMost: 21s}, apiRate.mean: {atLeast: 199, atMost: 201}}
  storm-3: {convergeTime.max: {atMost: 5.2s}}
  storm: {convergeTime.max: {atLeast: 30s, atMost: 35s}, queueWait.max: {atLeast: 28s}}
  cached: {convergeTime.max: {atMost: 5.5s}, apiReads: 0, cachedObjects.final: 18000}
  selector: {convergeTime.max: {atMost: 5.5s}, cachedObjects.final: 12000}
  sharded: {convergeTime.max: {atMost: 5.5s}, cachedObjects.final: 12000, cachedPerProcess: {atMost: 3030}}

try:
  - set: [cluster.count=300, plant.otherPods=600]
    note: At what size does it begin to hurt?
  - set: controllers.storm.workers=10
    note: More workers end the storm sooner. What does the API server see?

sliders:
  - label: Shards of sharded
    vary: controllers.sharded.shards=1..8
  - label: API latency
    vary: api.latency=1ms,2ms,5ms,10ms
