package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// isAboutCloud reports whether the cloud is what matters most in the lane: all that
// broke is the cloud's and, if nothing did, the controller under test acts on it.
func (s *story) isAboutCloud() bool {
	broken := slices.DeleteFunc(s.Broken(), func(name string) bool { return name == record.GoesQuiet })
	if len(broken) == 0 {
		return s.Loop.Actuator == record.CloudActuator
	}
	return s.isCloudBreach(broken[0])
}

func (s *story) isCloudBreach(invariant string) bool {
	return invariant == record.NoLeaks || invariant == record.NoDuplicates || invariant == record.Converges && s.isOutOfSync()
}

func (s *story) syncSeries() record.Series {
	if s.run.SignalIndex(record.OutOfSync) < 0 {
		return nil
	}
	return s.run.Series(s.Lane, record.OutOfSync)
}

func (s *story) isOutOfSync() bool {
	series := s.syncSeries()
	return len(series) > 0 && series[len(series)-1].Value > 0
}

// drift is a stretch in which some cluster was out of sync with the cloud.
type drift struct {
	gap
	// opener and closer are the events at its ends. Either may be nil.
	opener, closer *record.Event
	// clusters is the most that were so at once.
	clusters int
}

func (s *story) drifts() (drifts []drift) {
	for _, p := range s.syncSeries() {
		if n := len(drifts); p.Value > 0 && (n == 0 || !drifts[n-1].open) {
			drifts = append(drifts, drift{gap: gap{from: p.At, to: s.End, open: true}, opener: s.Event(p.Cause)})
		}
		if n := len(drifts); n > 0 && drifts[n-1].open {
			d := &drifts[n-1]
			if d.clusters = max(d.clusters, int(p.Value)); p.Value == 0 {
				d.to, d.open, d.closer = p.At, false, s.Event(p.Cause)
			}
		}
	}
	return drifts
}

// worstDrift returns the one that is open, or else the longest.
func (s *story) worstDrift() (worst drift, ok bool) {
	for _, d := range s.drifts() {
		if !ok || d.open || d.to-d.from > worst.to-worst.from {
			worst, ok = d, true
		}
	}
	return worst, ok
}

func (s *story) summarizeCloud() record.Summary {
	summary := record.Summary{Failed: len(s.Violations) > 0}
	d, drifted := s.worstDrift()
	leak, twice := s.violation(record.NoLeaks), s.violation(record.NoDuplicates)
	crash, replay := s.replayAfter(d)
	switch turn := s.turnIn(d); {
	case leak != nil:
		summary.Outcome, summary.Cause = "leaked "+record.Plural(int(s.metric("leaks")), "resource"), s.whyUnaccounted(s.origin(leak))
		if twice == nil && d.open {
			summary.Outcome += ", and " + s.unmetInCloud()
		}
	case twice != nil:
		summary.Outcome, summary.Cause = twice.Detail, s.whyUnaccounted(s.origin(twice))
	case d.open:
		summary.Outcome, summary.Cause = s.unmetInCloud(), s.whyAdrift(d)
	case !drifted:
		summary.Outcome = "in sync with the cloud throughout"
	case turn != nil:
		undone := count(s.during(gap{from: turn.At, to: d.to}), inCloud(record.Deleted))
		summary.Outcome, summary.Cause = "rolled back, deleting "+record.Plural(undone, "resource"), strings.TrimPrefix(turn.Text, "turns back, as ")
	case replay != nil && d.clusters == 1 && failures(s.during(d.gap)) == "":
		summary.Outcome = s.inSyncAgain(d)
		summary.Cause = fmt.Sprintf("it then crashed, at %s, and its repeated call was answered with %s", s.run.When(crash.At), replay.Name)
	default:
		summary.Outcome, summary.Cause = s.inSyncAgain(d), s.whatTookTime(d)
	}
	if s.isAbridged() {
		summary.Cause = s.whatTheFleetWaitedFor(d)
	}
	if slices.Contains(s.Broken(), record.GoesQuiet) && !d.open {
		summary.Outcome += ", and was still busy at the end"
	}
	return summary
}

// turnIn returns a saga's decision to turn back in a drift, or nil.
func (s *story) turnIn(d drift) *record.Event {
	return last(s.during(d.gap), turned(record.Compensated))
}

