package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// Explanation answers one question.
type Explanation struct {
	Question string `json:"question"`
	// Links are in order of time.
	Links []Link `json:"links"`
	// complete means that the links add up to a total, so none may be dropped as a
	// repeat.
	complete bool
}

// Link is one step of an explanation: a whole sentence, and the event that it is about.
type Link struct {
	At    record.Time `json:"at"`
	Event record.ID   `json:"event,omitempty"`
	Text  string      `json:"text"`
}

// TimeWidth returns the width of the longest of the links' times, as stamps.
func (x *Explanation) TimeWidth(clock record.Clock) (width int) {
	for _, link := range x.Links {
		width = max(width, len(clock.Stamp(link.At)))
	}
	return width
}

// Explain describes how the worst findings began and why they lasted, and then
// explains the broken bounds and the alerts. For a lane with no findings, it
// explains the last change.
func (d *Diagnosis) Explain() []Explanation {
	var answers []Explanation
	explained := d.explained()
	for _, f := range explained {
		hasMistake := func(x Explanation) bool {
			return slices.ContainsFunc(x.Links, func(link Link) bool { return link.Event == f.Mistake })
		}
		if f.Harm != record.Halt && (f.Mistake == 0 || f.From != f.To || isLimit(f) || !slices.ContainsFunc(answers, hasMistake)) {
			answers = append(answers, d.explainFinding(f, d.lane.End, f == explained[0])...)
		}
	}
	if !slices.ContainsFunc(explained, func(f *record.Finding) bool { return !isLimit(f) && f.Harm != record.Halt }) {
		answers = append(d.explainHealthy(), answers...)
	}
	if _, e := d.safeguard(); e != nil && d.unharmed() {
		answers = append(answers, Explanation{Question: "What prevented a failure?", Links: d.withoutMiddle(d.causesOf(e))})
	}
	if fleet := d.lane.Fleet; fleet != nil && fleet.Abridged && len(explained) > 0 && explained[0].Subject != "" {
		text := "Events are not recorded for so many clusters. Add --cluster " + explained[0].Subject + " to follow that cluster through the same run."
		answers = append(answers, Explanation{Question: "Why are no events shown?", Links: []Link{{At: explained[0].From, Text: text}}})
	}
	return append(withoutRepeats(answers), d.explainAlerts()...)
}

// explainHealthy explains the summary of a lane that has no findings.
func (d *Diagnosis) explainHealthy() []Explanation {
	if action := first(d.lane.Events, d.isNotableAction); action != nil && d.averted() == "" {
		return d.ExplainEvent(action)
	}
	return d.lastChange(d.lane.End)
}

// withoutRepeats keeps each sentence only in the first answer that has it.
func withoutRepeats(answers []Explanation) []Explanation {
	seen := map[Link]bool{}
	for i := range answers {
		answers[i].Links = slices.DeleteFunc(answers[i].Links, func(link Link) bool { return seen[link] && !answers[i].complete })
		for _, link := range answers[i].Links {
			seen[link] = true
		}
	}
	return slices.DeleteFunc(answers, func(x Explanation) bool { return len(x.Links) == 0 })
}

// explained returns the findings that `why` describes, the worst first.
func (d *Diagnosis) explained() []*record.Finding {
	worst := d.Worst()
	if worst == nil || worst.Code == record.Objective {
		return nil
	}
	all := []*record.Finding{worst}
	if f := d.second(worst); f != nil {
		all = append(all, f)
	}
	for _, f := range d.Findings {
		if isLimit(f) && f != worst && f.Code != record.Objective {
			all = append(all, f)
		}
	}
	return all
}

// ExplainFinding explains one finding.
func (d *Diagnosis) ExplainFinding(f *record.Finding) []Explanation {
	return d.explainFinding(f, d.lane.End, true)
}

