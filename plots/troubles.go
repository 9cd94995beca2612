package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// This file draws the tracks of a timeline that show what went wrong: incidents, spans, and the waits of the worst
// finding.

// incidentTracks gives each incident a line of text, with a guide down through the tracks. The earliest is highest, so
// that no guide crosses a text.
func (c *laneTracks) incidentTracks() (all []track) {
	const most = 3
	for _, m := range c.incidents(c.lane) {
		all = append(all, c.incidentTrack(m))
	}
	return all[:min(len(all), most)]
}

func (c *laneTracks) incidentTrack(m incident) track {
	const gap, line = 24, 29
	text, x := c.inPlainWords(m.detail), c.axis.X(m.at)
	st, anchor, align, width := c.bold(smallSize+2, c.ink.Mark(m.verdict())), x+gap, scene.Left, c.room.Right-x-gap
	if left := x - gap - c.room.Left; st.Measure(text) > width && left > width {
		anchor, align, width = x-gap, scene.Right, left
	}
	most := 1
	if c.bold(smallSize-2, st.Color).Measure(text) > width && len(c.lanes) == 1 {
		most = 2
	}
	return track{line * float64(most), 1.3 * line * float64(most), priorityMedium, func(b scene.Box) {
		st.Size = min(st.Size, b.Height()/float64(most)/1.22)
		st, lines := st.Shrink(text, width, most, min(st.Size, leastSize+2))
		pen, top := c.pen.From(m.at), b.Centre().Y-float64(len(lines))*st.Leading()/2
		at := scene.Pt(x, top+st.Leading()/2)
		pen.As(scene.Guide).Line(scene.Stroke(c.ink.Mark(m.verdict()), 2), at, scene.Pt(x, c.bottomY))
		c.markIncident(pen, m.verdict(), at, 0.42*st.Size)
		pen.Named("breach").Lines(st, scene.Pt(anchor, top), align, lines)
	}}
}

// waitTracks shows what the worst finding spent its time waiting for, unless the finding is too short to see or a
// span already shows its stages.
func (c *laneTracks) waitTracks() []track {
	x := c.diagnosis(c.lane).Worst()
	if x == nil || !slices.ContainsFunc(x.Waits, func(w record.Wait) bool { return !w.Routine }) || !c.shows(x.From, x.To) || x.Until(c.lane.End)-x.From < c.axis.Span(12) ||
		slices.ContainsFunc(c.visibleSpans(c.lane), func(s record.Span) bool { return s.Stages != nil && s.From < x.To && x.From < s.To }) {
		return nil
	}
	return []track{{30, 48, priorityMedium, func(row scene.Box) {
		r := ribbon{lane: c.lane, name: "waits", overflows: true}
		for _, w := range x.Waits {
			s := segment{stretch: within(c.lane, w.From, w.To), text: w.What, severity: severityWarning}
			if !c.lane.Owns(w.Holder) {
				s.brief = w.Holder
			}
			if x.Subject != "" {
				s.text = x.Subject + ": " + s.text
			}
			if w.Trouble {
				s.severity = severityBad
			} else if w.Routine {
				s.severity = severityNormal
			}
			if n := len(r.segments) - 1; n >= 0 && r.segments[n].text == s.text {
				r.segments[n].To = s.To
			} else if c.shows(s.From, s.To) && (!w.Obvious || s.To-s.From >= c.axis.Span(resolution)) {
				r.segments = append(r.segments, s)
			}
		}
		c.drawStatusRow(r, row)
	}}}
}

// spansOn returns the lane's spans on a topic.
func (c *laneTracks) spansOn(topic string) []record.Span {
	return slices.DeleteFunc(slices.Clone(c.visibleSpans(c.lane)), func(s record.Span) bool { return s.Topic != topic })
}

// topicTracks returns a row for the spans of each topic that does not belong to an entity. Overlapping spans get
// separate rows.
func (c *laneTracks) topicTracks(taken map[string]bool) (all []track) {
	const most = 3
	for _, first := range c.visibleSpans(c.lane) {
		if taken[first.Topic] {
			continue
		}
		taken[first.Topic] = true
		var rows [][]record.Span
		for _, s := range c.spansOn(first.Topic) {
			if i := slices.IndexFunc(rows, func(row []record.Span) bool { return row[len(row)-1].To <= s.From }); i >= 0 {
				rows[i] = append(rows[i], s)
			} else if len(rows) < most {
				rows = append(rows, []record.Span{s})
			}
		}
		wanted := priorityMedium
		if first.Obstacle {
			wanted = priorityLow
		}
		all = append(all, c.breakdownTracks(first.Topic)...)
		for _, spans := range rows {
			all = append(all, track{28, 48, wanted, func(row scene.Box) {
				c.name(row, first.Topic)
				c.drawSpanBars(spans, row)
			}})
		}
	}
	return all
}