func (s *story) unmetInCloud() string {
	if s.IsFleet() {
		return fmt.Sprintf("%s of %d clusters are out of sync with the cloud", record.Number(s.final(record.OutOfSync)), s.Fleet.Clusters)
	}
	if v := s.violation(record.Converges); v != nil {
		detail, _, _ := strings.Cut(v.Detail, ", and waits for ")
		return detail
	}
	return "out of sync with the cloud"
}

func (s *story) inSyncAgain(d drift) string {
	switch took := d.to - d.from; {
	case d.clusters > 1:
		return fmt.Sprintf("%d clusters in sync with the cloud after %s, half of them within %s", d.clusters, took, record.FromSeconds(s.metric("convergeTime.p50")))
	case d.closer != nil && d.closer.Type == record.Change && s.Version(d.closer.Version) != nil && s.Version(d.closer.Version).Terminating:
		return "the cluster went after " + took.String()
	default:
		return "in sync with the cloud after " + took.String()
	}
}

// origin returns the event that a violation is blamed on, or nil.
func (s *story) origin(v *record.Violation) *record.Event {
	if breach := s.Event(v.Event); breach != nil {
		return s.Event(breach.Cause)
	}
	return nil
}

func inCloud(verb string) func(*record.Event) bool {
	return func(e *record.Event) bool { return e.Type == record.Plant && e.Kind == record.Cloud && e.Verb == verb }
}

func turned(turn record.Reason) func(*record.Event) bool {
	return func(e *record.Event) bool { return e.Type == record.Remark && e.Reason == turn }
}

func isCloudCall(e *record.Event) bool { return e.Type == record.Call && e.Kind == record.Cloud }

func isCloudFailure(e *record.Event) bool {
	return e.Type == record.Reply && e.Kind == record.Cloud && e.Error != "" && (e.Verb != "delete" || e.Error != "NotFound")
}

// cloudStory explains the lane's first violation, or else its longest drift.
func (s *story) cloudStory() []Explanation {
	if s.isAbridged() {
		return s.fleetInCloud()
	}
	for _, invariant := range []string{record.NoLeaks, record.NoDuplicates} {
		if v := s.violation(invariant); v != nil && s.Event(v.Event) != nil {
			return s.explainCloudBreach(s.Event(v.Event))
		}
	}
	d, ok := s.worstDrift()
	switch {
	case !ok:
		return nil
	case d.open:
		return s.outOfSync()
	}
	summary := s.summarizeCloud()
	question := fmt.Sprintf("Why did it take from %s to %s to get in sync with the cloud?", s.run.Stamp(d.from), s.run.Stamp(d.to))
	to := d.to
	if turn := s.turnIn(d); turn != nil {
		question = fmt.Sprintf("Why did it turn back at %s?", s.run.Stamp(turn.At))
	} else if crash, replay := s.replayAfter(d); replay != nil {
		question, to = fmt.Sprintf("Why did the crash at %s not have it done twice?", s.run.Stamp(crash.At)), replay.At
	}
	return []Explanation{{question, inShort(s.cloudCourse(d.from, to, s.clusterOf(d.closer)), to, summary.Cause)}}
}

func (s *story) explainCloudBreach(breach *record.Event) []Explanation {
	if s.isAbridged() {
		return s.fleetInCloud()
	}
	if breach.Name == record.Converges {
		return s.outOfSync()
	}
	origin, from := s.Event(breach.Cause), record.Time(0)
	for _, d := range s.drifts() {
		if origin != nil && d.from <= origin.At {
			if from = origin.At; d.to >= origin.At {
				from = d.from
			}
		}
	}
	if origin != nil && from == 0 && origin.Type == record.Change && len(s.drifts()) == 0 {
		from = origin.At
	}
	links := append(s.cloudCourse(from, breach.At, s.clusterOf(origin)), s.link(breach, s.tell(breach, true)))
	return []Explanation{{s.question(breach), inShort(links, breach.At, s.whyUnaccounted(origin))}}
}

func (s *story) outOfSync() []Explanation {
	if s.isAbridged() {
		return s.fleetInCloud()
	}
	d, _ := s.worstDrift()
	question := fmt.Sprintf("Why is it out of sync with the cloud at %s?", s.run.Stamp(s.End))
	return []Explanation{{question, inShort(s.cloudCourse(d.from, s.End, s.clusterOf(d.opener)), s.End, s.whyAdrift(d))}}
}