// explainFinding explains a finding up to a time. With inFull, it also lists what
// else happened during the finding.
func (d *Diagnosis) explainFinding(f *record.Finding, until record.Time, inFull bool) []Explanation {
	name, end := "the "+f.Name+prefixed(" of ", f.Subject), min(f.To, until)
	begin := d.beginning(f, inFull)
	answers := []Explanation{{Question: "What led to " + name + d.dated(f) + "?", Links: d.withLandmarks(f, begin.links(), until)}}
	if f.Because != "" && !d.isPlainViolation(f) && (f.From == f.To || f.To <= until || until == d.lane.End) {
		at := f.From
		if n := len(answers[0].Links); n > 0 {
			at = answers[0].Links[n-1].At
		}
		if f.Mistake == 0 {
			at = max(at, end) // the sentence summarizes the whole finding
		}
		answers[0].Links = append(answers[0].Links, Link{At: at, Text: "In short, " + d.Cause(f) + "."})
	}
	if end > f.From && len(f.Waits) > 0 {
		question := fmt.Sprintf("Why did the %s last %s?", f.Name, end-f.From)
		if f.To > until {
			question = fmt.Sprintf("Why had the %s not ended by %s, after %s?", f.Name, d.run.Stamp(until), end-f.From)
		}
		answers = append(answers, Explanation{Question: question, Links: d.whereTimeWent(f, until), complete: true})
	}
	if end > f.From && inFull {
		answers = append(answers, Explanation{Question: "What happened meanwhile?", Links: d.meanwhile(f, begin, until)})
	}
	if d.isPlainViolation(f) && inFull {
		answers = append(answers, d.aroundBreach(d.lane.Event(f.Mistake), begin)...)
	}
	for i := range answers {
		answers[i].Links = d.withoutMiddle(answers[i].Links)
	}
	return withoutRepeats(answers)
}

// dated says when a finding began, or when its harm was done. It returns "" for a
// finding that is only detected at the end of the run.
func (d *Diagnosis) dated(f *record.Finding) string {
	switch e := d.lane.Event(f.Mistake); {
	case e != nil && e.At > f.From:
		return " at " + d.run.Stamp(e.At)
	case f.From == d.lane.End:
		return ""
	default:
		return " at " + d.run.Stamp(f.From)
	}
}

func (d *Diagnosis) isPlainViolation(f *record.Finding) bool {
	e := d.lane.Event(f.Mistake)
	return e != nil && e.Type == record.Breach
}

// beginning gathers the causes of a finding.
func (d *Diagnosis) beginning(f *record.Finding, inFull bool) *chain {
	c := d.newChain()
	start := d.lane.Event(cmp.Or(f.Mistake, f.Opened))
	c.follow(start)
	for _, id := range f.Causes {
		c.follow(d.lane.Event(id))
	}
	if start == nil {
		if f.From < d.lane.End {
			c.lastEntry(f.From)
		}
		return c
	}
	if f.Mistake == 0 {
		return c
	}
	a := d.harmfulCallOf(start)
	if a != nil && (start.Type == record.Plant && a.frozen() != "" || start.Type != record.Plant && a.misled() != "") {
		for _, e := range a.evidence {
			c.follow(e)
		}
	}
	if a != nil && start.Type == record.Plant {
		for _, e := range a.steps {
			if e.ID > a.call.ID && (e.Type == record.Crash || e.Type == record.Reply && e.Error != "") {
				c.follow(e)
			}
		}
	} else if a == nil && start.Type == record.Change {
		c.follow(d.failedDelivery(start))
	}
	if f.Signal != "" && !slices.ContainsFunc(c.links(), func(link Link) bool { return isAction(d.lane.Event(link.Event)) }) {
		c.lastEntry(f.From)
	}
	if v := d.firstBreach(f); v != nil {
		c.add(v)
	}
	if inFull && !d.isPlainViolation(f) && harmRank(f.Harm) <= harmRank(record.Hazard) {
		c.narrate(d.onset(f, start.At), max(f.From, start.At))
	}
	return c
}

