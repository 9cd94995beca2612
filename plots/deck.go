package plots

import (
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// Deck is a PDF in the making: figures, and cards of words between them.
type Deck struct {
	options Options
	views   []scene.View
}

// NewDeck returns an empty one, whose pages have the theme and the size of some options.
func NewDeck(o Options) (*Deck, error) {
	o.Format = PDF
	return &Deck{options: o}, o.Check()
}

// AddCard adds a page of words.
func (d *Deck) AddCard(c Card) { d.views = append(d.views, layCard(c, d.options).Whole()) }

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

// Pages returns how many it has.
func (d *Deck) Pages() int { return len(d.views) }

// File returns the PDF, which must have a page. It takes its title from the first.
func (d *Deck) File() File { return encode(d.views, d.options)[0] }
