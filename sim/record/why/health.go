package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// ailing returns the Pods that the output leaves out at the end, though they exist.
func (s *story) ailing() []*record.Version {
	const healthy = "Ready"
	state := s.state()
	return slices.DeleteFunc(slices.Clone(state.Store), func(v *record.Version) bool {
		return !v.IsPod() || v.Terminating || v.State == healthy && (s.run.Output != felt || !state.FalselyReady(v))
	})
}

// whyNotUp explains an output that lags a right count of Pods.
func (s *story) whyNotUp() string {
	const most = 2
	ailing := s.ailing()
	var clauses []string
	for _, v := range ailing[:min(len(ailing), most)] {
		if death := s.death(v); death != nil && s.state().FalselyReady(v) {
			clauses = append(clauses, fmt.Sprintf("no loop has yet noticed what happened to %s at %s", death.Name, s.run.When(death.At)))
		} else {
			clauses = append(clauses, fmt.Sprintf("%s has been %s since %s", v.Name, v.State, s.run.When(s.stateSince(v))))
		}
	}
	if more := len(ailing) - most; more > 0 {
		clauses = append(clauses, record.Plural(more, "other Pod")+" not up either")
	}
	if clauses == nil {
		return "it has all its Pods, but not all are up"
	}
	return "it has all its Pods, but " + strings.Join(slices.Compact(clauses), ", and ")
}

// stateSince returns when an object entered its state. Others that lasted no
// time, like the restarts in a crash loop, do not interrupt it.
func (s *story) stateSince(v *record.Version) record.Time {
	since := v.At
	for _, earlier := range slices.Backward(s.Versions) {
		switch {
		case earlier.UID != v.UID || earlier.ResourceVersion >= v.ResourceVersion:
		case earlier.State == v.State:
			since = earlier.At
		case earlier.At < since:
			return since
		}
	}
	return since
}

// death returns the event in which Postgres first died in a Pod after it was
// last up, or nil.
func (s *story) death(v *record.Version) *record.Event {
	events := s.during(gap{from: s.bornAt(v.UID), to: s.End})
	if up := last(events, func(e *record.Event) bool { return e.Reason == record.Up && e.Name == v.Name }); up != nil {
		events = s.Events[up.ID:]
	}
	return first(events, func(e *record.Event) bool { return e.Reason == record.Died && (e.Name == v.Name || e.Name == v.Node) })
}

// ailments accounts for a gap in which no Pod is missing: by the deaths behind
// it and, unless those are the whole of it, by the news.
func (s *story) ailments(g gap) []Link {
	const most = 4
	var links []Link
	var deaths []record.ID
	for _, v := range s.ailing() {
		if death := s.death(v); death != nil {
			deaths = append(deaths, death.ID)
		} else if links == nil {
			links = s.news(g)
		}
	}
	if deaths == nil {
		return s.news(g)
	}
	slices.Sort(deaths)
	deaths = slices.Compact(deaths)
	deaths = deaths[:min(len(deaths), most)]
	for _, id := range deaths {
		if e := s.Event(id); !slices.ContainsFunc(links, func(k Link) bool { return k.Event == id }) {
			links = append(links, s.link(e, s.tell(e, true)))
		}
	}
	return append(links, s.faults(deaths, links)...)
}
