package plant

import (
	"errors"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Check is an invariant that a scenario states as a function of the stored objects.
type Check struct {
	Name string
	// AtEnd means that it is evaluated once, when the run ends, and not after each write.
	AtEnd bool
	// New returns the checker for one lane.
	New func(*kube.Server) Checker
}

// Checker evaluates a [Check] in one lane.
type Checker interface {
	// Evaluate describes how the invariant is broken, or returns "" if it holds. An error stops the lane.
	Evaluate() (violation string, err error)
	// DependsOn reports whether a write to a kind could change the result of the last evaluation.
	DependsOn(*kube.Kind) bool
}

type runningCheck struct {
	*Check
	Checker
}

// checks is the state of a lane's checks.
type checks struct {
	running []runningCheck
	// lastWrites has the latest write to each kind, oldest first.
	lastWrites []kube.Event
}

// StartChecks evaluates the checks on the objects of time 0, and then after each write.
func (l *LaneObserver) StartChecks(all []Check) {
	if len(all) == 0 {
		return
	}
	for i := range all {
		l.checks.running = append(l.checks.running, runningCheck{&all[i], all[i].New(l.Server)})
	}
	for _, c := range l.checks.running {
		if !c.AtEnd {
			l.evaluate(c, 0)
		}
	}
	l.Server.WatchAll(l.checkWrite)
}

func (l *LaneObserver) checkWrite(e kube.Event) {
	others := l.checks.lastWrites[:0]
	for _, write := range l.checks.lastWrites {
		if write.Object.Kind != e.Object.Kind {
			others = append(others, write)
		}
	}
	others = append(others, e)
	l.checks.lastWrites = others
	for _, c := range l.checks.running {
		if !c.AtEnd && c.DependsOn(e.Object.Kind) && !l.Violated(c.Name) {
			l.evaluate(c, e.Cause)
		}
	}
}

func (l *LaneObserver) evaluate(c runningCheck, cause sim.Cause) {
	violation, err := c.Evaluate()
	if err != nil {
		l.Kernel.Halt(err)
	} else if violation != "" {
		l.Violate(c.Name, violation, cause)
	}
}

// finishChecks evaluates the checks that wait for the end. It blames a violation on the last write
// that the check could see.
func (l *LaneObserver) finishChecks(lane *record.Lane) {
	for _, c := range l.checks.running {
		if !c.AtEnd || lane.Stopped != "" {
			continue
		}
		violation, err := c.Evaluate()
		if err != nil {
			lane.Stopped = err.Error()
			lane.ScriptFailure, _ = errors.AsType[*record.Failure](err)
		} else if violation != "" {
			var cause sim.Cause
			for _, write := range l.checks.lastWrites {
				if c.DependsOn(write.Object.Kind) {
					cause = write.Cause
				}
			}
			l.Violate(c.Name, violation, cause)
		}
	}
}
