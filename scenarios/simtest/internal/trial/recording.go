package trial

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// laneType is the type of a lane whose controller is a user's own Go code.
	laneType = "controller-runtime"
	// stepAction is the action name of a timeline entry that stands for a test's step, as opposed to a fault.
	stepAction = "step"
)

// Recording returns that of a trial which has a Source, and was not abandoned. Call it once for a verdict.
func (t *Trial) Recording(v *Verdict) *record.Recording {
	v.Server.Recorder.Close()
	source, _ := json.Marshal(t.Source) // a string always encodes
	r := &record.Recording{
		Name: t.Name, Title: t.Title, Seed: t.Seed, Duration: max(v.End, 1), Scenario: record.JSON{Source: json.RawMessage(source)},
		Metrics: []record.Metric{{Name: "reconciles", Reconciles: true, Doc: "The reconciles that started."}}, Lanes: []record.Lane{v.Lane},
		Trial: &record.Trial{Full: v.AbridgedFrom > 0},
	}
	for i := range t.Timeline {
		r.Timeline = append(r.Timeline, lab.DescribeEntry(&t.Timeline[i], record.Clock{}, false))
	}
	for _, step := range t.Steps {
		r.Timeline = append(r.Timeline, record.Entry{Action: stepAction, What: step.Name, Part: record.AtSetpoint})
	}
	if len(v.Stacks) > 0 {
		r.Trial.Stack = frames(v.Stacks[0])
	}
	l := &r.Lanes[0]
	l.Name, l.Type, l.Values, l.Loop = t.Deployments[0].Name, laneType, []record.Value{record.Value(v.Reconciles)}, record.Loop{Cached: true, Foreign: true}
	l.Loop.Copies, l.Loop.Elects = t.ProcessNames()[1:], t.Deployments[0].Options.LeaderElection
	for _, kind := range v.Watched {
		l.Loop.Watches = append(l.Loop.Watches, kind.Name)
	}
	r.Trial.Horizon = lastActivity(l)
	kind := t.blame(l, v)
	v.signals.describe(r, kind)
	maskRecording(r, v.Server)
	l.AddProcesses()
	if t.Database == nil { // which has its own entities, for the nodes, the instances and the clients
		l.AddObjects()
	}
	l.AddViolations(r.Clock)
	l.DefaultOutcome = "broke no invariant"
	l.Summary = diagnosis.Of(r, l).Summarize()
	return r
}

func frames(g gate.Goroutine) (stack []record.Frame) {
	for _, f := range g.UserFrames() {
		frame := record.Frame{Function: f.Function, File: f.Place}
		if colon := strings.LastIndexByte(f.Place, ':'); colon >= 0 {
			frame.File = f.Place[:colon]
			frame.Line, _ = strconv.Atoi(f.Place[colon+1:]) // the runtime wrote it
		}
		stack = append(stack, frame)
	}
	return stack
}

// lastActivity returns a time a little after the last significant event. A trial waits a long time for recovery,
// and on a chart of all that time the failure would be one column wide.
func lastActivity(l *record.Lane) record.Time {
	if l.AbridgedFrom > 0 {
		return l.AbridgedFrom
	}
	for i := len(l.Events) - 1; i >= 0; i-- {
		e := &l.Events[i]
		switch e.Type {
		case record.Change, record.Action, record.Cache, record.Start, record.Resume, record.WatchOn:
		case record.Breach:
			if cause := l.Event(e.Cause); cause == nil || cause.At < e.At {
				continue
			}
		default:
			if e.Fault == 0 && (e.Type != record.Done || e.Error == "") {
				continue
			}
		}
		return max(min(e.At+e.At/5, l.End), 1)
	}
	return max(l.End, 1)
}
