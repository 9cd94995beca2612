package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

func (e *Engine) lane(q *Request) (int, error) {
	i := slices.IndexFunc(e.run.Lanes, func(l record.Lane) bool { return l.Name == q.Lane })
	if i < 0 {
		return 0, fmt.Errorf("the run has no lane %q", q.Lane)
	}
	return i, nil
}

func (e *Engine) choices(q *Request) (*Response, error) {
	r := e.run
	lane, err := e.lane(q)
	if err != nil {
		return nil, err
	}
	at, err := experiment.JustAfter(r, e.cursor(q))
	if err != nil {
		return nil, err
	}
	c := &Choices{Title: "Inject at " + r.Tick(at), At: at.Seconds(), Offers: []Offer{}}
	c.Actions, err = experiment.Actions(r, e.cursor(q))
	if q.Target == nil {
		return &Response{Choices: c}, err
	}
	c.Title = fmt.Sprintf("%s in %s, at %s", describeTarget(&r.Lanes[lane], q.Target), q.Lane, r.Stamp(at))
	for _, o := range e.trial.Offers(r, lane, *q.Target, at) {
		offer := Offer{Text: o.What, Here: experiment.Experiment{o.Revision}.String()}
		o.Lanes = e.trial.LanesAlike(r, *q.Target, o)
		if len(o.Lanes) > 1 {
			if len(o.Lanes) == len(r.Lanes) {
				o.Lanes = nil
			}
			offer.Everywhere = experiment.Experiment{o.Revision}.String()
		}
		c.Offers = append(c.Offers, offer)
	}
	return &Response{Choices: c}, err
}

func describeTarget(l *record.Lane, t *experiment.Target) string {
	switch e := l.Event(t.Event); {
	case e != nil && e.Type == record.Call:
		return "The " + e.Verb + " call for " + cmp.Or(e.Name, e.Kind)
	case e != nil:
		return "The event for " + e.Name
	case t.To.Name != "":
		return "The link from " + t.Name + " to " + t.To.Name
	default:
		return t.Name
	}
}

// why explains the state at the cursor. At the end it gives what `loopsim why` does.
func (e *Engine) why(q *Request) (*Response, error) {
	lane, err := e.lane(q)
	if err != nil {
		return nil, err
	}
	r, l, at := e.run, &e.run.Lanes[lane], e.cursor(q)
	d, why := diagnosis.Of(r, l), &Why{Title: fmt.Sprintf("Why, in %s at %s", l.Name, r.Stamp(at)), Sections: []Section{}}
	var explanations []diagnosis.Explanation
	var whatIfs []lab.WhatIf
	if at >= l.End && len(d.Findings) > 0 {
		why.Title = l.Summary.Verdict.Mark() + " " + l.Name + ": " + l.Summary.String() + "."
		explanations, whatIfs = d.Explain(), lab.WhatIfsOf(r, lane)
	} else {
		explanations = d.ExplainAt(at)
	}
	for _, x := range explanations {
		section := Section{Heading: x.Question, Lines: []Line{}}
		for _, link := range x.Links {
			section.Lines = append(section.Lines, Line{r.Stamp(link.At), &link.At, link.Text})
		}
		why.Sections = append(why.Sections, section)
	}
	if len(whatIfs) > 0 {
		section := Section{Heading: lab.WhatIfHeading}
		for _, w := range whatIfs {
			section.Lines = append(section.Lines, Line{Label: w.Verdict.Mark(), Text: w.Sentence()})
		}
		why.Sections = append(why.Sections, section)
	}
	return &Response{Why: why}, nil
}
