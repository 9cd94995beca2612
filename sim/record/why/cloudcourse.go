package why

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// clusterOf returns the name of the cluster that an event is about, or "".
func (s *story) clusterOf(e *record.Event) string {
	for ; e != nil; e = s.Event(e.Cause) {
		if pass := s.Event(e.Pass); pass != nil {
			return pass.Name
		}
		if e.Kind == record.SpecKind {
			return e.Name
		}
	}
	return ""
}

// cloudCourse tells, in order, what passed between a cluster's controllers and the
// cloud. With no cluster's name it takes in them all.
func (s *story) cloudCourse(from, to record.Time, cluster string) []Link {
	const head, tail = 18, 10
	var links []Link
	// What recurs is told once, with a count, but for a call that took effect.
	repeats, effective := map[string]int{}, map[record.ID]bool{}
	for i := range s.Events {
		if e := &s.Events[i]; e.Type == record.Plant && e.Kind == record.Cloud {
			effective[e.Cause] = true
		}
	}
	counted := func(id record.ID) bool { return !effective[id] || s.Event(id).Type != record.Call }
	for i := range s.Events {
		e := &s.Events[i]
		if e.At > to {
			break
		}
		if e.At < from && !s.setsScene(e, from) {
			continue
		}
		text := s.tellOfCloud(e)
		if text == "" {
			continue
		}
		if about := s.clusterOf(e); cluster != "" && about != "" && about != cluster && e.Reason != record.Stalled && e.Type != record.Remark {
			continue
		}
		if e.Type == record.Remark { // which counts as it goes
			text, _, _ = strings.Cut(text, ", after ")
			text = strings.TrimSuffix(text, ".") + "."
		}
		if counted(e.ID) {
			repeats[text]++
		}
		if !counted(e.ID) || repeats[text] == 1 {
			links = append(links, Link{e.At, e.ID, text})
		}
	}
	for i, link := range links {
		if n := repeats[link.Text]; n > 1 && counted(link.Event) {
			links[i].Text = fmt.Sprintf("%s That happened %s in all.", link.Text, times(n))
		}
	}
	return withoutMiddle(links, head, tail, "%d more steps followed.")
}

// setsScene reports whether an earlier event still bears on a stretch that begins at a time.
func (s *story) setsScene(e *record.Event, from record.Time) bool {
	return e.Type == record.Crash && e.Wait >= from-e.At || e.Type == record.Action && (e.Name == "failCalls" || e.Name == "slowCalls")
}

// tellOfCloud words an event that belongs in such a course, and no other.
func (s *story) tellOfCloud(e *record.Event) string {
	ours := s.Owns(e.Actor) || s.Loop.Actuator != record.CloudActuator
	switch {
	case e.Type == record.Action:
		return "It was in the timeline: " + e.Text + "."
	case e.Kind == record.Cloud:
		if e.Type == record.Call && !e.IsWrite() && e.Reason == "" || e.Type == record.Plant && e.Text == "is ready" ||
			e.Type == record.Read && e.Verb == "get" && !e.Read.Stale && (strings.HasSuffix(e.Text, "is ready") || strings.HasSuffix(e.Text, "provisioned")) {
			return ""
		}
		return s.tellCloud(e)
	case e.Type == record.Change && e.Kind == record.SpecKind:
		if e.Verb == record.Modified && (strings.Contains(e.Text, "status says") && !strings.Contains(e.Text, "says the ") || e.Actor == record.Collector) {
			return ""
		}
		if e.Verb == record.Modified && strings.HasPrefix(e.Text, "is ") {
			return e.Name + " " + e.Text + "."
		}
		if e.Verb == record.Modified {
			return fmt.Sprintf("%s changed %s: %s.", e.Actor, e.Name, e.Text)
		}
		return s.tellChange(e)
	case !ours:
		return ""
	case e.Type == record.Crash, e.Type == record.Start && e.At > 0, (e.Type == record.Lose || e.Type == record.Drop) && e.Kind == record.SpecKind && !strings.Contains(s.Subject(e), "status says"):
		return s.tell(e, true)
	case e.Type == record.Remark, e.Type == record.Pause, e.Type == record.Reply && e.Error != "":
		return s.plainly(e)
	default:
		return ""
	}
}

// tellCloud words a call to the cloud, its outcome, or a change there.
func (s *story) tellCloud(e *record.Event) string {
	switch {
	case e.Type == record.Plant && e.Reason == record.Replayed:
		return fmt.Sprintf("The cloud knew the token, and answered with %s.", e.Name)
	case e.Type == record.Plant && e.Reason == record.Forgotten:
		return fmt.Sprintf("The cloud did not answer with %s: %s.", e.Name, e.Text)
	case e.Type == record.Plant:
		return fmt.Sprintf("In the cloud, %s %s.", e.Name, e.Text)
	case e.Type == record.Read:
		return fmt.Sprintf("The cloud told %s that %s.", e.Actor, e.Text)
	case e.Type == record.Call && e.Reason == record.Stalled:
		return fmt.Sprintf("%s asked the cloud to %s, a call that takes %s.", e.Actor, e.Text, e.Wait)
	case e.Type == record.Call:
		return fmt.Sprintf("%s asked the cloud to %s.", e.Actor, e.Text)
	case e.Reason == record.ReplyLost:
		return fmt.Sprintf("Its %s landed, but it was told %s.", e.Verb, e.Error)
	case e.Error != "":
		return fmt.Sprintf("Its %s failed with %s.", e.Verb, e.Error)
	default:
		return ""
	}
}
