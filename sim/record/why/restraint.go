package why

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

const alreadyExists = "AlreadyExists"

// restraint says what kept a controller from doing its work twice, or "".
func (s *story) restraint(events []record.Event) string {
	if n := count(events, func(e *record.Event) bool { return s.own(record.Reply)(e) && e.Error == alreadyExists }); n > 0 {
		return fmt.Sprintf("the API server refused %s as AlreadyExists", record.Plural(n, "repeated create"))
	}
	if read := first(events, func(e *record.Event) bool { return s.own(record.Read)(e) && e.Wait >= record.Late }); read != nil {
		return fmt.Sprintf("its next pass waited %s for the cache to catch up", read.Wait)
	}
	if n := s.idleOnStale(events, s.Name); n > 0 {
		return fmt.Sprintf("its cache showed a false gap %s, and it held back", times(n))
	}
	if repeat := first(s.Events, func(e *record.Event) bool { return s.own(record.Deliver)(e) && e.Reason == record.Repeated }); repeat != nil {
		if change := s.Ancestor(repeat, record.Change); change != nil {
			return s.noun(change) + " arrived twice, which changed nothing"
		}
	}
	return ""
}

// idleOnStale counts a controller's passes that knew the setpoint, saw a false
// gap to it in a cache, and made no call that could close it.
func (s *story) idleOnStale(events []record.Event, actor string) int {
	return count(events, func(e *record.Event) bool {
		if !replay.IsCount(e) || e.Actor != actor || e.Reason != record.FromCache || e.Pass == 0 ||
			e.Read.Value == e.Read.Truth || e.Read.Value == s.setpoint.At(e.At) {
			return false
		}
		return first(s.steps(s.Event(e.Pass)), func(step *record.Event) bool {
			staleSpec := step.Type == record.Read && step.Kind == record.SpecKind && step.Read.Stale
			return step.Pass == e.Pass && (staleSpec || step.IsWrite() && step.Kind == e.Kind)
		}) == nil
	})
}
