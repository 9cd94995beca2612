package plots

import (
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// Deck builds a PDF from figures and text cards.
type Deck struct {
	options Options
	views   []scene.View
}

// NewDeck returns an empty deck, whose pages have the theme and size of o.
func NewDeck(o Options) (*Deck, error) {
	o.Format = PDF
	return &Deck{options: o}, o.Check()
}

// AddCard adds a page of text.
func (d *Deck) AddCard(c Card) { d.views = append(d.views, layOutCard(c, d.options).Whole()) }

// AddFigure adds a page with a figure of a run.
func (d *Deck) AddFigure(r *record.Recording, kind Kind) error {
	o := d.options
	o.Kind = kind
	if err := o.Check(); err != nil {
		return err
	}
	o, err := o.resolve(r)
	if err != nil {
		return err
	}
	views, err := frames(r, o)
	d.views = append(d.views, views...)
	return err
}

// Pages returns the number of pages.
func (d *Deck) Pages() int { return len(d.views) }

// File returns the PDF. The deck must have at least one page, and the first page gives the PDF its title.
func (d *Deck) File() File { return encode(d.views, d.options)[0] }
