package deck

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// The headings of a lesson that slides use.
const (
	questionHeading = "The question"
	watchHeading    = "What to watch"
	fixHeading      = "The fix"
)

// Runs returns how many scenarios the deck shows.
func (d *Deck) Runs() (n int) {
	for i := range d.Items {
		if d.Items[i].Kind == Scenario {
			n++
		}
	}
	return n
}

// Fill adds the slides of a loaded deck. It runs one scenario at a time, and calls ran with each recording.
func (d *Deck) Fill(slides *plots.Deck, ran func(*record.Recording)) error {
	report(d.root.Key("title"), slides.AddCard(plots.Card{Title: d.Title, Text: d.Subtitle}, d.Notes))
	for i := range d.Items {
		if it := &d.Items[i]; it.Kind == Scenario {
			it.addScenario(slides, ran)
		} else {
			report(it.place, slides.AddCard(it.card(), it.notes))
		}
		if _, err := d.root.Problems(); err != nil && slides.Slides() == plots.MaxSlides {
			break
		}
	}
	_, err := d.root.Problems()
	return err
}

// asKeys names the keys of a deck file in a message that names the flags of `loopsim plot`.
var asKeys = strings.NewReplacer("--only", "lanes", "--", "")

// report reports why a slide could not be added.
func report(place spec.Value, err error) {
	switch {
	case err == nil:
	case errors.Is(err, plots.ErrCrowded):
		place.Fail(err.Error(), "shorten the text or the longest line of code, or split it into two slides")
	case errors.Is(err, plots.ErrTooManySlides):
		place.Fail(err.Error(), "split the deck in two, or use fewer builds")
	default:
		what, hint, _ := strings.Cut(asKeys.Replace(err.Error()), ": ")
		place.Fail(what, cmp.Or(hint, "change this figure"))
	}
}

// card returns the slide of an item that has no scenario.
func (it *Item) card() plots.Card {
	c := plots.Card{Title: it.Title, Text: it.markdown, Before: it.before.listing, After: it.after.listing, Commands: it.commands, Picture: it.picture}
	if it.Kind == Exercise {
		c.Kicker = strings.TrimSuffix("Exercise, "+it.minutes(), ", ")
	}
	return c
}

func (it *Item) minutes() string {
	if it.Takes == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f min", it.Takes.Minutes())
}

func (it *Item) sectionText(s section, heading string) string {
	if !s.ofLesson {
		return s.text
	}
	text := it.lessonSection(heading)
	if heading == fixHeading { // the rest is detail, for a reader
		text, _, _ = strings.Cut(text, "\n\n")
	}
	return text
}

// speakersNotes returns the item's notes or, if neither it nor its first figure has any, the text of its lesson.
func (it *Item) speakersNotes() string {
	if it.notes != "" || len(it.figures) > 0 && it.figures[0].notes != "" {
		return it.notes
	}
	notes := strings.TrimSpace(it.lessonSection(questionHeading) + "\n\n" + it.lessonSection(watchHeading) + "\n\n" + it.lessonSection(fixHeading))
	return cmp.Or(notes, it.lessonText)
}

func (it *Item) addScenario(slides *plots.Deck, ran func(*record.Recording)) {
	if question := it.sectionText(it.question, questionHeading); question != "" {
		// Many titles give the answer away, so the title first appears on the figure.
		report(it.place.Key("question"), slides.AddCard(plots.Card{Kicker: cmp.Or(it.Chapter, questionHeading), Text: question}, ""))
	}
	r := it.run(it.lanesToRun(), nil)
	ran(r)
	it.addFigures(slides, r)

	fix := plots.Card{Kicker: fixHeading, Text: it.sectionText(it.fix, fixHeading), Before: it.before.listing, After: it.after.listing, Commands: it.commands}
	hasCode := fix.Before != nil || fix.After != nil
	if hasCode && !it.fix.ofLesson {
		fix.Kicker, fix.Title, fix.Text = "", cmp.Or(fix.Text, fixHeading), ""
	} else if hasCode {
		fix.Kicker, fix.Title = "", fixHeading
	}
	if fix.Text != "" || hasCode || fix.Commands != nil {
		report(it.place.Key("fix"), slides.AddCard(fix, it.lessonSection(fixHeading)))
	}
}

