// Package cluster lays a lane out as a picture of the system itself: the controller, the API server and the plant.
// It works from entities, links, spans and events alone, and knows no canvas.
//
// This package is not a stable API.
package cluster

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// Size is the size of a picture.
type Size struct{ Width, Height float64 }

// The sizes of a picture. Two of Half fit side by side on a slide, and one of Wide fills it.
var (
	Half = Size{880, 760}
	Wide = Size{1440, 630}
)

// View is the layout of one lane. Things keep their places for the whole run.
type View struct {
	size   Size
	lane   *record.Lane
	replay *replay.Replay
}

// New lays a lane out at the size [Half].
func New(r *record.Recording, l *record.Lane) *View { return NewSized(r, l, Half) }

// NewSized lays a lane out at the size [Half] or [Wide].
func NewSized(_ *record.Recording, l *record.Lane, size Size) *View {
	return &View{size: size, lane: l, replay: replay.New(l)}
}

// At returns the picture of an instant.
func (v *View) At(now record.Instant) Picture {
	p := Picture{Width: v.size.Width, Height: v.size.Height}
	cursor := replay.After(now.At)
	if e := v.lane.Event(now.After); e != nil && e.At == now.At {
		cursor = v.replay.Cursor(e)
	}
	state := v.replay.Seek(cursor)
	panel := func(id string, r Rect) {
		p.Boxes = append(p.Boxes, Box{ID: id, Rect: r, Look: Look{Fill: 0.05, Radius: 12}, Title: Text{Text: id, X: r.X + 12, Y: r.Y + 24, Size: 24, Bold: true}})
	}
	panel("controller", Rect{0, 0, 220, p.Height})
	panel("API server", Rect{320, 0, 160, p.Height})
	path := []Point{{320, 200}, {220, 200}}
	p.Arrows = append(p.Arrows, Arrow{ID: "watch", From: "API server", To: "controller", Path: path, Width: 3, Tone: Muted})
	for _, e := range state.InFlight {
		p.Tokens = append(p.Tokens, Token{
			ID: fmt.Sprint("event/", e.ID), Arrow: "watch", Path: path, From: e.At, To: now.At, At: path[0], Tone: Calm,
			Target: &Target{Kind: e.Kind, Name: e.Name, Event: e.ID},
		})
	}
	all := v.replay.EntitiesIn(&state)
	for i, s := range all[:min(len(all), 9)] {
		r := Rect{560, float64(i) * 70, 320, 62}
		p.Boxes = append(p.Boxes, Box{
			ID: s.Kind.Name + "/" + s.Name, Rect: r, Look: Look{Tone: Calm, Fill: 0.1, Border: 2, Radius: 8}, Health: s.Health, Phase: s.Phase,
			Title: Text{Text: s.Name, X: r.X + 10, Y: r.Y + 18, Size: 22, Bold: true}, Lines: []Text{{Text: s.Words(), X: r.X + 10, Y: r.Y + 44, Size: 18}},
			Target: &Target{Kind: s.Kind.Name, Name: s.Name},
		})
	}
	return p
}
