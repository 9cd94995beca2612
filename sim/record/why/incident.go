package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// incident explains a database's gravest violation or, if it has none, its
// longest outage. An incident has many threads, so it is told forward in time,
// as a post-mortem is, and not as one chain of causes.
func (s *story) incident() []Explanation {
	if v := s.gravest(); v != nil {
		return append(s.explainViolation(v), s.otherDowntime()...)
	}
	if s.metric("falseAlarms") > 0 {
		if promotion := first(s.Events, isPromotion); promotion != nil {
			return s.narrate("Why was a primary that was well replaced?", s.onset(promotion.At), promotion.At, s.whyFalseAlarm())
		}
	}
	if w := s.lastWait(); w != nil && w.Share < 1 {
		return s.explainShutOut(w.From)
	}
	if p := s.firstPause(); p != nil {
		return s.narrate("Why was replay paused at "+s.run.Stamp(p.from)+"?", s.onset(p.from), min(p.back, s.End), s.whyPaused(p))
	}
	if h, ok := s.mainShortage(); ok {
		return s.narrate("Why were some clients shut out from "+s.run.Stamp(h.From)+"?", s.onset(h.From), h.To, h.String())
	}
	if len(s.Database.Outages) > 0 {
		return s.explainOutage(s.longestOutage())
	}
	if s.Summary.Failed {
		return s.explainShutOut(s.End)
	}
	return nil
}

func (s *story) explainShutOut(since record.Time) []Explanation {
	return s.narrate("Why are some clients shut out?", s.onset(since), s.End, s.whyShutOut())
}

func (s *story) explainViolation(v *record.Violation) []Explanation {
	question, from, to := askViolated(s.run.Clock, v.Invariant, v.At), s.onset(v.At), v.At
	switch v.Invariant {
	case record.NoLostWrites:
		question = fmt.Sprintf("Why were acknowledged writes lost, %s in all?", record.Number(s.metric("lostWrites")))
		to = s.largestLoss(v).At
		from = s.onset(to)
		if end := first(s.during(gap{from: to, to: s.End}), func(e *record.Event) bool { return e.Reason == record.Rewound }); end != nil {
			to = end.At // the last copy of them goes here
		}
	case record.DiskNotFull:
		from = 0
	case record.NoDoubleCreate:
		if breach := s.Event(v.Event); breach != nil {
			return []Explanation{{question, s.chain(breach)}}
		}
	case record.Converges, record.GoesQuiet:
		if breach := s.Event(v.Event); breach != nil && s.Event(breach.Cause) != nil {
			from = min(from, s.onset(s.Event(breach.Cause).At))
		}
	}
	return s.narrate(question, from, to, s.whyViolated(v))
}

func (s *story) explainOutage(o record.Downtime) []Explanation {
	question := fmt.Sprintf("Why could no client commit from %s to %s?", s.run.Stamp(o.From), s.run.Stamp(o.To))
	short := s.whyDown(o)
	if o.To > s.End {
		question, short = fmt.Sprintf("Why has no client been able to commit since %s?", s.run.Stamp(o.From)), s.whyWaiting()
		if amiss := s.amiss(); short != "" && amiss != "" {
			short += ". As things stand: " + amiss
		}
	}
	return s.narrate(question, s.onset(o.From), min(o.To, s.End), short)
}

// standing explains how a database stands at the end, if anything is amiss there.
func (s *story) standing() []Explanation {
	for _, o := range s.Database.Outages {
		if o.From <= s.End && s.End < o.To {
			return s.explainOutage(o)
		}
	}
	var answers []Explanation
	if w := s.lastWait(); w != nil {
		answers = s.explainShutOut(w.From)
	}
	if amiss := s.amiss(); amiss != "" {
		answers = append(answers, s.narrate(fmt.Sprintf("Why is not every instance well at %s?", s.run.Stamp(s.End)), s.onset(s.End), s.End, amiss)...)
	}
	return answers
}

// amiss lists the instances that are not well at the end.
func (s *story) amiss() string {
	var amiss []string
	for _, in := range s.Database.At(s.End, record.ID(len(s.Events))) {
		if in.Amiss || in.Role != record.Primary && in.Role != record.Standby {
			amiss = append(amiss, fmt.Sprintf("%s (%s): %s", in.Name, in.Role, in.State))
		}
	}
	return strings.Join(amiss, "; ")
}

// onset returns when the trouble that is under way at a time began: with the
// outage that it falls in, or else the last action before it.
func (s *story) onset(t record.Time) record.Time {
	for _, o := range s.Database.Outages {
		if o.From <= t && t <= o.To {
			t = o.From
		}
	}
	if action := last(s.upTo(t), isAction); action != nil {
		return action.At
	}
	return 0
}

// narrate tells what mattered from one time to another, after the few actions
// before that which may have set the scene.
func (s *story) narrate(question string, from, to record.Time, cause string) []Explanation {
	const scene, head, tail = 3, 20, 10
	var links []Link
	for _, e := range s.upTo(from - 1) {
		if e.Type == record.Action {
			links = append(links[max(len(links)-scene+1, 0):], s.link(&e, "Earlier, in the timeline: "+e.Text+"."))
		}
	}
	said := map[string]bool{} // what repeats is told once
	events := s.during(gap{from: from, to: to})
	for i := range events {
		if text := s.notable(&events[i]); text != "" && !said[text] {
			said[text] = !isPromotion(&events[i]) && events[i].Actor != record.Clients
			links = append(links, s.grounds(&events[i])...)
			links = append(links, Link{events[i].At, events[i].ID, text})
		}
	}
	links = withoutMiddle(links, head, tail, "%d more things happened.")
	return []Explanation{{question, inShort(links, to, cause)}}
}

