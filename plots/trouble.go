package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// What goes wrong for a database looks and reads the same in every kind of figure.

// The names of the bands, in a key and to a test.
const (
	outageName    = "no writes"
	partitionName = "partition"
)

// breachWords put the invariants of a database in a few words.
var breachWords = map[string]string{
	record.OnePrimary:   "two primaries",
	record.NoLostWrites: "writes lost",
	record.DiskNotFull:  "disk full",
	record.HonestStatus: "false status",
}

// breaches returns the violations of a database's invariants, or of a trial's, in the times shown, in order.
func (f *figure) breaches(l *record.Lane) []record.Violation {
	shown := slices.DeleteFunc(slices.Clone(l.Violations), func(v record.Violation) bool {
		return breachWords[v.Invariant] == "" && !l.IsReal() || v.At < f.From || v.At > f.To
	})
	slices.SortStableFunc(shown, func(a, b record.Violation) int { return cmp.Compare(a.At, b.At) })
	return shown
}

// shows reports whether any of a stretch is in the times shown.
func (f *figure) shows(from, to record.Time) bool { return to > f.From && from < f.To }

func (f *figure) outages(l *record.Lane) []record.Downtime {
	if l.Database == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.Database.Outages), func(d record.Downtime) bool { return !f.shows(d.From, d.To) })
}

func (f *figure) partitions(l *record.Lane) []record.Partition {
	return slices.DeleteFunc(slices.Clone(l.Partitions), func(p record.Partition) bool { return !f.shows(p.From, p.To) })
}

// within returns a stretch that may never end, cut to the end of its lane.
func within(l *record.Lane, from, to record.Time) stretch {
	return stretch{From: from, To: min(to, l.End)}
}

// outageWords says how long an outage was.
func outageWords(l *record.Lane, d record.Downtime) string {
	if d.To == record.Never {
		return "down " + (l.End - d.From).String() + ", to the end"
	}
	return "down " + (d.To - d.From).String()
}

// band returns the box of a stretch on an axis, wide enough to be seen.
func band(a *scene.Axis, s stretch, top, bottom float64) scene.Box {
	return scene.Box{Left: a.X(s.From), Top: top, Right: max(a.X(s.To), a.X(s.From)+3), Bottom: bottom}
}

// hatch marks a box as partitioned. It is not a fill, so what is under it shows.
func (f *figure) hatch(pen scene.Pen, b scene.Box, strength float64) {
	pen.Hatch(scene.Stroke(f.ink.Tint(f.ink.Notice, strength), 2), b, 16)
}

func (f *figure) partitionKey() keyEntry {
	return keyEntry{name: partitionName, swatch: func(pen scene.Pen, b scene.Box) {
		f.hatch(pen, b, 1)
		pen.Rect(scene.Stroke(f.ink.Notice, 1.5), b)
	}}
}

// breachMark draws the cross of a violation, rimmed so that it stands out from a line.
func (f *figure) breachMark(pen scene.Pen, at scene.Point, radius float64) {
	pen.Cross(scene.Stroke(f.ink.Paper, 0.5*radius+5), at, radius+1.5)
	pen.Named("breach").Cross(scene.Stroke(f.ink.Alarm, 0.5*radius), at, radius)
}
