package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// harms are the invariants of a database, the gravest first.
var harms = []string{record.NoLostWrites, record.OnePrimary, record.DiskNotFull, record.Converges, record.HonestStatus, record.NoDoubleCreate, record.GoesQuiet}

// gravest returns the violation that matters most, or nil.
func (s *story) gravest() *record.Violation {
	for _, invariant := range harms {
		if v := s.violation(invariant); v != nil {
			return v
		}
	}
	return nil
}

func (s *story) whyViolated(v *record.Violation) string {
	switch v.Invariant {
	case record.NoLostWrites:
		return s.whyLost(v)
	case record.OnePrimary:
		return s.whyTwoPrimaries(v)
	case record.DiskNotFull:
		return s.whyFull(v)
	case record.Converges:
		return s.whyUnmet(v)
	case record.GoesQuiet:
		return "it was still busy at the end: " + v.Detail
	}
	return v.Detail
}

// largestLoss returns the one that cost the most writes, of those since a violation's first.
func (s *story) largestLoss(v *record.Violation) record.Loss {
	largest := record.Loss{At: v.At, Detail: v.Detail}
	for _, loss := range s.Database.Losses {
		if loss.At <= s.End && loss.Writes > largest.Writes {
			largest = loss
		}
	}
	return largest
}

// whyLost gives the cause of the largest loss, and its share if there were others.
func (s *story) whyLost(v *record.Violation) string {
	loss := s.largestLoss(v)
	cause := loss.Detail
	if two := s.violation(record.OnePrimary); two != nil && two.At <= v.At && loss.At == v.At {
		cause = s.whyTwoPrimaries(two)
	} else if two != nil && s.run.Series(s.Lane, "primaries").At(loss.At) > 1 {
		cause = s.whyTwoPrimaries(&record.Violation{At: loss.At, Detail: loss.Detail})
	}
	if loss.Writes > 0 && float64(loss.Writes) < s.metric("lostWrites") {
		cause += fmt.Sprintf("; that cost %d of the writes", loss.Writes)
	}
	return cause
}

func (s *story) whyTwoPrimaries(v *record.Violation) string {
	var primaries []string
	var orders []*record.Event // of those that were promoted
	for _, in := range s.Database.At(v.At, record.ID(len(s.Events))) {
		if in.Role != record.Primary {
			continue
		}
		promotion := last(s.upTo(v.At), func(e *record.Event) bool { return isPromotion(e) && e.Name == in.Name })
		if order := s.Ancestor(promotion, record.Call); order != nil {
			orders = append(orders, order)
		}
		primaries = append(primaries, in.Name)
	}
	if orders == nil {
		return v.Detail
	}
	slices.SortFunc(orders, func(a, b *record.Event) int { return cmp.Compare(a.ID, b.ID) })
	promoted := func(order *record.Event) string {
		return fmt.Sprintf("promoted %s at %s", order.Name, s.run.When(order.At))
	}
	latest := orders[len(orders)-1]
	if len(orders) > 1 {
		earlier := orders[len(orders)-2]
		between := s.Events[earlier.ID:latest.ID]
		switch pause, takeover := s.deposedAsleep(latest); {
		case takeover != nil && takeover.Actor == earlier.Actor:
			return fmt.Sprintf("%s froze for %s, %s took the Lease and %s, and the old leader woke and %s",
				latest.Actor, pause.Wait, earlier.Actor, promoted(earlier), promoted(latest))
		case earlier.Actor != latest.Actor:
			return fmt.Sprintf("%s %s, and %s %s", s.who(earlier), promoted(earlier), s.who(latest), promoted(latest))
		case first(between, func(e *record.Event) bool { return e.Type == record.Crash && e.Actor == latest.Actor }) != nil &&
			first(between, func(e *record.Event) bool {
				return e.Reason == record.Routed && strings.Contains(e.Text, earlier.Name+",")
			}) == nil:
			return fmt.Sprintf("%s %s, forgot that in a crash, and %s", s.who(latest), promoted(earlier), promoted(latest))
		}
	}
	others := slices.DeleteFunc(primaries, func(name string) bool { return name == latest.Name })
	return fmt.Sprintf("%s %s, and nothing fenced %s", s.who(latest), promoted(latest), decl.And(others))
}

