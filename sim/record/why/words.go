package why

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// noun names a change: "the update at 10s", "the deletion of db-1 at 10s".
func (s *story) noun(change *record.Event) string {
	return s.thing(change) + " at " + s.run.When(change.At)
}

// precise is like noun, with the time to the millisecond, as in a chain's margin.
func (s *story) precise(change *record.Event) string {
	return s.thing(change) + " at " + s.run.Stamp(change.At)
}

// thing names a change without its time.
func (s *story) thing(change *record.Event) string {
	v, moved := s.Version(change.Version), s.moves[change.Version] != nil
	switch {
	case s.edits[change.Version] != nil:
		return "the update"
	case change.Verb == record.Added:
		return "the creation of " + change.Name
	case moved && change.Actor == record.NodeController:
		return "the eviction of " + change.Name
	case moved:
		return "the deletion of " + change.Name
	case v != nil && (v.Gone || v.Terminating && change.Actor == record.Kubelet):
		return "the removal of " + change.Name
	default:
		return "a change to " + change.Name
	}
}

// summed words a time to which each cluster of a fleet adds its own.
func (s *story) summed(seconds float64) string {
	if s.IsFleet() {
		return fmt.Sprintf("%s, summed over %d clusters", record.FromSeconds(seconds), s.Fleet.Clusters)
	}
	return record.FromSeconds(seconds).String()
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return fmt.Sprintf("%d times", n)
	}
}

func several(things []string, most int) string {
	if more := len(things) - most; more > 0 {
		things = append(things[:most:most], fmt.Sprintf("%d more", more))
	}
	return decl.And(things)
}

func (s *story) who(pass *record.Event) string {
	if pass.Actor == s.Name {
		return "it"
	}
	return pass.Actor
}

func passes(n int) string { return record.Count(n, "pass") }

func capitalized(text string) string {
	n := min(len(text), 1)
	return strings.ToUpper(text[:n]) + text[n:]
}

// askViolated words the question that a violation raises.
func askViolated(clock record.Clock, invariant string, at record.Time) string {
	return fmt.Sprintf("Why was %s violated at %s?", invariant, clock.Stamp(at))
}
