package deck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/exercises"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// The limits on a deck, beside [plots.MaxSlides].
const (
	MaxItems   = 200
	MaxFigures = 12
)

// Deck is a checked deck file.
type Deck struct {
	Title, Subtitle, Notes string
	Items                  []Item
	// Files are the paths of the files that it has read.
	Files []string

	file, theme string
	root        spec.Value
}

// Kind says what an item of a deck is.
type Kind int

// The kinds of item.
const (
	Text Kind = iota
	Scenario
	Exercise
)

// Item is one entry under a deck's slides. It may become several slides.
type Item struct {
	Kind Kind
	// Name is that of a lesson, a scenario's file or an exercise. Only a lesson has a Chapter.
	Name, Chapter string
	// Title is the item's own, or else that of its lesson or exercise.
	Title string
	// At is the time from the start of the deck. Takes is zero in a deck that is not timed.
	At, Takes time.Duration

	// figure has the options that the item's figures share.
	figure
	figures                                     []figure
	lesson, scenario, exercise, markdown, image string
	question, fix                               section
	before, after                               code
	commands                                    []string
	seed                                        string

	// lessonText is the Markdown of the item's scenario.
	lessonText string
	picture    *plots.Picture
	// Once the deck is loaded, an item of the kind Scenario has one of these.
	parsed   *spec.Scenario
	recorded *record.Recording
}

// figure says how to draw a run.
type figure struct {
	kind                      plots.Kind
	layout                    plots.Layout
	build                     plots.Build
	title, subtitle           *string
	lanes, highlight, signals []string
	from, to, at, notes       string
	place                     spec.Value
}

// section is the text of a question or a fix.
type section struct {
	text string
	// ofLesson asks for the lesson's own text.
	ofLesson bool
}

// Is reports whether a file is a deck, and not a scenario.
func Is(data []byte) bool { return spec.HasKey(data, "slides") }

// Track returns a built-in deck.
func Track(name string) *Deck {
	name, data, _ := tracks.File(name)
	d, err := Read(name+".yaml", data)
	if err != nil {
		panic(err) // the tracks are compiled in, and tested
	}
	return d
}

// Read reads a deck, but not yet the files that it names. An error is always [spec.Problems].
func Read(file string, data []byte) (*Deck, error) {
	d := &Deck{file: file}
	if !Is(data) && spec.HasKey(data, "controllers") {
		return nil, spec.Problems{{File: file, What: "this is a scenario, not a deck", Hint: "name it under slides in a deck file, or draw it with `loopsim plot`"}}
	}
	d.root = spec.Format{Noun: "deck", Start: "a deck needs a title and slides; `loopsim new FILE --from talk` writes one to start from", Fields: d.fields()}.Read(file, data)
	slides := d.root.Key("slides")
	for _, item := range slides.SwallowedItems() {
		item.Fail("this slide is empty, because # starts a comment", "put the Markdown in quotes")
	}
	places := slides.Items()
	if _, err := d.root.Problems(); err != nil {
		return nil, err
	}
	if len(places) == 0 {
		slides.Fail("the deck has no slides", "list some lessons or scenarios, as in slides: [missed-event]")
	}
	if len(places) > MaxItems {
		places[MaxItems].Fail(fmt.Sprintf("this item is past the limit of %d", MaxItems), "split the deck in two")
		places = nil
	}
	lessons, at := scenarios.List(), time.Duration(0)
	for i, place := range places {
		it := &d.Items[i]
		it.place, it.At, at = place, at, at+it.Takes
		it.identify(lessons)
		it.checkKeys()
		it.checkText()
	}
	d.root.WarnIfCutShort(textKeys...)
	_, err := d.root.Problems()
	return d, err
}

// Takes returns how long the whole deck lasts, or zero if it is not timed.
func (d *Deck) Takes() time.Duration {
	last := d.Items[len(d.Items)-1]
	return last.At + last.Takes
}

