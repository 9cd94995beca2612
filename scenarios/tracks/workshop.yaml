# A workshop of two hours, for people who can read Python.
# Each lesson shows a bug, and the exercise after it has them fix it.
title: Write a controller that survives
subtitle: Watch each bug happen, and then fix it yourself
notes: |
  Beforehand, have everyone install loopsim, and hand out the site: its index has each task and its commands. Do the five
  exercises yourself. Each starts from its own script, so anyone who falls behind can move on.

slides:
  - title: Get set up
    takes: 5m
    markdown: |
      You need the `loopsim` program, an editor and an empty folder. You do not need a cluster.

      The controllers are written in Starlark, which looks like Python.
    commands: [loopsim version, loopsim list --track workshop, loopsim explain ctx]
    notes: Have everyone leave the output of the last command open. It lists all that a script can call.

  - lesson: open-loop
    takes: 5m
    question: true
    figures:
      - {kind: loop, lanes: level, title: An operator is a closed loop}
      - {kind: cluster, lanes: [open-loop, level]}
    fix: Measure, compare, and act on the difference. A closed loop does not need to know what went wrong.
    commands: loopsim run open-loop
    notes: "Read the command's output aloud once, from the top: the timeline, a chart for each lane, the metrics, and the verdicts."

  - exercise: close-the-loop
    takes: 12m
    notes: |
      Run the first two commands together. The check fails, and says why. From then on they edit `close-the-loop.star`, and check again.

      The starter has only an event handler. Write `def reconcile(ctx, key):` on the board, because that replaces it. Watch for
      scripts that count terminating Pods. `loopsim step close-the-loop.failed.yaml` shows a failure event by event.

  - lesson: missed-event
    takes: 6m
    question: true
    figures:
      - {kind: cluster, lanes: [edge, level]}
      - {kind: response, lanes: [edge, level-no-resync, level]}
    fix: Decide from the current state, and resync on a timer. Events reduce latency; the resync guarantees correctness.
    commands: ["loopsim run missed-event --only edge,level-no-resync,level", loopsim why missed-event --only edge]
    notes: Ask which lanes recover before you show it. Deciding from the state is not enough, because something must start a reconcile.

  - exercise: lost-event
    takes: 10m
    notes: The fix needs a timer, and the question is its period. A long one misses the deadline, and a short one makes too many calls.

  - lesson: controller-crash
    takes: 5m
    question: true
    fix: Keep nothing in memory that you cannot read again. Then a restart is only one more reconcile.
    commands: loopsim run controller-crash
    notes: A restart replays no events; it gives a list. Have the room vote on whether to act on that list or to ignore it. Both fail.

  - exercise: crash
    takes: 10m
    notes: Expect attempts to rebuild `ctx.memory` at the start. Ask what it holds that the API server does not.

  - title: Break
    takes: 10m
    markdown: So far, every read has been up to date. After the break, reads come from a cache.
    notes: Help anyone who is stuck, or show them `loopsim exercise solution NAME`.

  - lesson: double-create
    takes: 8m
    question: true
    figures:
      - {kind: cluster, lanes: [cached, names]}
      - {kind: response, lanes: [cached, level, names]}
    fix: A cache shows the past, without your own writes. Make each write one that the API server can refuse.
    commands: ["loopsim run double-create --only cached,level,names", loopsim step double-create]
    notes: |
      Take guesses at the peak, which is 8. Then have everyone open the stepper: `v` goes to the violation, `w` asks why, Left and
      Right step, and `q` quits.

  - exercise: double-create
    takes: 15m
    notes: |
      This is the hardest. Many will remember their creates in `ctx.memory`, and a crash or a lost reply defeats that. Let it happen,
      and put one such failure on the screen.

      After ten minutes, give the second hint: `loopsim exercise hint double-create 2`. Those who then use fixed names meet one more
      problem: a surplus Pod must be deleted before a missing one is created.

  - lesson: finalizer
    takes: 5m
    question: true
    figures: [{lanes: [on-event, finalizer]}]
    fix: A deletion event can be missed. A finalizer keeps the object until the cleanup is done, even across a restart.
    commands: "loopsim run finalizer --only on-event,finalizer"
    notes: |
      The cloud has no garbage collector, and a deleted object is in no list. Run it again without the crash, to show how such a
      controller passes its tests: `loopsim run finalizer --only on-event,finalizer --set timeline.crash.skip=true`

  - exercise: finalizer
    takes: 14m
    notes: The order matters. The finalizer is added before the load balancer is created, and removed after it is deleted.

  - lesson: split-brain
    takes: 5m
    question: true
    figures:
      - {kind: cluster, lanes: [unfenced, fenced-sync], at: 1m}
      - response
    fix: A primary that does not answer may still be running. Fence it before you promote another, and know what that costs.
    commands: loopsim run split-brain
    notes: There is no exercise here. It shows what the same habits are worth when there is data, and that safety costs availability.

  - title: Break your own controller
    takes: 10m
    markdown: |
      Your first script passed under the faults of its exercise. Now try it under all of them.

      There are five more exercises, and `simtest` does this to a real reconciler.
    commands: [loopsim explore close-the-loop.yaml --out found.yaml, loopsim step found.yaml, loopsim exercise list]
    notes: |
      A script with no timer fails on a lost event. Put one on the screen. A script with a timer and live reads should survive.
      Then no file is written, and the report says that finding nothing is not a proof.