// lastEntry adds the last timeline action before a time. For a finding that a slow
// change caused, that is the best available cause.
func (c *chain) lastEntry(by record.Time) {
	if action := last(c.during(0, by), isAction); action != nil {
		c.addText(action, "The last timeline entry before it: "+action.Text+".")
	}
}

func (d *Diagnosis) firstBreach(f *record.Finding) *record.Event {
	if len(f.Breaks) == 0 {
		return nil
	}
	if v := d.lane.Violation(f.Breaks[0]); v != nil && v.At >= f.From && v.At <= f.To {
		return d.lane.Event(v.Event)
	}
	return nil
}

const longestOnset = record.Time(2 * time.Minute)

// onset returns when the incident around a mistake began, which is the start of
// the earliest finding that was then open.
func (d *Diagnosis) onset(f *record.Finding, at record.Time) record.Time {
	onset := at
	for _, other := range d.Findings {
		if other != f && other.Subject == f.Subject && other.From <= at && at <= other.To {
			onset = min(onset, other.From)
		}
	}
	return max(onset, at-longestOnset)
}

// meanwhile lists what happened while a finding was open, except for the events
// that are already in begin.
func (d *Diagnosis) meanwhile(f *record.Finding, begin *chain, until record.Time) []Link {
	c := d.newChain()
	for _, delay := range d.mainDelays(f) {
		if e := d.lane.Event(delay.Cause); e != nil && e.At <= until {
			c.follow(e)
		}
	}
	if f.To <= until {
		c.follow(d.lane.Event(f.Closed))
	}
	if f.Subject == "" || d.lane.Fleet == nil || d.lane.Fleet.Abridged {
		c.narrate(f.From, min(f.To, until))
	}
	return slices.DeleteFunc(c.links(), func(link Link) bool {
		return begin.sentences[link.Event] != "" || link.At < f.From && !isAction(d.lane.Event(link.Event))
	})
}

// withLandmarks adds a finding's landmarks, each with the decision that the controller made there.
func (d *Diagnosis) withLandmarks(f *record.Finding, links []Link, until record.Time) []Link {
	if f.Mistake != 0 {
		return links
	}
	c := d.newChain()
	decided := func(at record.Time) {
		within := at + max(2*d.lane.Loop.Period, record.Late)
		if e := first(d.during(at, min(within, until)), d.own(record.Decide)); e != nil && d.lane.Event(e.Reconcile) != nil {
			for _, step := range d.steps(d.lane.Event(e.Reconcile)) {
				if step.Reason == record.FromGauge || step == e {
					c.add(step)
				}
			}
		}
	}
	decided(f.From)
	for _, mark := range f.Landmarks {
		if mark.At <= until {
			links = append(links, Link{At: mark.At, Text: capitalized(mark.Text) + "."})
			if mark.Kind != record.Settling {
				decided(mark.At)
			}
		}
	}
	return inOrder(append(links, c.links()...))
}

// inOrder sorts links by time and, within an instant, by event.
func inOrder(links []Link) []Link {
	slices.SortStableFunc(links, func(a, b Link) int {
		if a.At != b.At || a.Event == 0 || b.Event == 0 {
			return cmp.Compare(a.At, b.At)
		}
		return cmp.Compare(a.Event, b.Event)
	})
	return slices.Compact(links)
}

// aroundBreach explains a violation that no part has described. It says how the
// controller left things, and which faults had occurred.
func (d *Diagnosis) aroundBreach(breach *record.Event, begin *chain) []Explanation {
	var stack []Link
	if t := d.run.Trial; t != nil && breach.At == d.lane.End {
		for _, frame := range t.Stack {
			stack = append(stack, Link{breach.At, breach.ID, frameSentence(frame)})
		}
	}
	left, faults := d.newChain(), d.newChain()
	if reconcile := d.lastReconcile(breach); reconcile != nil && breach.At == d.lane.End && stack == nil {
		left.addFinalReconcile(reconcile)
	}
	named := map[int]bool{}
	for i := range d.lane.Events[:breach.ID] {
		e := &d.lane.Events[i]
		if e.Type != record.Action || named[e.Entry] || d.run.Timeline[e.Entry-1].Part == record.AtSetpoint {
			continue
		}
		named[e.Entry] = true
		if begin.sentences[e.ID] == "" && left.sentences[e.ID] == "" {
			faults.add(e)
			if hit := first(d.after(e), func(h *record.Event) bool {
				return h.Fault == e.ID && h.Type != record.Cache || h.Cause == e.ID && h.Type == record.Crash
			}); hit != nil {
				faults.add(hit)
			}
		}
	}
	return []Explanation{
		{Question: "Where in the code?", Links: stack},
		{Question: "What did the controller do last?", Links: left.links()},
		{Question: "Which other faults had occurred by then?", Links: faults.links()},
	}
}

