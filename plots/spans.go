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
