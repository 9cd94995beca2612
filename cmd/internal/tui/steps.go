package tui

import (
	"maps"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// findSteps marks the instants that are worth stopping at.
func (k *track) findSteps(r *record.Recording) {
	switch {
	case r.Trial != nil:
		k.stepOnTrial()
	case r.IsFleet():
		k.steps = r.FleetSteps(k.Lane)
	case k.Database == nil:
		k.stepOnSignals(r, r.Setpoint(k.counted), k.counted, "replicas", "ready", "serving", "seen")
	default:
		k.stepOnSignals(r, "desired", "healthy", "drifted", "reportedReady")
		k.stepOnDatabase()
	}
	moves := r.Moves(k.Lane, r.Setpoint(k.counted))
	maps.Copy(moves, r.Moves(k.Lane, "replicas"))
	var misread record.Reading // the last false one, which is not news a second time
	heard := repeats{}
	for i := range k.Events {
		e := &k.Events[i]
		news := e.Amiss()
		switch e.Type {
		case record.Action, record.Note:
			news, k.disturbances = true, append(k.disturbances, e.At)
		case record.Breach:
			news, k.violations = true, append(k.violations, e.At)
		case record.Read:
			if news {
				news, misread = e.Read.Value != misread.Value || e.Read.Truth != misread.Truth, *e.Read
			}
		case record.Elect, record.Resume, record.Alerted:
			news = true
		case record.Start, record.WatchOn, record.Plant:
			news = e.At > 0
			heard.forgetOrders(e.Name)
		case record.Cache:
			news = k.Database == nil && moves[e.Version] != nil && (e.Wait >= record.Late || moves[e.Version].Actor != e.Actor)
		default:
		}
		if k.Database != nil && (e.Type == record.Reply || e.Type == record.Done || replay.IsAnswer(e)) {
			news = heard.isNews(e)
		}
		if news {
			k.steps = append(k.steps, e.At)
		}
	}
	k.steps = append(k.steps, r.Duration)
	k.tidy()
}

func (k *track) stepOnSignals(r *record.Recording, signals ...string) {
	for _, signal := range signals {
		for _, p := range r.Series(k.Lane, signal) {
			if p.Cause != 0 {
				k.steps = append(k.steps, p.At)
			}
		}
	}
}

// stepOnDatabase marks the changes in what the rows say in words. A disk or a
// lag that only changes pace is for the chart to show.
func (k *track) stepOnDatabase() {
	mark := func(times ...record.Time) {
		for _, t := range times {
			if t > 0 && t <= k.End {
				k.steps = append(k.steps, t)
			}
		}
	}
	latest := map[string]*record.Instance{}
	for j := range k.Database.Instances {
		i := &k.Database.Instances[j]
		if was := latest[i.Name]; was == nil || was.Role != i.Role || was.State != i.State || was.Routed != i.Routed || was.Size != i.Size {
			mark(i.At)
		}
		latest[i.Name] = i
	}
	for _, o := range k.Database.Outages {
		mark(o.From, o.Detected, o.To)
	}
	for _, p := range k.Partitions {
		mark(p.From, p.To)
	}
}

// repeats holds how each sort of call last ended. A controller that fails in the
// same way at every pass for an hour has failed once, and one that gives the same
// order at every pass, with nothing happening in between, has given it once.
type repeats map[call]outcome

type call struct{ actor, verb, kind, name string }

type outcome struct {
	err     string
	version int64
}

// isNews reports whether a call's outcome is a new deed, or a change of fortune.
func (r repeats) isNews(e *record.Event) bool {
	if e.Type == record.Done { // whatever failed the pass has been a step already
		return false
	}
	c, now := call{e.Actor, e.Verb, e.Kind, e.Name}, outcome{e.Error, e.Version}
	before, known := r[c]
	r[c] = now
	return now != before || !known && e.IsWrite()
}

// forgetOrders makes the next command to an instance news again.
func (r repeats) forgetOrders(instance string) {
	maps.DeleteFunc(r, func(c call, o outcome) bool { return c.kind == record.Postgres && c.name == instance && o.err == "" })
}
