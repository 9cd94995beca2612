title: Standbys lose the primary when its IP address changes
chapter: Running Postgres by hand
lesson: |
  ## The question
  One instance, the primary, accepts writes. The others are standbys, which replay
  its write-ahead log (WAL). The primary's Pod is recreated on the same volume,
  and is back in seconds. Do the standbys reconnect to it?

  ## What to watch
  - In `ip`, each standby was configured with the IP address that the primary had
    at the time. It retries that old address every 5s, forever. Its Pod is Ready
    and serves reads, but its data falls further and further behind.
  - In `name`, each standby was configured with the Pod's stable DNS name, and
    resolves it on every attempt. When the name points to the new Pod, the
    standbys catch up.

  Clients see no difference between the two lanes. In both, they cannot connect
  for the 9s that the Pod takes to return, and then the Service routes them to its
  new address.

  ## The fix
  Configure a DNS name instead of an IP address. A stored address is a cached
  value that nothing refreshes, but Kubernetes updates the name when the Pod is
  replaced.

  ## In the real world
  The address is in `primary_conninfo`, and the names come from a headless
  Service. While the standbys are disconnected, the primary keeps all the WAL that
  they have not fetched: see `slot-fills-disk`.

  ## Next
  `self-healing`: Kubernetes has its own control loops for repairs. Which are
  they, and how fast are they?
duration: 3m
signal: replicationLag

cluster:
  replicas: 3

controllers:
  - {name: ip, type: operator, override: {plant: {network: {primaryAddress: ip}}}}
  - {name: name, type: operator}

timeline:
  - at: 30s
    name: recreate
    deletePod: {target: primary}

expect:
  # The first write that the standbys miss comes just after the primary returns, at 38s.
  ip: {replicationLag.final: {atLeast: 140s, atMost: 143s}, healthy.final: 1, ready.final: 3, downtime: 9s, violates: [converges]}
  name: {replicationLag.final: 10ms, healthy.final: 3, ready.final: 3, downtime: 9s, violates: []}

try:
  - set: plant.network.nameDelay=1m
    note: DNS answers are cached too, so a name also takes time to update.

sliders:
  - label: DNS delay
    vary: plant.network.nameDelay=0s..1m:5s
  - label: Pod start time
    vary: plant.podStart=1s..20s:1s