// lanesToRun returns the lanes that the item's figures show, or nil for all.
func (it *Item) lanesToRun() (lanes []string) {
	figures := it.allFigures()
	for i := range figures {
		if figures[i].lanes == nil {
			return nil
		}
		lanes = append(lanes, figures[i].lanes...)
	}
	return lanes
}

func (it *Item) addFigures(slides *plots.Deck, r *record.Recording) {
	figures, notes := it.allFigures(), it.speakersNotes()
	for i := range figures {
		f := &figures[i]
		shown := withLanes(r, f.lanes)
		if o, ok := f.options(slides.Options(), shown); ok {
			report(f.place, addFigure(slides, shown, o, strings.TrimSpace(notes+"\n\n"+f.notes)))
		}
		notes = ""
	}
}

func addFigure(slides *plots.Deck, r *record.Recording, o plots.Options, notes string) error {
	s, err := Refocused(r, o)
	if err != nil {
		return err
	}
	if s != nil {
		r = lab.Run(s, record.Brief)
	}
	return slides.AddFigure(r, o, notes)
}

// allFigures returns the item's figures. Each takes from the item the keys that it leaves out, and that its kind can use.
func (it *Item) allFigures() []figure {
	shared := it.figure
	shared.notes = ""
	if it.figures == nil {
		return []figure{shared}
	}
	figures := slices.Clone(it.figures)
	for i := range figures {
		f := &figures[i]
		f.title, f.subtitle = cmp.Or(f.title, shared.title), cmp.Or(f.subtitle, shared.subtitle)
		f.lanes, f.highlight = listOr(f.lanes, shared.lanes), listOr(f.highlight, shared.highlight)
		switch f.kind {
		case plots.Loop, plots.Compare:
			if shared.build == plots.ByLanes {
				f.build = cmp.Or(f.build, shared.build)
			}
			continue
		case plots.Cluster:
			f.at = cmp.Or(f.at, shared.at)
			if f.at != "" {
				continue
			}
		case "", plots.Response:
			f.signals, f.layout = listOr(f.signals, shared.signals), cmp.Or(f.layout, shared.layout)
		case plots.Sequence, plots.Timeline:
		}
		f.from, f.to, f.build = cmp.Or(f.from, shared.from), cmp.Or(f.to, shared.to), cmp.Or(f.build, shared.build)
	}
	return figures
}

func listOr(list, otherwise []string) []string {
	if list == nil {
		return otherwise
	}
	return list
}

// options returns how to draw the figure of a run, or reports why it cannot be drawn.
func (f *figure) options(o plots.Options, r *record.Recording) (_ plots.Options, ok bool) {
	o.Kind, o.Layout, o.Build = f.kind, cmp.Or(f.layout, o.Layout), cmp.Or(f.build, o.Build)
	o.Title, o.Subtitle, o.Highlight, o.EachLane = f.title, f.subtitle, f.highlight, f.lanes != nil
	for _, typed := range f.signals {
		if i := decl.Index(r.SignalNames(), typed); i >= 0 {
			typed = r.SignalNames()[i]
		}
		o.Signals = append(o.Signals, typed)
	}
	ok = true
	readTime := func(key, text string, t *record.Time) {
		if text == "" {
			return
		}
		var problem *decl.Problem
		*t, problem = r.Parse(text)
		if problem != nil {
			f.place.Key(key).Fail(key+": "+problem.What, problem.Hint)
			ok = false
		}
	}
	readTime("from", f.from, &o.From)
	readTime("to", f.to, &o.To)
	readTime("at", f.at, &o.At)
	o.Uncropped = f.from != "" && o.From == 0
	return o, ok
}
