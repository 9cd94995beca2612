package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

// Spans are drawn and described in the same way in every kind of figure.

// visibleSpans returns a lane's spans in the time range shown, in order. These are the spans that its parts published,
// plus a span for each outage that they do not cover, unless the chart is a count of those outages.
func (f *figure) visibleSpans(l *record.Lane) []record.Span {
	if all, known := f.spans[l]; known {
		return all
	}
	all := f.run.Spans(l)
	published := slices.Clone(all)
	for _, x := range f.outages(l) {
		covered := slices.ContainsFunc(published, func(s record.Span) bool { return !s.Obstacle && s.From < x.To && x.From < s.To })
		counted := f.Kind == Response && x.Signal == f.Signals[0] && f.run.Unit(x.Signal).IsCount() && f.run.Setpoint(x.Signal) == ""
		switch last := len(all) - 1; {
		case covered && f.Kind == Response:
			all = append(all, f.partialOutages(l, x, published)...)
		case covered || counted:
		case last >= len(published) && all[last].Name == x.Name && x.From <= all[last].To: // merge the overlapping outages of several clusters
			all[last].To = max(all[last].To, x.To)
		default:
			all = append(all, record.Span{Name: x.Name, Topic: x.Name, Health: record.Critical, From: x.From, To: x.To})
		}
	}
	all = slices.DeleteFunc(all, func(s record.Span) bool { return s.From == s.To || !f.shows(s.From, s.To) })
	slices.SortStableFunc(all, func(a, b record.Span) int { return cmp.Compare(a.From, b.From) })
	f.spans[l] = all
	return all
}

// partialTopic is the topic of the spans in which only some users were served.
const partialTopic = "partial"

// partialOutages returns a span for each part of an outage that no published span covers, and in which the outage's
// signal is a share between none and all. Its text says how much it adds to the lane's total, which is weighted by
// that share. Parts that are too short to label are left out.
func (f *figure) partialOutages(l *record.Lane, x *record.Finding, published []record.Span) (spans []record.Span) {
	const visibly = 50
	served, from, end := f.run.Series(l, x.Signal), x.From, x.Until(l.End)
	add := func(to record.Time) {
		if to-from <= (f.To-f.From)/visibly || len(served) == 0 {
			return
		}
		weighted, since := 0.0, from
		for _, point := range served {
			if point.At > since && point.At < to {
				weighted, since = weighted+(1-served.At(since))*(point.At-since).Seconds(), point.At
			}
		}
		weighted += (1 - served.At(since)) * (to - since).Seconds()
		if counted := record.FromSeconds(weighted); counted > 0 && counted < to-from {
			name := "partial " + x.Name
			text := name + " " + (to - from).String() + ", counted as " + counted.String()
			spans = append(spans, record.Span{Name: name, Topic: partialTopic, Health: record.Warning, Text: text, From: from, To: to})
		}
	}
	for _, s := range slices.SortedFunc(slices.Values(published), func(a, b record.Span) int { return cmp.Compare(a.From, b.From) }) {
		if !s.Obstacle && s.From < end && s.To > from {
			add(s.From)
			from = min(s.To, end)
		}
	}
	add(end)
	return spans
}

// durationLabel returns a span's name and duration.
func durationLabel(l *record.Lane, s *record.Span) string {
	if s.To > l.End {
		return s.Name + " " + (l.End - s.From).String() + ", to the end"
	}
	return s.Name + " " + (s.To - s.From).String()
}

func (f *figure) healthColor(h record.Health) theme.Color {
	if h == record.Critical {
		return f.ink.Alarm
	}
	return f.ink.Notice
}

// shade paints a span's box behind a chart. An obstacle is hatched, so that what is under it shows. Any other span
// also gets a solid mark at the bottom, because a short span is a hairline that the signal's step would hide.
func (f *figure) shade(pen scene.Pen, s *record.Span, b scene.Box) {
	if s.Obstacle {
		f.hatch(pen.As(scene.Backdrop), b, 0.3)
		return
	}
	strength := 0.3
	if s.Health == record.Critical {
		strength = 0.15
	}
	pen.As(scene.Backdrop).Rect(scene.Fill(f.ink.Tint(f.healthColor(s.Health), strength)), b)
	b.Top, b.Right, b.Bottom = b.Bottom-3, max(b.Right, b.Left+8), b.Bottom+4
	pen.Named("").Rect(scene.Fill(f.healthColor(s.Health)), b)
}

func (f *figure) hatch(pen scene.Pen, b scene.Box, strength float64) {
	pen.Hatch(scene.Stroke(f.ink.Tint(f.ink.Notice, strength), 2), b, 16)
}

func (f *figure) hatchLegendEntry(name string) legendEntry {
	return legendEntry{name: name, swatch: func(pen scene.Pen, b scene.Box) {
		f.hatch(pen, b, 1)
		pen.Rect(scene.Stroke(f.ink.Notice, 1.5), b)
	}}
}
