package informer

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Delay explains why changes have not yet reached the cache, if wanted accepts one
// of the first few changes in flight. The text starts with whose, the possessive
// form of the informer's owner, such as "its" or "hpa's".
func (inf *Informer) Delay(whose string, wanted func(*kube.Object) bool) record.Hold {
	const most = 64
	w, kind := &inf.watch, inf.Kind.Name
	hold := func(code, how string) record.Hold {
		return record.Hold{Code: code, Holder: kind + " watch", Trouble: true, Cause: w.stopped, Text: whose + " " + kind + " watch " + how}
	}
	if w.lostSince != sim.Never {
		return hold("watch-broken", "was broken, and had not listed again yet")
	}
	for _, f := range w.inFlight.All()[:min(w.inFlight.Len(), most)] {
		switch latency := f.due - f.At; {
		case !wanted(f.Object):
		case w.offline:
			return hold("watch-offline", "had not reconnected yet")
		case w.stalledUntil > max(f.due, inf.kernel.Now()):
			return hold("watch-stalled", "was stalled")
		default:
			return inFlight(whose, kind, latency)
		}
	}
	return record.Hold{}
}

func inFlight(whose, kind string, latency time.Duration) record.Hold {
	h := record.Hold{Code: "watch-delay", Holder: kind + " watch", Routine: record.Time(latency) < record.Late}
	if h.Routine {
		h.Text, h.Obvious = "the event had not arrived yet", true
		return h
	}
	h.Option = record.NoWatchDelay(kind)
	h.Words = func(record.Clock) string {
		return fmt.Sprintf("%s %s events took %s to arrive", whose, kind, record.Time(latency))
	}
	return h
}
