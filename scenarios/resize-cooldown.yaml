title: A small step, and six hours until the next
chapter: Disks and settings
lesson: |
  ## The question
  A disk is grown at 80%, and no event is lost. But the provider allows one
  resize in six hours. How large must the step be?

  ## What to watch
  The database grows by 6.7Gi an hour, which is 40Gi in one cooldown.

  - `step-10` goes from 100Gi to 110Gi, and is at 80% again within two hours.
    It sees that, and can do nothing. The disk fills, and inserts fail until
    the cooldown is over.
  - `step-50` goes to 150Gi, which lasts.

  ## The fix
  The resize is the loop's actuator, its means of acting, and it saturates:
  having acted, it cannot act again. So each action must cover the whole time
  until the next is allowed. The room left after a resize has to exceed the
  growth in one cooldown, at the worst rate you expect.

  ## In the real world
  Amazon EBS long had this six-hour rule, and now allows four changes in 24
  hours: `plant.storage.resizesPerDay`. Modelled on
  github.com/topolvm/pvc-autoresizer/issues/312.

  ## Next
  `slot-fills-disk`: a disk that no step is large enough for.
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
    note: The clients write 6.7Gi an hour, all day.

expect:
  # Full at 35Gi ÷ 2MB/s = 5h13m. The next resize may begin at 6h45m, and takes 40s.
  step-10: {diskUsage.peak: 100%, downtime: {atLeast: 1h32m, atMost: 1h33m}, violates: [disk-not-full]}
  step-50: {diskUsage.peak: {atMost: 81%}, downtime: 0s, violates: []}

try:
  - set: [plant.storage.cooldown=off, plant.storage.resizesPerDay=4]
    note: Under the newer rule, small steps last until the fifth is needed.
  - set: clients.writeRate=4MB/s
    note: No step is large enough for every rate.

sliders:
  - label: Resize cooldown
    vary: plant.storage.cooldown=1h..8h:1h
  - label: Growth step of step-10
    vary: controllers.step-10.growBy=5%..60%:5%
  - label: Write rate
    vary: clients.writeRate=1MB/s..6MB/s:1MB/s
