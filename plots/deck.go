package plots

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// Markdown is a format for decks alone.
const Markdown Format = "md"

// DeckFormats are the formats of a deck.
var DeckFormats = []Format{PDF, HTML, Markdown}

// MaxSlides is the length of the longest deck.
const MaxSlides = 500

// The reasons why a slide cannot be added, besides those of [Draw].
var (
	ErrCrowded       = errors.New("this does not fit on a slide")
	ErrTooManySlides = fmt.Errorf("with this, the deck is past the limit of %d slides", MaxSlides)
)

// Deck builds a presentation from figures and cards.
type Deck struct {
	format  Format
	options Options
	slides  []slide
	lacking []rune
}

type slide struct {
	view scene.View
	// card is nil for a figure, which has a title instead.
	card  *Card
	title string
	// notes are the speaker's, in Markdown.
	notes string
	// motion holds the frames that lead up to the view, in a format that can play them.
	motion []scene.View
}

// NewDeck returns an empty deck in one of the [DeckFormats], whose pages have the theme and size of o.
func NewDeck(format Format, o Options) (*Deck, error) {
	o.Format = PDF
	return &Deck{format: format, options: o}, o.Check()
}

// Options returns the options that each figure starts from.
func (d *Deck) Options() Options { return d.options }

// AddCard adds a slide of text.
func (d *Deck) AddCard(c Card, notes string) error {
	s, fits := layOutCard(c, d.options)
	if !fits {
		return ErrCrowded
	}
	if d.format != Markdown {
		d.noteLacking(d.options.lacking(c.texts()))
	}
	return d.add(slide{view: s.Whole(), card: &c, title: s.Title, notes: notes})
}

// AddFigure adds a slide with a figure of a run, or one for each frame of its build. The first gets the notes.
func (d *Deck) AddFigure(r *record.Recording, o Options, notes string) error {
	if err := o.Check(); err != nil {
		return err
	}
	d.noteLacking([]rune(Undrawable(r, o)))
	o, err := o.resolve(r)
	if err != nil {
		return err
	}
	title := *o.Title
	if d.format == Markdown { // the title is a heading, which the speaker can edit
		o.Title = new("")
	}
	views, err := frames(r, o)
	for i := 0; err == nil && i < len(views); i++ {
		s := slide{view: views[i], title: title, notes: notes}
		if d.format == HTML && o.Kind == Cluster && o.Build == Still {
			s.motion = leadUp(r, o)
		}
		notes, err = "", d.add(s)
	}
	return err
}

// leadUp returns the frames in which a cluster plays up to the moment that its figure shows.
func leadUp(r *record.Recording, o Options) []scene.View {
	r = o.narrow(r)
	lanes := shownLanes(r, o)
	o.Until = o.At
	if o.At == record.Never {
		o.Until = newClusterFigure(newFigure(r, o, lanes)).keyTime()
	}
	if o.Until <= o.From {
		return nil
	}
	views := clusterFrames(r, o, lanes)
	return views[:len(views)-1]
}

func (d *Deck) add(s slide) error {
	if len(d.slides) == MaxSlides {
		return ErrTooManySlides
	}
	d.slides = append(d.slides, s)
	return nil
}

func (d *Deck) noteLacking(characters []rune) {
	for _, c := range characters {
		if !slices.Contains(d.lacking, c) {
			d.lacking = append(d.lacking, c)
		}
	}
}

// Lacking returns the characters on the slides that the font cannot draw.
func (d *Deck) Lacking() []rune { return d.lacking }

// Slides returns the number of slides.
func (d *Deck) Slides() int { return len(d.slides) }

// Files returns the deck's own file. Markdown also has pictures, which belong in the given folder beside it. The
// deck must have a slide, and the first gives the file its title.
func (d *Deck) Files(folder string) (deck File, pictures []Page) {
	switch d.format {
	case HTML:
		return d.writeHTML, nil
	case Markdown:
		return d.markdown(folder)
	default:
		views := make([]scene.View, len(d.slides))
		for i := range views {
			views[i] = d.slides[i].view
		}
		return encode(views, d.options)[0], nil
	}
}
