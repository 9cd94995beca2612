package cluster

import (
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

// Picture is one lane at one instant. Its origin is at the top left. A viewer paints the boxes in order, then the
// arrows, the cuts and the tokens. Every position, size and colour is decided here, so a viewer needs no rules of its
// own. Pictures of one view share memory, and must not be modified.
type Picture struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Boxes come after their parents.
	Boxes  []Box   `json:"boxes"`
	Arrows []Arrow `json:"arrows,omitempty"`
	Cuts   []Cut   `json:"cuts,omitempty"`
	Tokens []Token `json:"tokens,omitempty"`
}

// Point is a position in a picture.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Rect is a rectangle, given by its top left corner and its size.
type Rect struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// Tone names a colour of the theme.
type Tone string

// The tones.
const (
	Ink    Tone = ""
	Muted  Tone = "muted"
	Calm   Tone = "calm"
	Good   Tone = "good"
	Notice Tone = "notice"
	Alarm  Tone = "alarm"
	Paper  Tone = "paper"
)

// Text is one line, which already fits its place in a font with Arial's widths. X is its left edge, and Y is halfway
// up. A viewer skips an empty one.
type Text struct {
	Text string  `json:"text"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Size float64 `json:"size"`
	Bold bool    `json:"bold,omitempty"`
	Tone Tone    `json:"tone,omitempty"`
}

// Look says how to paint a rounded rectangle.
type Look struct {
	Tone Tone `json:"tone,omitempty"`
	// Fill is how much of the tone is mixed into the paper's colour to fill it, from 0 to 1. Zero is no fill.
	Fill float64 `json:"fill,omitempty"`
	// Border is the width of its outline, which is in the tone. Zero is no outline.
	Border float64 `json:"border,omitempty"`
	Dashed bool    `json:"dashed,omitempty"`
	Radius float64 `json:"radius,omitempty"`
}

// Box is a thing, or a container of things.
type Box struct {
	// ID is unique in a picture, and names the same thing in every picture of a view.
	ID     string `json:"id"`
	Parent string `json:"parent,omitempty"`
	Rect
	Look
	Title  Text    `json:"title,omitzero"`
	Lines  []Text  `json:"lines,omitempty"`
	Gauges []Gauge `json:"gauges,omitempty"`
	// Description says what the box shows, with nothing shortened, for a tooltip or a screen reader.
	Description string `json:"description,omitempty"`

	// The Look already reflects the fields below. They are for a viewer that cannot paint it.
	Health record.Health `json:"health,omitempty"`
	Phase  record.Phase  `json:"phase,omitempty"`
	Leads  bool          `json:"leads,omitempty"`
	// Lacking marks the place of an object that the API server has and the cache does not.
	Lacking bool `json:"lacking,omitempty"`
	// Believed marks an object that the cache holds, but which has since changed or been deleted.
	Believed bool `json:"believed,omitempty"`

	Target *Target `json:"target,omitempty"`
}

// Gauge is a bar: a faint track, filled from the left in a tone. Its text is among the Lines of its box.
type Gauge struct {
	Rect
	// Fraction is from 0 to 1.
	Fraction float64 `json:"fraction"`
	Tone     Tone    `json:"tone,omitempty"`
}

// Arrow is a line with a head at the last point of its path.
type Arrow struct {
	ID string `json:"id"`
	// From and To are the IDs of the boxes at its tail and its head. Either may be empty.
	From   string  `json:"from,omitempty"`
	To     string  `json:"to,omitempty"`
	Path   []Point `json:"path"`
	Tone   Tone    `json:"tone,omitempty"`
	Width  float64 `json:"width"`
	Dashed bool    `json:"dashed,omitempty"`
	Label  Text    `json:"label,omitzero"`
	// Description says what the arrow shows, as a sentence.
	Description string        `json:"description,omitempty"`
	Health      record.Health `json:"health,omitempty"`
	Target      *Target       `json:"target,omitempty"`
}

// Cut is a partition: a line of width [CutWidth] in the tone [Alarm]. Its path is already a zigzag.
type Cut struct {
	ID          string  `json:"id"`
	Path        []Point `json:"path"`
	Label       Text    `json:"label,omitzero"`
	Description string  `json:"description,omitempty"`
}

// The sizes that are the same in every picture.
const (
	CutWidth    = 4
	TokenRadius = 11
)

// Token is an event or a call on its way: a disc of radius [TokenRadius] in its tone, or a cross if it was dropped.
type Token struct {
	ID string `json:"id"`
	// Arrow is the ID of the arrow that it travels along.
	Arrow string `json:"arrow,omitempty"`
	// It moves along Path at a steady speed between the times From and To. The path of one that will be dropped
	// ends short of the arrow's head.
	Path []Point     `json:"path"`
	From record.Time `json:"from"`
	To   record.Time `json:"to"`
	// Progress is from 0 to 1, and At is the point of the path that it has reached. A token stays at the end of its
	// path for a while, because most journeys are too short to see.
	Progress float64 `json:"progress"`
	At       Point   `json:"at"`
	Tone     Tone    `json:"tone,omitempty"`
	// Dropped means that it has been lost, and will never arrive.
	Dropped bool `json:"dropped,omitempty"`
	// Label does not move with the token. It is empty if there is no room.
	Label       Text    `json:"label,omitzero"`
	Description string  `json:"description,omitempty"`
	Target      *Target `json:"target,omitempty"`
}

// Target is something that a user could break: an entity, a link from that entity, or an event or call in flight.
type Target struct {
	// Kind and Name name the entity. With an Event, they are the kind and name of the object that it is about.
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
	// To is the far end of a link.
	To record.Ref `json:"to,omitzero"`
	// Event is the [record.Change] that is on its way to the controller, or the [record.Call].
	Event record.ID `json:"event,omitempty"`
}

// Along returns the point at a fraction of a path's length.
func Along(path []Point, fraction float64) Point {
	left := fraction * length(path)
	for i := 1; i < len(path); i++ {
		from, to := path[i-1], path[i]
		step := math.Hypot(to.X-from.X, to.Y-from.Y)
		if left < step {
			return Point{from.X + (to.X-from.X)*left/step, from.Y + (to.Y-from.Y)*left/step}
		}
		left -= step
	}
	return path[len(path)-1]
}

func length(path []Point) (sum float64) {
	for i := 1; i < len(path); i++ {
		sum += math.Hypot(path[i].X-path[i-1].X, path[i].Y-path[i-1].Y)
	}
	return sum
}