// lastReconcile returns the last failed reconcile before an event, ignoring keys
// that later succeeded. If there is none, it returns the last reconcile.
func (d *Diagnosis) lastReconcile(e *record.Event) *record.Event {
	before, over := d.before(e), map[string]bool{}
	for i := len(before) - 1; i >= 0; i-- {
		if done := &before[i]; done.Type == record.Done && !over[done.Name] {
			over[done.Name] = true
			if done.Error != "" {
				return d.lane.Event(done.Reconcile)
			}
		}
	}
	return last(before, func(e *record.Event) bool { return e.Type == record.Reconcile })
}

// addFinalReconcile adds the last reconcile: what triggered it, what it wrote, and
// how it ended.
func (c *chain) addFinalReconcile(reconcile *record.Event) {
	c.follow(reconcile)
	steps := c.steps(reconcile)
	wrote := false
	for _, e := range steps {
		if e.Type == record.Change {
			wrote = true
			c.add(e)
		}
	}
	if len(steps) == 0 || steps[len(steps)-1].Type != record.Done {
		c.sentences[reconcile.ID] += " It never ended."
		return
	}
	done, ending := steps[len(steps)-1], "That was the last reconcile. It changed nothing, and returned "
	if wrote {
		ending = "That was the last reconcile. It returned "
	}
	timer := first(c.during(done.At, done.At), func(e *record.Event) bool { return e.Type == record.Enqueue && e.Cause == done.ID && e.Wait > 0 })
	switch {
	case done.Error != "":
		c.add(done)
	case timer != nil:
		c.addText(done, ending+"a requeue in "+timer.Wait.String()+".")
	default:
		c.addText(done, ending+"no error and no requeue.")
	}
}

func frameSentence(f record.Frame) string {
	name := f.Function[strings.LastIndexByte(f.Function, '/')+1:]
	if strings.HasPrefix(f.Function, "created by ") {
		return "Started by " + strings.TrimPrefix(name, "created by ") + ", at " + f.Where() + "."
	}
	return "In " + name + ", at " + f.Where() + "."
}

// withoutMiddle shortens a long explanation to its beginning and its end. From the
// middle it keeps only a few steps: timeline entries, and steps that follow a long
// pause, such as an expired deadline.
func (d *Diagnosis) withoutMiddle(links []Link) []Link {
	const head, tail, mostKept = 16, 12, 4
	if len(links) <= head+tail+1 {
		return links
	}
	middle := links[head : len(links)-tail]
	longSilence := (links[len(links)-1].At - links[0].At) / 4
	var kept, omitted []Link
	for i, link := range middle {
		stands := link.Event != 0 && isAction(d.lane.Event(link.Event)) || link.At-links[head+i-1].At > longSilence
		if stands && len(kept) < mostKept {
			kept = append(kept, link)
		} else {
			omitted = append(omitted, link)
		}
	}
	if len(omitted) <= 1 {
		return links
	}
	note := Link{At: omitted[0].At, Text: fmt.Sprintf("%d more steps are left out here; `loopsim run --trace` shows them.", len(omitted))}
	kept = slices.Insert(kept, slices.Index(middle, omitted[0]), note)
	return slices.Concat(links[:head], kept, links[len(links)-tail:])
}
