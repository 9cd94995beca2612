// Package clustertest checks the pictures of a lane for what a reader would call a fault.
//
// This package is not a stable API.
package clustertest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/sim/record"
)

// Instants returns about 2n instants of a lane in order: some spread over its events, and some over its time.
func Instants(l *record.Lane, n int) (all []record.Instant) {
	for i := 0; i < len(l.Events); i += len(l.Events)/n + 1 {
		all = append(all, record.Instant{At: l.Events[i].At, After: l.Events[i].ID})
	}
	for i := range record.Time(n + 1) {
		all = append(all, record.EndOf(l.End/record.Time(n)*i))
	}
	slices.SortFunc(all, func(a, b record.Instant) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.After, b.After)) })
	return all
}

// Check returns the first faults in the pictures of a lane, in both sizes. Besides those of [Faults], it finds a box
// that moves while its thing stays where it is.
func Check(r *record.Recording, l *record.Lane, instants int) []string {
	for _, size := range []cluster.Size{cluster.Half, cluster.Wide} {
		view := cluster.NewSized(r, l, size)
		var before map[string]cluster.Box
		var then record.Time
		for _, now := range Instants(l, instants) {
			p := view.At(now)
			faults, boxes := Faults(&p), map[string]cluster.Box{}
			for _, b := range p.Boxes {
				boxes[b.ID] = b
				if old, found := before[b.ID]; found && old.Rect != b.Rect && !mayMove(l, &b, then, now.At) {
					faults = append(faults, b.ID+" moves")
				}
			}
			if faults != nil {
				return append(faults[:min(len(faults), 4)], fmt.Sprintf("in %s at %s, %v wide", l.Name, now.At.Exact(), size.Width))
			}
			before, then = boxes, now.At
		}
	}
	return nil
}

// mayMove reports whether a box is of an entity that left its place between two times, or is the badge of its role.
func mayMove(l *record.Lane, b *cluster.Box, from, to record.Time) bool {
	if b.Target == nil {
		return false
	}
	e := l.Entity(record.Ref{Kind: b.Target.Kind, Name: b.Target.Name})
	if e == nil {
		return false
	}
	parent := e.At(record.EndOf(to)).Parent
	left := func(s record.EntityState) bool { return s.Phase == record.Absent || s.Parent != parent }
	return b.ID == b.Parent+"/role" || left(e.At(record.EndOf(from-1))) ||
		slices.ContainsFunc(e.States, func(s record.EntityState) bool { return from <= s.At && s.At <= to && left(s) })
}

// Faults returns what overlaps in a picture, is outside its place, is too small or is cut short.
func Faults(p *cluster.Picture) (faults []string) {
	fault := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	page := cluster.Rect{W: p.Width, H: p.Height}
	var texts []cluster.Text
	write := func(t cluster.Text, within cluster.Rect) {
		if t.Text == "" {
			return
		}
		if !holds(within, extent(t)) || t.Size < cluster.MinTextSize || strings.ContainsRune(t.Text, '…') {
			fault("%q does not fit", t.Text)
		}
		for _, other := range texts {
			if overlap(extent(t), extent(other)) {
				fault("%q covers %q", t.Text, other.Text)
			}
		}
		texts = append(texts, t)
	}
	places := map[string]cluster.Rect{"": page}
	for i := range p.Boxes {
		b := &p.Boxes[i]
		if _, twice := places[b.ID]; twice || !holds(places[b.Parent], b.Rect) {
			fault("%s is there twice, or is outside %q", b.ID, b.Parent)
		}
		places[b.ID] = b.Rect
		for j := range i {
			if other := &p.Boxes[j]; other.Parent == b.Parent && overlap(b.Rect, other.Rect) {
				fault("%s overlaps %s", b.ID, other.ID)
			}
		}
		for _, t := range texts {
			if overlap(extent(t), b.Rect) {
				fault("%s covers %q", b.ID, t.Text)
			}
		}
		for _, t := range append([]cluster.Text{b.Title}, b.Lines...) {
			write(t, b.Rect)
		}
	}
	for _, a := range p.Arrows {
		write(a.Label, page)
	}
	for _, t := range p.Tokens {
		write(t.Label, page)
	}
	return append(faults, lineFaults(p, texts, places)...)
}

// lineFaults returns the arrows, cuts and tokens that cross a text, leave the picture or join a missing box.
func lineFaults(p *cluster.Picture, texts []cluster.Text, places map[string]cluster.Rect) (faults []string) {
	fault := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	page := places[""]
	cross := func(id string, path []cluster.Point, reach float64) {
		for i := 1; i < len(path); i++ {
			a, b := path[i-1], path[i]
			ink := cluster.Rect{X: min(a.X, b.X) - reach, Y: min(a.Y, b.Y) - reach, W: math.Abs(a.X-b.X) + 2*reach, H: math.Abs(a.Y-b.Y) + 2*reach}
			if j := slices.IndexFunc(texts, func(t cluster.Text) bool { return overlap(ink, extent(t)) }); j >= 0 {
				fault("%s crosses %q", id, texts[j].Text)
			}
			if !holds(page, cluster.Rect{X: b.X, Y: b.Y}) {
				fault("%s leaves the picture", id)
			}
		}
	}
	for _, a := range p.Arrows {
		cross(a.ID, a.Path, a.Width/2)
		if _, found := places[a.From]; !found || places[a.To].W == 0 {
			fault("%s joins a box that is not there", a.ID)
		}
	}
	for _, c := range p.Cuts {
		cross(c.ID, c.Path, cluster.CutWidth/2)
	}
	for _, t := range p.Tokens {
		cross(t.ID, []cluster.Point{t.At, t.At}, cluster.TokenRadius)
	}
	return faults
}

func extent(t cluster.Text) cluster.Rect {
	return cluster.Rect{X: t.X, Y: t.Y - t.Size/2, W: t.Width(), H: t.Size}
}

// slack allows for rounding.
const slack = 0.2

func holds(outer, inner cluster.Rect) bool {
	return inner.X >= outer.X-slack && inner.Y >= outer.Y-slack && inner.X+inner.W <= outer.X+outer.W+slack && inner.Y+inner.H <= outer.Y+outer.H+slack
}

func overlap(a, b cluster.Rect) bool {
	return a.X+slack < b.X+b.W && b.X+slack < a.X+a.W && a.Y+slack < b.Y+b.H && b.Y+slack < a.Y+a.H
}
