package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// isAboutDatabase reports whether a lane's story is its database's, and not
// that of a controller which only counts Pods and has counted them wrong.
func (s *story) isAboutDatabase() bool {
	miscounted := slices.Contains(s.Broken(), record.NoDoubleCreate) || s.final(actuated) != s.final("desired")
	return s.Database != nil && (!miscounted || s.metric("probes") > 0 || s.metric("lostWrites") > 0)
}

// summarizeDatabase says what the customers felt, and the cause of the worst of it.
func (s *story) summarizeDatabase() record.Summary {
	shutOut := s.metric("downtime") > 0 && s.final("writable") < 1 && s.final("desired") > 0
	falseAlarm, paused := s.metric("falseAlarms") > 0, s.firstPause()
	summary := record.Summary{Outcome: s.felt(), Failed: len(s.Violations) > 0 || falseAlarm || shutOut || paused != nil}
	shortage, isShort := s.mainShortage()
	switch v := s.gravest(); {
	case v != nil:
		summary.Cause = s.whyViolated(v)
	case shutOut:
		summary.Cause = s.whyShutOut()
	case falseAlarm:
		summary.Cause = s.whyFalseAlarm()
	case paused != nil:
		summary.Cause = s.whyPaused(paused)
	case isShort:
		summary.Cause = shortage.String()
	case len(s.Database.Outages) > 0:
		summary.Cause = s.whyDown(s.longestOutage())
	default:
		summary.Cause = s.howKept()
	}
	return summary
}

func (s *story) felt() string {
	var felt []string
	if lost := int(s.metric("lostWrites")); lost > 0 {
		felt = append(felt, "lost "+record.Plural(lost, "acknowledged write"))
	}
	if s.violation(record.OnePrimary) != nil {
		_, most := s.run.Series(s.Lane, "primaries").Range(0, s.End)
		felt = append(felt, "had "+record.Number(most)+" primaries")
	}
	if v := s.violation(record.DiskNotFull); v != nil {
		felt = append(felt, "filled a disk at "+s.run.When(v.At))
	}
	if s.violation(record.HonestStatus) != nil {
		felt = append(felt, "said Ready falsely for "+record.FromSeconds(s.metric("falselyReady")).String())
	}
	if n := int(s.metric("failovers")); n > 1 {
		felt = append(felt, "failed over "+times(n))
	}
	if p := s.firstPause(); p != nil {
		felt = append(felt, "paused the replay of "+record.Plural(len(p.names), "standby"))
	}
	switch down, writable := record.FromSeconds(s.metric("downtime")), s.final("writable"); {
	case down > 0 && writable == 0 && len(s.Database.Outages) > 0 && s.final("desired") > 0:
		since := s.run.When(s.Database.Outages[len(s.Database.Outages)-1].From)
		if n := len(felt); n > 0 && strings.HasSuffix(felt[n-1], " at "+since) {
			since = "then"
		}
		felt = append(felt, "has been down since "+since)
	case down > 0 && writable < 1 && writable > 0:
		felt = append(felt, fmt.Sprintf("ended with %s%% of its clients shut out", record.Number(100*(1-writable))))
	case s.violation(record.Converges) != nil && felt == nil:
		felt = append(felt, "ended off its spec")
	case down > 0 && felt == nil:
		return "was down for " + down.String() + ", and lost nothing"
	case down > 0:
		felt = append(felt, "was down for "+down.String())
	}
	return cmp.Or(decl.And(felt), "had no downtime")
}

// howKept says what kept a database well: the first thing that was done for it.
func (s *story) howKept() string {
	deed := first(s.Events, func(e *record.Event) bool {
		return s.own(record.Call)(e) && e.IsWrite() && e.Kind != record.SpecKind && e.Pass != 0 || e.Actor == record.Instances && e.Reason == record.Troubled
	})
	switch {
	case deed == nil:
		return ""
	case deed.Type == record.Plant:
		return fmt.Sprintf("at %s %s %s", s.run.When(deed.At), deed.Name, deed.Text)
	}
	pass := s.Event(deed.Pass)
	what := fmt.Sprintf("told %s to %s", deed.Name, deed.Verb)
	if change := first(s.steps(pass), func(e *record.Event) bool { return e.Type == record.Change && e.Cause == deed.ID }); change != nil {
		what = map[string]string{record.Added: "created ", record.Modified: "changed ", record.Deleted: "removed "}[change.Verb] + change.Name
		if deed.Verb == "delete" {
			what = "deleted " + change.Name
		} else if change.Text != "" {
			what += " (" + change.Text + ")"
		}
	} else if deed.Kind != record.Postgres {
		return ""
	}
	waker := "an event"
	if wake := s.Event(pass.Cause); wake != nil {
		waker = wake.Reason.Waker()
	}
	return fmt.Sprintf("at %s, woken by %s, it %s", s.run.When(pass.At), waker, what)
}
