package lessontest

import "github.com/loopsim/loopsim/scenarios"

// Names returns the lessons to test with.
func Names() []string {
	if Thorough {
		return scenarios.Names()
	}
	return []string{"missed-event", "double-create", "split-brain", "dead-time", "hpa-flapping", "paused-leader", "finalizer", "rolling-update", "workers"}
}
