package cluster

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// readings is the plant in a few lines: the signals that the run is about, and the status that each part reports.
type readings struct {
	*View
	signals []record.Signal
	topics  []record.Topic
	// lines says how many lines the text of each topic can need.
	lines []int
	// nameWidth is the width of the column of names.
	nameWidth float64
	area      Rect
	rows      int
}

const (
	readingHeight = 28
	// The first signal is what the run is about, and is larger.
	headlineHeight = 42
	mostReadings   = 6
)

func newReadings(v *View) *readings {
	l, run := v.lane, v.run
	r := &readings{View: v, topics: l.Topics()}
	candidates := append([]record.Signal{run.Signal(run.Output)}, run.Dials()...)
	if l.IsFleet() {
		// The controller's and the API server's own boxes show the rest.
		candidates = append(candidates, slices.DeleteFunc(run.FleetSignals(), func(s record.Signal) bool {
			return s.Unit.IsQueued() || s.Unit.IsCached() || s.Unit.IsRate()
		})...)
	}
	for _, s := range candidates {
		isTopic := slices.ContainsFunc(r.topics, func(t record.Topic) bool { return t.Name() == s.Title() })
		isShown := slices.ContainsFunc(r.signals, func(shown record.Signal) bool { return shown.Name == s.Name || shown.Setpoint == s.Name && !s.Demand })
		// An entity of that name says the same, and more.
		isEntity := l.EntityKind(s.Title()) != nil && l.EntityKind(s.Title()).Display == record.AsRows
		if run.Series(l, s.Name) != nil && !isTopic && !isShown && !isEntity && len(r.signals) < mostReadings {
			r.signals, r.nameWidth = append(r.signals, s), max(r.nameWidth, plain(bodySize, Muted).width(record.InWords(s.Title())))
		}
	}
	r.topics = r.topics[:min(len(r.topics), mostReadings-len(r.signals))]
	for _, t := range r.topics {
		r.nameWidth = max(r.nameWidth, plain(bodySize, Muted).width(t.Name()))
	}
	r.nameWidth = math.Ceil(min(r.nameWidth, v.frame.plant.W/2)) + 12
	for _, t := range r.topics {
		lines := 1
		if slices.ContainsFunc(t, func(s record.StatusRow) bool { return bold(smallSize, Ink).width(s.Text) > v.frame.plant.W-r.nameWidth }) {
			lines = 2
		}
		r.lines = append(r.lines, lines)
	}
	if len(r.signals)+len(r.topics) == 0 {
		return nil
	}
	return r
}

func (r *readings) rowHeight(row int) float64 {
	if row == 0 && len(r.signals) > 0 {
		return headlineHeight
	}
	if row < len(r.signals) {
		return readingHeight
	}
	return readingHeight + float64(r.lines[row-len(r.signals)]-1)*(bodySize+3)
}

// heights has a layout for each number of rows.
func (r *readings) heights() (heights []float64) {
	sum := 0.0
	for row := range len(r.signals) + len(r.topics) {
		sum += r.rowHeight(row)
		heights = append(heights, sum)
	}
	slices.Reverse(heights)
	return heights
}

func (r *readings) place(layout int, area Rect) {
	r.area, r.rows = area, len(r.signals)+len(r.topics)-layout
}

func (r *readings) draw(m *moment) {
	area := r.area
	for row := range r.rows {
		area.H = r.rowHeight(row)
		x, y, width := area.X+r.nameWidth, area.Y+readingHeight/2, area.W-r.nameWidth
		b := Box{Rect: area}
		var name, text string
		if row < len(r.signals) {
			s := r.signals[row]
			b.ID, name = "signal/"+s.Name, record.InWords(s.Title())
			text, b.Health = r.value(m, s)
			y = area.midY()
			b.Lines = appendText(nil, bold(min(area.H-6, 32), toneOf(b.Health, Ink)).line(x, y, width, text))
		} else {
			topic := r.topics[row-len(r.signals)]
			status, known := topic.At(m.now.At, m.now.After)
			b.ID, name, text = "status/"+topic.Name(), topic.Name(), status.Text
			if status.Bad {
				b.Health = record.Warning
			}
			if !known {
				text, b.Health = "", record.Healthy
			}
			style := font{bodySize, status.Bad, toneOf(b.Health, Ink)}
			b.Lines = style.paragraph(x, y, width, r.lines[row-len(r.signals)], text, firstClause(text))
			if b.Lines == nil {
				b.Lines = appendText(nil, style.line(x, y, width, text))
			}
		}
		b.Title, b.Description = plain(bodySize, Muted).line(area.X, y, r.nameWidth-12, name), describe(name, text)
		m.add(b)
		area.Y += area.H
	}
}

// value returns a signal's value, with its setpoint if it has one.
func (r *readings) value(m *moment, s record.Signal) (string, record.Health) {
	value := r.run.Series(r.lane, s.Name).AsOf(m.now).Value
	text := format(value, s.Unit)
	if s.Phrase != "" {
		text = format(value, withoutRate(s.Unit)) + " " + s.Phrase
	}
	if s.Setpoint == "" {
		return text, record.Healthy
	}
	setpoint, health := r.run.Signal(s.Setpoint), record.Healthy
	wanted := r.run.Series(r.lane, s.Setpoint).AsOf(m.now).Value
	if s.Unit.IsCount() && (value < wanted || value > wanted && !setpoint.Demand) {
		health = record.Warning
	}
	if setpoint.Demand {
		return text, health
	}
	return text + ", " + setpoint.Title() + " " + format(wanted, s.Unit), health
}

// withoutRate returns the unit for a value whose phrase already says "a second".
func withoutRate(unit record.Unit) record.Unit {
	if unit.IsRate() {
		return ""
	}
	return unit
}

// format writes a value for reading.
func format(value float64, unit record.Unit) string {
	if unit.IsShare() {
		return percentage(value)
	}
	return record.Value(value).Format(unit)
}

func percentage(share float64) string { return record.Number(100*share) + "%" }
