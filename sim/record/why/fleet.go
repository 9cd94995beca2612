package why

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// isAboutFleet reports whether the lane is of many clusters, or of one that the others kept waiting.
func (s *story) isAboutFleet() bool {
	f := s.Fleet
	if s.IsFleet() {
		return s.fleetPattern() == nil
	}
	return f != nil && f.Focus != "" && f.Slowest != nil && s.fleetViolation() == nil && (s.Database == nil || s.metric("downtime") == 0) && s.whyLate(f.Slowest).crowded
}

// fleetPattern returns a story that holds for a fleet as for one cluster, or nil.
func (s *story) fleetPattern() *finding {
	return s.firstFinding(s.spinning, s.hotLoop, s.misreported)
}

// summarizeFleet tells of the slowest cluster, since a sum over thousands hides each.
func (s *story) summarizeFleet() record.Summary {
	f, left := s.Fleet, s.final("unconverged")
	summary := record.Summary{Failed: len(s.Violations) > 0 || left > 0}
	switch slowest := f.Slowest; {
	case slowest == nil:
		summary.Outcome = fmt.Sprintf("all %d clusters stayed on their spec", f.Clusters)
	case f.Focus != "" && slowest.To == record.Never:
		summary.Outcome = "still off its spec at the end"
	case f.Focus != "":
		summary.Outcome = fmt.Sprintf("back on its spec after %s", slowest.To-slowest.From)
	case slowest.To == record.Never:
		summary.Outcome = fmt.Sprintf("left %s of %d clusters off their spec", record.Number(left), f.Clusters)
	case f.Disturbed == 1:
		summary.Outcome = fmt.Sprintf("1 of %d clusters left its spec, and was back in %s", f.Clusters, slowest.To-slowest.From)
	default:
		summary.Outcome = fmt.Sprintf("%d of %d clusters left their spec, and the slowest was back in %s", f.Disturbed, f.Clusters, slowest.To-slowest.From)
	}
	if slices.Contains(s.Broken(), record.GoesQuiet) {
		summary.Outcome += ", and was still busy at the end"
	}
	if lost := s.metric("lostWrites"); lost > 0 {
		summary.Outcome += fmt.Sprintf(", with %s writes lost", record.Number(lost))
	}
	if v := s.fleetViolation(); v != nil {
		summary.Cause = v.Detail
	} else if f.Slowest != nil {
		summary.Cause = f.Slowest.Cluster + " " + s.whyLate(f.Slowest).text
	} else if len(s.Violations) > 0 {
		summary.Cause = s.Violations[0].Detail
	}
	return summary
}

// fleetViolation returns the first that the slowest cluster's story would not tell.
func (s *story) fleetViolation() *record.Violation {
	for i := range s.Violations {
		if v := &s.Violations[i]; v.Invariant != record.Converges && v.Invariant != record.GoesQuiet {
			return v
		}
	}
	return nil
}

// lateness is why a cluster waited, and the steps that led to that.
type lateness struct {
	text  string
	links []Link
	// crowded means that it waited for the other clusters.
	crowded bool
}

func (s *story) whyLate(c *record.Straggler) lateness {
	until := min(c.Answered, c.To, s.End)
	waited := "waited " + (until - c.From).String()
	crash, queued, keys := s.crashBetween(c.From, until), record.Time(0), 0.0
	if until > c.From {
		queued, keys = s.backlog(c.From, until)
	}
	switch passes := s.metric("reconciles") / float64(1+len(s.Loop.Copies)); {
	case c.Answered == record.Never && c.Unwatched:
		return lateness{text: unwatched}
	case c.Answered == record.Never && c.To != record.Never:
		return lateness{text: "came back with no controller's help"}
	case until-c.From < record.Late && c.Answered != record.Never: // no wait worth a reason
	case s.processWait(c.From, until) != "":
		return lateness{text: waited + ", as " + s.processWait(c.From, until)}
	case crash != nil:
		return lateness{text: waited + ", as the controller had crashed at " + s.run.When(crash.At), links: []Link{s.link(crash, crash.Actor+" crashed.")}}
	case s.isPoller(): // its last round was cut short by the end
		if round := record.FromSeconds(s.End.Seconds() / (passes - 0.5)); round > s.Loop.Period*11/10 {
			return lateness{crowded: true, text: fmt.Sprintf("%s for its turn: a round of %d clusters takes about %s, though one is due every %s%s",
				waited, s.Fleet.Clusters, record.FromSeconds(math.Round(round.Seconds())), s.Loop.Period, s.limited())}
		}
		if until-c.From <= s.Loop.Period*11/10 {
			return lateness{text: fmt.Sprintf("%s for the next round, which comes every %s", waited, s.Loop.Period)}
		}
	case keys > 1:
		source := s.filler(queued)
		return lateness{
			crowded: true,
			text:    fmt.Sprintf("%s in the queue, which %s had filled with %s keys%s", waited, source, record.Number(keys), s.limited()),
			links:   []Link{{At: queued, Text: fmt.Sprintf("The queue began to fill, from %s. It held %s keys at most, and was not empty again before %s had its turn.", source, record.Number(keys), c.Cluster)}},
		}
	}
	switch {
	case c.Answered == record.Never:
		return lateness{text: fmt.Sprintf("has been off it since %s, and no controller has written anything for it", s.run.When(c.From))}
	case c.To == record.Never:
		return lateness{text: fmt.Sprintf("was answered in %s, and that did not bring it back", until-c.From)}
	default:
		return lateness{text: fmt.Sprintf("was answered in %s, and took %s from there", until-c.From, c.To-until)}
	}
}

