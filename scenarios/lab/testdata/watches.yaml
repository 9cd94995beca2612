title: A broken watch skips states; an outage and a stale restart only delay them
duration: 3m
cluster: {replicas: 2}
controllers:
  - {name: broken, type: edge}
  - {name: tombstone, type: edge}
  - {name: late, type: cached, resync: off, override: {api: {watchDelay: 7s}}}
  - {name: outage, type: level, resync: off}
  - {name: stale, type: cached}
  - {name: stale-live, type: level}
  - {name: blind, type: cached, guard: expectations, ttl: never}
timeline:
  - {at: 10s, lanes: [broken], breakWatch: {kind: PostgresCluster, for: 20s}}
  - {at: 10s, lanes: [tombstone, blind], breakWatch: {kind: Pod, for: 20s}}
  - {at: 10s, lanes: [outage], apiOutage: {for: 20s}}
  - {at: 11s, lanes: [broken], set: {replicas: 9}}
  - {at: 12s, lanes: [broken, late, outage, stale, stale-live, blind], set: {replicas: 3}}
  - {at: 15s, lanes: [tombstone, blind], deletePod: replica}
  - {at: 40s, lanes: [stale, stale-live], crashController: {staleBy: 35s}}
expect:
  # The relist hands over one update, from 2 to 3. The 9 is never seen.
  broken: {creates: 1, missedEvents: 2, apiReads: 1, cacheLag.peak: 19.005s, violates: []}
  # Terminating, stopped and removed are all missed; the tombstone is news.
  tombstone: {creates: 1, missedEvents: 3, replicas.settlingTime: 20.0075s, violates: []}
  late: {cacheLag.peak: {atLeast: 7.0025s, atMost: 7.003s}, missedEvents: 0, replicas.final: 3}
  # The edit lands at 30s. The watch is back within 0.8s × 2⁴ × 2 after that.
  outage: {missedEvents: 0, replicas.final: 3, replicas.settlingTime: {atLeast: 20s, atMost: 46s}}
  # It restarts in the world of 5s, is told of the edit at 47s, and makes the Pod again.
  stale: {seen.trough: 2, doubleCreates: {atLeast: 1}, replicas.final: 3}
  stale-live: {creates: 1, violates: []}
  # Its new Pod came and went within the gap, so the event that it expects never comes.
  blind: {creates: 1, replicas.final: 2, violates: [converges]}

# Sentences
# tombstone: reached 2 Pods after 15s; its Pod watch was broken, and had not listed again yet
# blind: ended with 2 of 3 Pods; it waited for the events of its own earlier writes
