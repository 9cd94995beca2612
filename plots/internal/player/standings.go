package player

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// topicRow is a row of a card.
type topicRow struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
	Bad   bool   `json:"bad,omitempty"`
}

// standings tells how a lane's topics stand. Every lane has every row at all times, so no card jumps.
type standings struct {
	run    *record.Recording
	lane   *record.Lane
	names  []string
	topics []record.Topic
}

func newStandings(r *record.Recording, l *record.Lane) standings {
	return standings{r, l, r.TopicNames(), l.Topics()}
}

func (s standings) at(t record.Time) (rows []topicRow) {
	if s.run.IsFleet() {
		for _, row := range s.run.Glance(s.lane, t, func(series record.Series) float64 { return series.At(t) }) {
			rows = append(rows, topicRow{row.Topic, row.Text, row.Bad})
		}
	}
	for _, name := range s.names {
		row := topicRow{Topic: name}
		if i := slices.IndexFunc(s.topics, func(t record.Topic) bool { return t.Name() == name }); i >= 0 {
			if now, stands := s.topics[i].At(t, math.MaxInt32); stands {
				row.Text, row.Bad = now.Text, now.Bad
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// fleetFrames have only rows, and only at the moments that tell a fleet's story.
func fleetFrames(r *record.Recording, l *record.Lane, o Options) (all []frame) {
	times, rows := append(r.FleetSteps(l), o.From, o.To), newStandings(r, l)
	for _, topic := range rows.topics {
		for i, s := range topic {
			if len(topic) <= minShare || i == 0 || s.Bad != topic[i-1].Bad {
				times = append(times, s.At)
			}
		}
	}
	slices.Sort(times)
	for _, t := range slices.Compact(times) {
		if f := (frame{At: t, Fleet: true, Standings: rows.at(t)}); t >= o.From && t <= o.To && (all == nil || !all[len(all)-1].carriesOn(f)) {
			all = append(all, f)
		}
	}
	return all
}