// whyFull says why a disk was not grown in time.
func (s *story) whyFull(v *record.Violation) string {
	breach := s.Event(v.Event)
	if breach == nil || s.Event(breach.Cause) == nil {
		return v.Detail
	}
	name := s.Event(breach.Cause).Name
	events := s.during(gap{from: s.lastGrown(name, v.At), to: v.At})
	dropped := last(events, func(e *record.Event) bool {
		return s.own(record.Drop)(e) && e.Reason == record.Collected && e.Name == name
	})
	failing := last(events, func(e *record.Event) bool {
		return e.Actor == record.Storage && e.Reason == record.Troubled && strings.HasSuffix(e.Name, "-"+name)
	})
	reading := last(events, func(e *record.Event) bool { return s.own(record.Read)(e) && e.Reason == record.FromCollector })
	pass := last(s.upTo(v.At-1), s.own(record.Reconcile))
	// The detail says that it is full; then, after a colon, of what; and after a
	// semicolon, what the volume had to do with it.
	what, why, explained := strings.Cut(v.Detail, "; ")
	switch {
	case s.atMaxSize(name, v.At):
		reached := "the disk had reached the controller's maxSize of " + decl.RoundSize(float64(s.Loop.MaxSize))
		if explained {
			reached += ", and " + why
		}
		why = reached
	case failing != nil && strings.HasSuffix(why, "kept failing"):
		why += ", last at " + s.run.When(failing.At)
	case dropped != nil && (pass == nil || pass.At < dropped.At):
		why = fmt.Sprintf("the event that %s %s, at %s, was dropped, and nothing else woke the controller", name, dropped.Verb, s.run.When(dropped.At))
	case explained:
	case s.downAt(v.At) != nil:
		why = "the controller had been down since " + s.run.When(s.downAt(v.At).At)
	case reading != nil && strings.HasSuffix(reading.Text, record.SensorOut):
		why = "the disk sensor was out"
	case pass != nil && v.At-pass.At > max(s.Loop.Period, record.Time(time.Minute)):
		why = "the controller had not looked since " + s.run.When(pass.At)
	case reading != nil:
		why = fmt.Sprintf("the controller asked for no more when, at %s, its collector had %s", s.run.When(reading.At), reading.Text)
	default:
		why = "the controller asked for no more"
	}
	if _, wal, found := strings.Cut(what, ": "); found {
		return wal + ", and " + why
	}
	return why
}

// atMaxSize reports whether an instance's disk is as large as the controller may make it.
func (s *story) atMaxSize(instance string, t record.Time) bool {
	return s.Loop.MaxSize > 0 && slices.ContainsFunc(s.Database.At(t, record.ID(len(s.Events))), func(in record.Instance) bool {
		return in.Name == instance && in.Size >= float64(s.Loop.MaxSize)
	})
}

func (s *story) lastGrown(instance string, before record.Time) record.Time {
	if e := last(s.upTo(before), func(e *record.Event) bool { return e.Reason == record.Grown && strings.HasSuffix(e.Name, "-"+instance) }); e != nil {
		return e.At
	}
	return 0
}

// downAt returns the crash that the controller was down from at a time, or nil.
func (s *story) downAt(t record.Time) *record.Event {
	e := last(s.upTo(t), func(e *record.Event) bool { return s.own(record.Crash)(e) || s.own(record.Start)(e) })
	if e == nil || e.Type == record.Start {
		return nil
	}
	return e
}

// whyUnmet says how the spec is not met, and why the controller has left it so.
func (s *story) whyUnmet(v *record.Violation) string {
	for _, o := range s.Database.Outages {
		if mistaken := s.mistakenRestart(o); mistaken != "" && s.violation(record.GoesQuiet) != nil {
			return mistaken
		}
	}
	done := last(s.Events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Pass != 0 })
	crash := last(s.Events, s.own(record.Crash))
	switch {
	case s.downAt(s.End) != nil:
		return fmt.Sprintf("%s, and the controller has been down since %s", v.Detail, s.run.When(crash.At))
	case s.hang() != nil:
		return fmt.Sprintf("%s, and its %s has had no answer since %s", v.Detail, s.hang().Verb, s.run.When(s.hang().At))
	case done == nil:
		return v.Detail + ", and nothing has woken the controller"
	case done.Error != "" && s.lastRefusal(done) != nil:
		refusal := s.lastRefusal(done)
		return fmt.Sprintf("%s, and its %s keeps failing: %s", v.Detail, refusal.Verb, refusal.Error)
	case done.Error != "":
		return fmt.Sprintf("%s, and each pass gives up, as %s", v.Detail, done.Error)
	case strings.Contains(v.Detail, " runs with ") && s.neverAsks(done):
		return v.Detail + ", but the controller has stopped asking"
	case crash != nil && s.interrupted(crash) && last(s.Events[crash.ID:], isCommand("")) == nil && last(s.Events[:crash.ID], isCommand("")) != nil:
		return fmt.Sprintf("%s; it crashed just after its %s, and has found nothing to do since", v.Detail, last(s.Events[:crash.ID], isCommand("")).Verb)
	default:
		return v.Detail
	}
}

// lastRefusal returns the last write or command to have failed in a pass, or nil.
func (s *story) lastRefusal(done *record.Event) *record.Event {
	return last(s.steps(s.Event(done.Pass)), func(e *record.Event) bool {
		return e.Pass == done.Pass && e.Type == record.Reply && e.Error != "" && e.IsWrite()
	})
}

// neverAsks reports whether a pass put questions to Postgres, and none about its settings.
func (s *story) neverAsks(done *record.Event) bool {
	steps := s.steps(s.Event(done.Pass))
	asked := func(topic string) bool {
		return first(steps, func(e *record.Event) bool { return e.Pass == done.Pass && e.Type == record.Call && e.Text == topic }) != nil
	}
	return asked(record.AboutHealth) && !asked(record.AboutSettings)
}