// notable words an event that belongs in the story of an incident, or returns "".
func (s *story) notable(e *record.Event) string {
	switch {
	case e.Type == record.Action:
		return "In the timeline: " + e.Text + "."
	case e.Type == record.Breach:
		return fmt.Sprintf("Here %s broke: %s.", e.Name, e.Text)
	case e.Type == record.Plant:
		return s.notablePlant(e)
	case e.Type == record.Crash:
		return e.Actor + " crashed."
	case s.isTakeover(e) && e.At > 0:
		return e.Actor + " took the Lease."
	case e.Type == record.Resume:
		return e.Actor + " woke, unaware of its pause."
	case e.Type == record.Start && e.At > 0 && !s.startsAsLeader(e):
		return e.Actor + " restarted, with no memory."
	case e.Type == record.Drop:
		return fmt.Sprintf("The event “%s” was dropped.", s.Subject(e))
	case isCommand("")(e) && e.Verb != "reload":
		return fmt.Sprintf("%s told %s: %s.", e.Actor, e.Name, cmp.Or(e.Text, e.Verb))
	case e.Type == record.Reply && e.Error != "" && e.IsWrite():
		return fmt.Sprintf("%s's %s of %s failed: %s.", e.Actor, e.Verb, e.Name, e.Error)
	case e.Type == record.Done && e.Error != "" && e.Pass != 0 && s.lastRefusal(e) == nil:
		return fmt.Sprintf("A pass of %s gave up: %s.", e.Actor, e.Error)
	case e.Type == record.Change && s.passOf(e) != nil:
		return s.notableWrite(e)
	default:
		return ""
	}
}

func (s *story) notablePlant(e *record.Event) string {
	routine := e.Text == "" || e.Reason == record.Restarted || e.Actor == record.Network && e.Reason == record.Troubled || // the timeline has said so
		e.Actor == record.Storage && e.Reason == "" || strings.HasPrefix(e.Text, "loses its stream")
	switch {
	case routine:
		return ""
	case e.Name == "":
		return capitalized(e.Text) + "."
	default:
		again := *e
		again.Wait = 0 // so that a crash loop is told once
		return tellPlant(&again)
	}
}

func (s *story) notableWrite(e *record.Event) string {
	news, isStatus := strings.CutPrefix(e.Text, "status says ")
	switch v := s.Version(e.Version); {
	case isStatus:
		news, _, _ = strings.Cut(news, ";")
		if strings.Contains(news, "Ready") || strings.Contains(news, "generation") || !strings.Contains(news, " ") || strings.HasPrefix(news, "not ") {
			return ""
		}
		return fmt.Sprintf("%s wrote in the status that %s.", e.Actor, news)
	case v != nil && v.Terminating && !v.Gone:
		return ""
	case e.Verb == record.Modified:
		return fmt.Sprintf("%s changed %s: %s.", e.Actor, e.Name, e.Text)
	case e.Kind == record.PodKind:
		return fmt.Sprintf("%s %s Pod %s.", e.Actor, map[string]string{record.Added: "created", record.Deleted: "forced out"}[e.Verb], e.Name)
	default:
		return ""
	}
}

// grounds gives what each instance had said to the pass that picked a successor.
func (s *story) grounds(e *record.Event) []Link {
	pass := s.Event(e.Pass)
	if chosen := e.Type == record.Change && strings.Contains(e.Text, "is to be promoted"); chosen {
		pass = s.passOf(e)
	} else if !isCommand("promote")(e) || s.Loop.Cached { // one with a status chose in an earlier pass
		return nil
	}
	if pass == nil {
		return nil
	}
	if heard := s.heard(pass, e.ID); heard != "" {
		return []Link{{e.At, pass.ID, fmt.Sprintf("%s chose from these answers. %s", pass.Actor, heard)}}
	}
	return nil
}

// heard gives each instance's last word on its health in a pass, before an event.
func (s *story) heard(pass *record.Event, before record.ID) string {
	const most = 5
	var answers []record.Event
	for _, e := range s.steps(pass) {
		question := s.Event(e.Cause)
		if e.Pass != pass.ID || e.ID > before || question == nil || question.Text != record.AboutHealth || e.Type != record.Read && e.Type != record.Reply {
			continue
		}
		if i := slices.IndexFunc(answers, func(earlier record.Event) bool { return earlier.Name == e.Name }); i >= 0 {
			answers[i] = e
		} else if len(answers) < most {
			answers = append(answers, e)
		}
	}
	var texts []string
	for _, e := range answers {
		texts = append(texts, fmt.Sprintf("%s: %s.", e.Name, cmp.Or(e.Error, e.Text)))
	}
	return strings.Join(texts, " ") + s.skew(answers)
}

// skew accounts for a standby that seems to have more WAL than its primary,
// because it was asked later.
func (s *story) skew(answers []record.Event) string {
	var primary record.Instance
	for _, e := range answers {
		all := s.Database.At(e.At, e.ID)
		i := slices.IndexFunc(all, func(in record.Instance) bool { return in.Name == e.Name })
		if i < 0 || e.Error != "" {
			continue
		}
		switch in := all[i]; {
		case in.Role == record.Primary:
			primary = in
		case in.Timeline == primary.Timeline && primary.Flushed.Slope > 0 && in.At > primary.At && in.Flushed.Value >= primary.Flushed.Value+1:
			return fmt.Sprintf(" %s seems ahead of %s only because it was asked %s later.", in.Name, primary.Name, in.At-primary.At)
		}
	}
	return ""
}
