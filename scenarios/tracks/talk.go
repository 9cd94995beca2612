package tracks

import "time"

// The talk and the workshop share these stops. Each track gives them its own durations.
var (
	openLoop = Stop{
		StopKind: Lesson, Name: "open-loop", Figures: []string{"loop"},
		Point: "Measure, compare, act. A closed loop need not know what went wrong.",
	}
	missedEvent = Stop{
		StopKind: Lesson, Name: "missed-event", Only: []string{"edge", "level-no-resync", "level"},
		Point:    "Decide from the state, and keep a timer. Events only make you quick.",
		Commands: []string{"loopsim why missed-event --only edge"},
	}
	doubleCreate = Stop{
		StopKind: Lesson, Name: "double-create", Only: []string{"cached", "level", "names"}, Figures: []string{"sequence"},
		Point:    "A cache shows the past, without your own writes. Make each write one that the server can refuse.",
		Commands: []string{"loopsim step double-create"},
	}
	splitBrain = Stop{
		StopKind: Lesson, Name: "split-brain",
		Point: "Silent is not dead. Fence before you promote, and know what the fence costs.",
	}
)

func (s Stop) lasting(minutes time.Duration) Stop {
	s.Takes = minutes * time.Minute
	return s
}

func talk() *Track {
	return &Track{
		Name: Talk, Title: "Your operator is a feedback loop", About: "Six timing bugs, made to happen on demand",
		Stops: []Stop{
			Stop{
				Title: "A thermostat, with worse wiring",
				Text: "The spec is a **setpoint**. The cluster is the **plant**. The informer's cache is a **sensor**, and it is late.\n\n" +
					"So an operator fails as any loop does: it misses what happened, or acts twice on old news.",
			}.lasting(2),
			openLoop.lasting(3),
			missedEvent.lasting(4),
			doubleCreate.lasting(6),
			Stop{
				StopKind: Lesson, Name: "hpa-delay", Only: []string{"fresh", "10m-average"},
				Point: "A loop can be no faster than its news. Do not correct the same error twice.",
			}.lasting(4),
			splitBrain.lasting(4),
			Stop{
				StopKind: Lesson, Name: "fleet", Only: []string{"poll", "storm", "cached"},
				Point: "Live reads and polling are free for three clusters. At scale you need the cache, so learn to live with it.",
			}.lasting(3),
			Stop{
				Title:    "Find the timing that breaks yours",
				Text:     "Give `explore` a controller that passes its tests. It searches for faults, and keeps only those that matter.\n\nFor a real reconciler, `simtest` does the same from `go test`.",
				Commands: []string{"loopsim new mine.yaml", "loopsim explore mine.yaml --only cached --out found.yaml"},
			}.lasting(4),
		},
	}
}
