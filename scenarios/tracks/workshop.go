package tracks

func workshop() *Track {
	return &Track{
		Name: Workshop, Title: "Write a controller that survives", About: "Watch each bug happen, and then mend it yourself",
		Stops: []Stop{
			Stop{
				Title:    "Get set up",
				Text:     "You need the `loopsim` binary, an editor and an empty folder. There is no cluster.\n\nThe controllers are in Starlark, which reads as Python does.",
				Commands: []string{"loopsim version", "loopsim list --track workshop", "loopsim explain ctx"},
			}.lasting(5),
			openLoop.lasting(5),
			Stop{StopKind: Exercise, Name: "close-the-loop"}.lasting(12),
			missedEvent.lasting(6),
			Stop{StopKind: Exercise, Name: "lost-event"}.lasting(10),
			Stop{
				StopKind: Lesson, Name: "controller-crash",
				Point: "Keep nothing in memory that you cannot read again. Then starting is only one more pass.",
			}.lasting(5),
			Stop{StopKind: Exercise, Name: "crash"}.lasting(10),
			Stop{Title: "Break", Text: "So far every read has been true. After the break it will not be."}.lasting(10),
			doubleCreate.lasting(8),
			Stop{StopKind: Exercise, Name: "double-create"}.lasting(15),
			Stop{
				StopKind: Lesson, Name: "finalizer", Only: []string{"on-event", "finalizer"},
				Point: "A deletion is an edge. A finalizer turns it into a level, which is still there when you come back.",
			}.lasting(5),
			Stop{StopKind: Exercise, Name: "finalizer"}.lasting(14),
			splitBrain.lasting(5),
			Stop{
				Title:    "Break your own",
				Text:     "Your first script passed under the faults of its exercise. Now try it under all of them.\n\nFive more exercises wait, and `simtest` does this to a real reconciler.",
				Commands: []string{"loopsim explore close-the-loop.yaml --out found.yaml", "loopsim step found.yaml", "loopsim exercise list"},
			}.lasting(10),
		},
	}
}