// Clock formats an item's start as hours and minutes.
func (it *Item) Clock() string {
	return fmt.Sprintf("%d:%02d", it.At/time.Hour, it.At%time.Hour/time.Minute)
}

// identify works out what the item is, and takes its title and text from its lesson or exercise.
func (it *Item) identify(lessons []scenarios.Listing) {
	if strings.HasPrefix(it.scenario, "#") || strings.Contains(it.scenario, "\n") { // a bare text
		it.markdown, it.scenario = it.scenario, ""
	}
	it.Name = cmp.Or(it.lesson, it.scenario, it.exercise)
	lesson := decl.Index(scenarios.Names(), it.Name)
	switch {
	case len(slices.DeleteFunc([]string{it.lesson, it.scenario, it.exercise, it.markdown + it.image}, func(s string) bool { return s == "" })) > 1:
		it.place.Fail("an item can be only one of a lesson, a scenario, an exercise and a slide of Markdown", "make each an item of its own")
	case it.exercise != "":
		e, err := exercises.Find(it.exercise)
		if err != nil {
			it.place.Key("exercise").Fail(fmt.Sprintf("there is no exercise %q", it.exercise), decl.Suggest(it.exercise, exercises.Names()))
			return
		}
		it.Kind, it.Name, it.Title, it.markdown = Exercise, e.Name, e.Title, e.Task()
		for _, verb := range []string{"start", "check", "hint"} {
			it.commands = append(it.commands, "loopsim exercise "+verb+" "+e.Name)
		}
	case lesson >= 0:
		l := lessons[lesson]
		it.Kind, it.Name, it.Title, it.Chapter, it.lessonText = Scenario, l.Name, l.Title, l.Chapter, l.Text
	case it.Name != "":
		it.Kind = Scenario
	case it.markdown+it.image == "" && it.title == nil && it.commands == nil && !it.before.isGiven() && !it.after.isGiven():
		it.place.Fail("this item has nothing to show", "give it a lesson, a scenario, an exercise, markdown or an image")
	}
	if it.title != nil {
		it.Title = *it.title
	}
}

// textKeys are the keys, at any level, that hold a user's prose.
var textKeys = []string{"title", "subtitle", "notes", "markdown", "question", "fix"}

// checkText warns of text that would not be shown as it was written.
func (it *Item) checkText() {
	for _, place := range append(it.place.Key("figures").Items(), it.place) {
		place.WarnIfCutShort(textKeys...)
	}
	for key, text := range map[string]string{"markdown": it.markdown, "question": it.question.text, "fix": it.fix.text} {
		if what := (plots.Card{Text: text}).Unsupported(); what != "" {
			it.place.Key(key).Warn("a slide's Markdown cannot show "+what, "save it as a PNG file, and name that with the key image")
		}
	}
}

// checkKeys refuses the keys that the item would ignore.
func (it *Item) checkKeys() {
	figures := it.place.Key("figures").Items()
	for i, place := range figures {
		it.figures[i].place = place
	}
	if len(figures) > MaxFigures {
		figures[MaxFigures].Fail(fmt.Sprintf("this figure is past the limit of %d in one item", MaxFigures), "make a second item")
	}
	if kind := it.place.Key("kind"); kind.IsGiven() && len(figures) > 0 {
		kind.Fail("an item has either a kind or a list of figures", "add the kind to figures")
	}
	if it.Kind == Scenario {
		return
	}
	for _, f := range slices.Concat(it.runFields(), it.drawingFields()) {
		if key := it.place.Key(f.Name); key.IsGiven() {
			key.Fail(f.Name+" is for a lesson or a scenario, and this item has neither", "remove it, or name one with lesson or scenario")
		}
	}
}

// lessonSection returns what the item's lesson says under a heading.
func (it *Item) lessonSection(heading string) string {
	_, rest, _ := strings.Cut(it.lessonText, "## "+heading+"\n")
	text, _, _ := strings.Cut(rest, "\n## ")
	return strings.TrimSpace(text)
}
