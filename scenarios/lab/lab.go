package lab

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// parallelAfter is how long a run must have taken before other cores are used. Waking them costs more than running
// most lessons.
const parallelAfter = 2 * time.Millisecond

// Run runs every lane of a scenario, keeping as much as detail says.
func Run(s *spec.Scenario, detail record.Detail) *record.Recording {
	return RunWatched(s, detail, Watch{})
}

// RunWatched is like Run, with the progress reporting, interruption and export that watch asks for.
func RunWatched(s *spec.Scenario, detail record.Detail, watch Watch) *record.Recording {
	r := Describe(s)
	if watch.Export {
		r.ScrapeInterval = record.Time(s.ScrapeInterval)
	}
	var taken atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(len(s.Lanes))
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(s.Lanes)); i = taken.Add(1) - 1 {
			newWatchedWorld(s, &s.Lanes[i], &r.Lanes[i], detail, watch).run()
			if r.Lanes[i].Stopped != sim.ErrInterrupted.Error() {
				r.Lanes[i].Summary = diagnosis.Of(r, &r.Lanes[i]).Summarize()
			}
			unfinished.Done()
		}
	}
	help := time.AfterFunc(parallelAfter, func() {
		for range min(runtime.GOMAXPROCS(0), len(s.Lanes)) - 1 {
			go work()
		}
	})
	work()
	help.Stop()
	unfinished.Wait()
	return r
}