// drawSpanBars draws spans as bars, each with a label inside or beside it.
func (c *laneTracks) drawSpanBars(spans []record.Span, row scene.Box) {
	const mostNamed = 12
	b, itemized := inset(row), c.longestStaged(spans)
	bars := make([]scene.Box, len(spans))
	for i := range spans {
		s, color := &spans[i], c.healthColor(spans[i].Health)
		if s.Obstacle {
			bars[i] = c.bar(s.Name, scene.Stroke(color, 2), within(c.lane, s.From, s.To), b)
			c.hatch(c.pen.From(s.From).As(scene.Backdrop).Along(c.axis), bars[i], 0.3)
			c.legend.add(c.hatchLegendEntry(s.Name))
			continue
		}
		bars[i] = c.bar(s.Name, scene.Fill(color), within(c.lane, s.From, s.To), b)
		c.legend.add(legendEntry{name: s.Name, ink: scene.Fill(color), labelled: true})
		c.drawStages(s, b)
	}
	for i := 0; i < len(spans) && len(spans) <= mostNamed; i++ {
		s, size := &spans[i], min(c.textIn(b).Size, smallSize)
		inside, outside, text, from := c.bold(size, c.ink.Paper), c.bold(size, c.healthColor(s.Health)), durationLabel(c.lane, s), s.To
		if s.Obstacle {
			inside, outside, text, from = c.plain(size, c.ink.Ink), c.plain(size, c.ink.Ink), cmp.Or(s.Text, s.Name), s.From
		}
		labelled := s == itemized
		if !labelled && s.Stages == nil {
			labelled = c.labelBarAt(from, "span", inside, bars[i], text)
		}
		if labelled {
			continue
		}
		free, y := row, row.Centre().Y
		if i > 0 {
			free.Left = bars[i-1].Right + 3
		}
		if i+1 < len(spans) {
			free.Right = bars[i+1].Left
		}
		beside := []scene.Spot{scene.Left.At(bars[i].Right+12, y), scene.Right.At(bars[i].Left-12, y)}
		labelled = c.pen.From(from).Named("span").Place(outside, text, free, beside)
		if !labelled && s.Short != "" {
			c.labelBarAt(from, "span", inside, bars[i], s.Short)
		}
	}
}

// longestStaged returns the longest of the spans that have stages, or nil.
func (c *laneTracks) longestStaged(spans []record.Span) (longest *record.Span) {
	for i := range spans {
		if s := &spans[i]; s.Stages != nil && (longest == nil || s.To-s.From > longest.To-longest.From) {
			longest = s
		}
	}
	return longest
}

// stageInk paints the nth stage of a span, each darker than the last.
func (c *laneTracks) stageInk(s *record.Span, n int) scene.Ink {
	color, fill := c.healthColor(s.Health), c.ink.Ink
	if strengths := []float64{0.15, 0.4, 0.7, 1}; n < len(strengths) {
		fill = c.ink.Tint(color, strengths[n])
	}
	return scene.Ink{Fill: fill, Stroke: color, Width: 1.5}
}

// drawStages divides a span's bar into its stages.
func (c *laneTracks) drawStages(s *record.Span, b scene.Box) {
	for i, stage := range s.Stages {
		if stage.To <= stage.From || !c.shows(stage.From, stage.To) {
			continue
		}
		st := c.textIn(b)
		if i >= 2 {
			st.Color = c.ink.Paper
		}
		bar := c.bar(stage.Name, c.stageInk(s, i), stretch{From: stage.From, To: stage.To}, b)
		labelled := c.labelBar("stage", st, bar, stage.Name)
		if !labelled && len(c.lanes) > 1 && bar.Width() > 2*st.Size { // stacked lanes may have no room for the list of stages
			c.legend.add(legendEntry{name: stage.Name, ink: c.stageInk(s, i), area: bar.Width() * bar.Height()})
		}
	}
}

// breakdownTracks lists the stages of a topic's longest staged span as text. Most stages are too short for a label,
// and their shortness is worth seeing.
func (c *laneTracks) breakdownTracks(topic string) []track {
	s := c.longestStaged(c.spansOn(topic))
	if s == nil {
		return nil
	}
	return []track{{28, 42, priorityMedium, func(b scene.Box) {
		st, lead := c.plain(min(c.textIn(b).Size, smallSize+2), c.ink.Ink), durationLabel(c.lane, s)+":"
		words := func(stage record.Stage) string { return stage.Name + " " + (stage.To - stage.From).String() }
		width := c.bold(st.Size, st.Color).Measure(lead)
		for _, stage := range s.Stages {
			width += 2*st.Size + st.Measure(words(stage))
		}
		shrink := min((b.Right-c.room.Left)/width, 1)
		st.Size, width = shrink*st.Size, shrink*width
		y, x := b.Centre().Y, max(min(c.axis.X(s.From)+10, b.Right-width), c.room.Left)
		x = c.pen.From(s.To).Named("breakdown").Text(c.bold(st.Size, c.healthColor(s.Health)), scene.Pt(x, y), scene.Left, lead).Right
		for i, stage := range s.Stages {
			pen := c.pen.From(stage.To).Named("breakdown")
			pen.Rect(c.stageInk(s, i), scene.Box{Left: x + 0.9*st.Size, Top: y - 0.4*st.Size, Right: x + 1.7*st.Size, Bottom: y + 0.4*st.Size})
			x = pen.Text(st, scene.Pt(x+2*st.Size, y), scene.Left, words(stage)).Right
		}
	}}}
}
