package tui

import (
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// standingBands gives each topic a row, as far as the rows go. The last then has all the rest.
func standingBands(topics []string, rows int) (bands []band) {
	for i, name := range topics[:rows] {
		if i == rows-1 && len(topics) > rows {
			return append(bands, single("also", func(c column) cell { return c.standings(topics[i:]) }))
		}
		bands = append(bands, single(name, func(c column) cell { return standingCell(c.standing(name)) }))
	}
	return bands
}

func (c column) standing(topic string) record.Standing {
	for _, t := range c.topics {
		if s, stands := t.At(c.Now, record.ID(c.Position)); t.Name() == topic && stands {
			return s
		}
	}
	return record.Standing{}
}

func standingCell(s record.Standing) cell { return say(pick(s.Bad, term.Bad, term.Plain), s.Text) }

// standings words several topics in one cell, the bad ones first.
func (c column) standings(topics []string) cell {
	var bad, rest []string
	for _, name := range topics {
		if s := c.standing(name); s.Bad {
			bad = append(bad, name+": "+s.Text)
		} else if s.Text != "" {
			rest = append(rest, name+": "+s.Text)
		}
	}
	return say(pick(bad != nil, term.Bad, term.Plain), strings.Join(append(bad, rest...), "; "))
}

// stepOnStandings marks their changes. In a fleet those follow each cluster, so only
// a turn for the better or the worse is a step.
func (k *track) stepOnStandings() {
	for _, t := range k.topics {
		for i, s := range t {
			if s.At > 0 && (!k.IsFleet() || i == 0 || s.Bad != t[i-1].Bad || s.Topic == record.AlertsTopic) {
				k.steps = append(k.steps, s.At)
			}
		}
	}
	k.tidy()
}

// fleetBands are the rows of lanes that are too many clusters to list.
func fleetBands(t *take) (bands []band) {
	for i, s := range t.Glance(t.lanes[0].Lane, 0, func(record.Series) float64 { return 0 }) {
		bands = append(bands, single(s.Topic, func(c column) cell {
			if s.Topic == "queue" && (c.Down != nil || c.Paused != nil) && len(c.Others) == 0 {
				return c.queue()
			}
			return standingCell(c.run.Glance(c.Lane, c.Now, c.Value)[i])
		}))
	}
	return bands
}
