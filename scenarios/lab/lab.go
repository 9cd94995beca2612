package lab

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/why"
)

// helpAfter is how long a run must have taken before other cores join in.
// Waking them costs more than most lessons do.
const helpAfter = 2 * time.Millisecond

// Run runs every lane of a scenario, keeping as much as detail says.
func Run(s *spec.Scenario, detail record.Detail) *record.Recording {
	return RunWatched(s, detail, Watch{})
}

// RunWatched is Run, for a caller who looks on.
func RunWatched(s *spec.Scenario, detail record.Detail, watch Watch) *record.Recording {
	r := describe(s)
	if watch.Export {
		r.ScrapeInterval = record.Time(s.ScrapeInterval)
	}
	var taken atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(len(s.Lanes))
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(s.Lanes)); i = taken.Add(1) - 1 {
			newWatchedWorld(s, &s.Lanes[i], &r.Lanes[i], detail, watch).run()
			if detail >= record.Brief {
				r.Lanes[i].Summary = why.Summarize(r, &r.Lanes[i])
			}
			unfinished.Done()
		}
	}
	help := time.AfterFunc(helpAfter, func() {
		for range min(runtime.GOMAXPROCS(0), len(s.Lanes)) - 1 {
			go work()
		}
	})
	work()
	help.Stop()
	unfinished.Wait()
	return r
}

// Unfired warns of the timeline entries that had no effect in any lane. It
// says nothing if lanes were left out or stopped, since they might have had.
func Unfired(s *spec.Scenario, r *record.Recording) spec.Problems {
	if s.Partial || slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Stopped != "" }) {
		return nil
	}
	warnings := blindAlerts(s, r)
	for i := range s.Timeline {
		e := &s.Timeline[i]
		var total record.Firing
		for j := range r.Lanes {
			total.Count += r.Lanes[j].Firings[i].Count
			total.Hits += r.Lanes[j].Firings[i].Hits
		}
		idler, mayIdle := e.Action.(catalog.Idler)
		switch {
		case e.When != nil && total.Count == 0:
			warnings = append(warnings, e.Warning("this entry never fired: no controller made that call", "check its verb, kind and nth against `loopsim run --trace`"))
		case e.Action != nil && total.Count > 0 && total.Hits == 0 && e.ActionName == "set":
			warnings = append(warnings, e.Warning("this edit never landed: the API server was down until the end, or there was no cluster", "shorten the outage, or lengthen duration"))
		case e.Action != nil && total.Count > 0 && total.Hits == 0 && (!mayIdle || !idler.Idle()):
			warnings = append(warnings, e.Warning(e.ActionName+" never fired: there was nothing for it to hit in any lane",
				"check its kind or target, and that it comes before what it is meant to hit"))
		}
	}
	return warnings
}