// processWait tells of a takeover or a pause that took most of a wait, or returns "".
func (s *story) processWait(from, to record.Time) string {
	for _, h := range s.processHoldups(gap{from: from, to: to}) {
		if 2*h.lasted > to-from {
			return h.words
		}
	}
	return ""
}

// isPoller reports whether each pass is a round of all the clusters.
func (s *story) isPoller() bool {
	return s.Loop.Period > 0 && !slices.Contains(s.Loop.Watches, record.SpecKind) && s.metric("reconciles") > 0
}

func (s *story) limited() string {
	if s.metric("throttled") >= 1 {
		return ", and its own rate limit held its calls back"
	}
	return ""
}

// crashBetween returns a crash that had the controller down for most of a time, or nil.
func (s *story) crashBetween(from, to record.Time) *record.Event {
	for i := range s.Events {
		if crash := &s.Events[i]; crash.Type == record.Crash && s.Owns(crash.Actor) && crash.At <= to {
			back := to
			if start := first(s.Events[i:], func(e *record.Event) bool { return e.Type == record.Start && s.Owns(e.Actor) }); start != nil {
				back = min(start.At, to)
			}
			if 2*(back-max(crash.At, from)) > to-from {
				return crash
			}
		}
	}
	return nil
}

// backlog returns when the queue that a key stood in until some time was last empty, and
// the most that it held since. It returns no keys if the queue was empty for most of the wait.
func (s *story) backlog(from, until record.Time) (since record.Time, keys float64) {
	depth := s.run.Series(s.Lane, "queueDepth")
	for i := depth.Index(until - (until-from)/10); i >= 0 && depth[i].Value > 0; i-- {
		since, keys = depth[i].At, max(keys, depth[i].Value)
	}
	if since > from+(until-from)/2 {
		return 0, 0
	}
	return since, keys
}

// filler names what began to fill the queue at a time.
func (s *story) filler(at record.Time) string {
	var started record.Time
	var action *record.Event
	for i := 0; i < len(s.Events) && s.Events[i].At <= at; i++ {
		if e := &s.Events[i]; e.Type == record.Start && s.Owns(e.Actor) {
			started = e.At
		} else if e.Type == record.Action {
			action = e
		}
	}
	switch period := s.Loop.Period; {
	case at-started < record.Late:
		return "the list that it started from at " + s.run.When(started)
	case period > 0 && (at-started)%period < record.Late:
		return "the resync at " + s.run.When(at)
	case action != nil && at-action.At < 10*record.Late:
		return "the events at " + s.run.When(action.At)
	default:
		return "the events from " + s.run.When(at) + " on"
	}
}

// fleetStory explains a fleet's first breach, and its slowest cluster.
func (s *story) fleetStory() (answers []Explanation) {
	if v := s.fleetViolation(); v != nil {
		links := []Link{{At: v.At, Event: v.Event, Text: "It was violated: " + v.Detail + "."}}
		if breach := s.Event(v.Event); breach != nil && !s.Fleet.Abridged {
			links = s.chain(breach)
		}
		links = append(links, Link{At: v.At, Text: "With --cluster and the name of that one, the same run is told for it alone."})
		answers = append(answers, Explanation{askViolated(s.run.Clock, v.Invariant, v.At), links})
	}
	c := s.Fleet.Slowest
	if c == nil {
		return answers
	}
	late, until := s.whyLate(c), min(c.Answered, c.To, s.End)
	links := late.links
	for i := range s.Events {
		if e := &s.Events[i]; e.Type == record.Action && e.At == c.From {
			links = append(links, s.link(e, "The timeline: "+e.Text+"."))
		}
	}
	links = append(links, Link{At: c.From, Text: c.Cluster + " left its spec."}, Link{At: until, Text: "It " + late.text + "."})
	question := fmt.Sprintf("Why was %s still off its spec at the end?", c.Cluster)
	if c.To != record.Never {
		question = fmt.Sprintf("Why did %s take %s?", c.Cluster, c.To-c.From)
		links = append(links, Link{At: c.To, Text: "It was back on its spec."})
	}
	slices.SortStableFunc(links, func(a, b Link) int { return int(a.At - b.At) })
	if s.IsFleet() {
		links = append(links, Link{At: min(c.To, s.End), Text: fmt.Sprintf("With --cluster %s, the same run is told for it alone, event by event.", c.Cluster)})
	}
	return append(answers, Explanation{question, links})
}

// fleetAt says how a fleet stands at the end of the story.
func (s *story) fleetAt() []Explanation {
	off := s.run.Series(s.Lane, "unconverged").At(s.End)
	if off == 0 {
		return nil
	}
	text := fmt.Sprintf("%s of %d clusters were off their spec, and the queue held %s.", record.Number(off), s.Fleet.Clusters, record.Plural(int(s.run.Series(s.Lane, "queueDepth").At(s.End)), "key"))
	links := []Link{{At: s.End, Text: text}}
	if since, keys := s.backlog(s.End, s.End); keys > 1 {
		links = append(links, Link{At: since, Text: "It had not been empty since " + s.filler(since) + "."})
	}
	return []Explanation{{fmt.Sprintf("How did the fleet stand at %s?", s.run.Stamp(s.End)), links}}
}
