title: A disk resize must last until the next one is allowed
chapter: Disks and settings
lesson: |
  ## The question
  The operator resizes a disk when it is 80% full, and no event is lost. But the
  storage provider allows only one resize every six hours. How much space must
  each resize add?

  ## What to watch
  The database grows by 6.7Gi per hour, which is 40Gi during one six-hour
  cooldown.

  - `step-10` resizes from 100Gi to 110Gi, and is 80% full again within two hours.
    It detects this, but is not allowed to resize. The disk fills, and inserts
    fail until the cooldown ends.
  - `step-50` resizes to 150Gi, which is enough.

  ## The fix
  Make each resize large enough to last until the next one is allowed. The free
  space after a resize must exceed the growth during one cooldown, at the highest
  rate that you expect.

  In control terms, the resize is the loop's actuator (its means of acting). The
  actuator saturates: after it acts, it cannot act again for a while.

  ## In the real world
  Amazon EBS had this six-hour rule for a long time. It now allows four changes in
  24 hours, which you can simulate with `plant.storage.resizesPerDay`. This lesson
  is based on github.com/topolvm/pvc-autoresizer/issues/312.

  ## Next
  `slot-fills-disk`: a disk that keeps filling, however much you enlarge it.
duration: 8h
signal: diskUsage

cluster:
  replicas: 1
  storage: 100Gi
plant:
  initial: {diskUsed: 75Gi}
  storage: {cooldown: 6h}
clients:
  writeRate: 2MB/s

controllers:
  - {name: step-10, type: operator, growBy: 10%}
  - {name: step-50, type: operator, growBy: 50%}

timeline:
  - at: 0s
    note: The clients write 6.7Gi per hour, all day.

expect:
  # Full at 35Gi ÷ 2MB/s = 5h13m. The next resize may begin at 6h45m, and takes 40s.
  step-10: {diskUsage.peak: 100%, downtime: {atLeast: 1h32m, atMost: 1h33m}, violates: [disk-not-full]}
  step-50: {diskUsage.peak: {atMost: 81%}, downtime: 0s, violates: []}

try:
  - set: [plant.storage.cooldown=off, plant.storage.resizesPerDay=4]
    note: Under the newer rule, small steps work until a fifth resize is needed.
  - set: clients.writeRate=4MB/s
    note: At a high enough write rate, the larger step is too small as well.

sliders:
  - label: Resize cooldown
    vary: plant.storage.cooldown=1h..8h:1h
  - label: Growth step of step-10
    vary: controllers.step-10.growBy=5%..60%:5%
  - label: Write rate
    vary: clients.writeRate=1MB/s..6MB/s:1MB/s
