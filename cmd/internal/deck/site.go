package deck

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/sim/record"
)

// PageNames returns a distinct name for the page of each item that has a scenario, in order.
func (d *Deck) PageNames() (names []string) {
	taken := map[string]bool{"index": true}
	for i := range d.Items {
		if d.Items[i].Kind != Scenario {
			continue
		}
		file := filepath.Base(d.Items[i].Name)
		stem := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
				return unicode.ToLower(r)
			}
			return '-'
		}, cmp.Or(strings.TrimSuffix(file, filepath.Ext(file)), "scenario"))
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(stem, "-", n)
		}
		taken[name], names = true, append(names, name)
	}
	return names
}

// Entries runs the scenarios of a loaded deck, and returns the index of its site. It calls ran with each recording.
// A site is for the audience, so it has none of the speaker's notes.
func (d *Deck) Entries(ran func(*record.Recording)) (entries []plots.Entry, runs []*record.Recording) {
	names := d.PageNames()
	for i := range d.Items {
		it := &d.Items[i]
		e := plots.Entry{Card: it.card()}
		switch it.Kind {
		case Scenario:
			e.Run = it.run(it.lanes, runs)
			e.Run.Name, e.Run.Title = names[len(runs)], cmp.Or(it.Title, e.Run.Title)
			e.Title, e.Text = cmp.Or(e.Run.Title, e.Run.Name), cmp.Or(it.question.text, it.lessonSection(questionHeading))
			e.Heading, e.Kicker = it.Chapter, e.Run.Name
			runs = append(runs, e.Run)
			ran(e.Run)
		case Exercise:
			e.Title = "Exercise: " + e.Title
		case Text:
		}
		if d.Takes() > 0 {
			e.Heading, e.Kicker = "", strings.TrimSuffix(it.Clock()+", "+it.minutes(), ", ")
		}
		entries = append(entries, e)
	}
	return entries, runs
}
