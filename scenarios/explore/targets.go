package explore

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// targets is a subject, with the calls, watches and times that its calm run showed are worth a fault.
type targets struct {
	*Subject
	// classes are those that were asked for, and have something to hit.
	classes Classes
	// calm has the calm run's writes, and writes those of them at which faults are tried.
	calm, writes []lab.Write
	// aims has the results of [Subject.Aims].
	aims    map[Class][]*plant.FaultTarget
	watched []*kube.Kind
	// moments are those of the workload and of the writes.
	moments []sim.Time
	// calls are the sorts of call that it makes or, once faults come, is likely to, and
	// writing those of them that write.
	calls, writing []spec.Trigger
}

func findTargets(s *Subject, asked Classes, calm *Outcome) *targets {
	t := &targets{Subject: s, classes: asked & s.Classes, calm: calm.Writes, writes: sentBy(calm.Writes, s.Duration), watched: calm.Watched}
	t.writes = t.writes[:min(len(t.writes), maxWrites)]
	if len(t.watched) == 0 {
		t.classes &^= Of(Drop, Duplicate, Reorder, Stall, Break, Stale)
	}
	if s.Aims != nil {
		t.findAims()
	} else {
		t.classes &^= t.classes.repeated()
	}
	t.moments = append([]sim.Time{0}, s.Moments...)
	for _, w := range t.writes {
		t.moments = append(t.moments, w.Sent.Truncate(timeResolution))
	}
	slices.Sort(t.moments)
	t.moments = slices.Compact(t.moments)

	t.addCalls(spec.Trigger{Verbs: kube.AnyVerbs}, spec.Trigger{Verbs: kube.Writes})
	var calls []client.Call
	for _, w := range calm.Writes {
		calls = append(calls, w.Call)
	}
	for _, call := range append(calls, calm.Others...) {
		t.addCalls(spec.Trigger{Verbs: call.Verb, Kind: call.Kind})
		if call.Kind.Outside {
			t.addCalls(spec.Trigger{Verbs: kube.Writes, Kind: call.Kind})
		}
	}
	for i := 0; s.Shape != nil && i < len(s.Shape.Parts); i++ {
		if p := s.Shape.Parts[i]; p.Commanded {
			t.addCalls(spec.Trigger{Verbs: kube.VerbExec, Kind: p.Calls})
		}
	}
	return t
}

// findAims asks the subject for the targets of each class of the plant, and leaves out the classes that have none.
func (t *targets) findAims() {
	t.aims = map[Class][]*plant.FaultTarget{}
	for c := range (t.classes &^ OfController).Each() {
		t.aims[c] = t.Aims(c)
		if len(t.aims[c]) == 0 {
			t.classes &^= Of(c)
		}
	}
}

// sender returns the process that sent a call, or zero if there is only one.
func (t *targets) sender(call client.Call) Process {
	if t.Processes == nil {
		return Process{}
	}
	return t.Processes[call.Process]
}

func (t *targets) addCalls(sorts ...spec.Trigger) {
	for _, sort := range sorts {
		if slices.Contains(t.calls, sort) {
			continue
		}
		t.calls = append(t.calls, sort)
		if sort.Verbs&kube.Reads == 0 && (sort.Kind == nil || !sort.Kind.Housekeeping) {
			t.writing = append(t.writing, sort)
		}
	}
}
