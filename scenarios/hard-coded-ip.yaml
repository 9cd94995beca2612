title: A new Pod has a new address
chapter: Running Postgres by hand
lesson: |
  ## The question
  One instance, the primary, takes the writes. The others are standbys, which
  replay its write-ahead log (WAL). The primary's Pod is made again, on the same
  volume, and is back in seconds. Do its standbys find it?

  ## What to watch
  - In `ip`, each standby was given the address that the primary had at the
    time. It goes on calling that, every 5s, for ever. Its Pod is Ready and it
    answers reads, from data that gets a second older each second.
  - In `name`, each was given the Pod's stable name, and looks it up at each
    try. Once the name leads to the new Pod, they catch up.

  The clients cannot tell the two apart. In both they are out for the 9s that the
  Pod takes to come back, and then the Service leads them to its new address.

  ## The fix
  An address that is written down is a cached read that nothing refreshes. Store
  the name, and let a loop that someone else runs keep it pointing the right way.

  ## In the real world
  The address is in `primary_conninfo`, and the names come from a headless
  Service. Meanwhile the primary keeps all the WAL that the stranded standbys
  have yet to fetch: see `slot-fills-disk`.

  ## Next
  `self-healing`: Kubernetes runs loops of its own for such chores. Which, and
  how fast?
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
  # The first write that they lack is made just after the primary is back, at 38s.
  ip: {replicationLag.final: {atLeast: 140s, atMost: 143s}, healthy.final: 1, ready.final: 3, downtime: 9s, violates: [converges]}
  name: {replicationLag.final: 10ms, healthy.final: 3, ready.final: 3, downtime: 9s, violates: []}

try:
  - set: plant.network.nameDelay=1m
    note: A name is a cache too, with a delay of its own.

sliders:
  - label: DNS delay
    vary: plant.network.nameDelay=0s..1m:5s
  - label: Pod start time
    vary: plant.podStart=1s..20s:1s
