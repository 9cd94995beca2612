package player

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/sim/record"
)

// picture is a lane's cluster view over time.
type picture struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Things are in the order in which they are painted.
	Things [][]keyframe `json:"things"`
}

// keyframe is the index of an instant, followed by the fields of the pose that holds from then on. There are many, so
// it has no names.
type keyframe [5]int

// pose is how a box, arrow, cut or token looks at an instant. Its numbers are indexes into the page's [atlas]. The
// zero pose is that of a thing that is absent.
type pose struct {
	group, description, target int
	// progress is how far a token is along its path, in percent.
	progress int
}

// shapeKind says how the script draws a shape.
type shapeKind string

const (
	boxShape     shapeKind = "box"
	textShape    shapeKind = "text"
	barShape     shapeKind = "bar"
	arrowShape   shapeKind = "arrow"
	cutShape     shapeKind = "cut"
	tokenShape   shapeKind = "token"
	droppedShape shapeKind = "dropped"
)

// shape is one mark of a picture. The types of package cluster say what its fields mean.
type shape struct {
	Kind shapeKind `json:"kind"`
	X    float64   `json:"x,omitempty"`
	Y    float64   `json:"y,omitempty"`
	W    float64   `json:"w,omitempty"`
	H    float64   `json:"h,omitempty"`
	// Fill is how far a bar is filled, and Border is the width of a line.
	cluster.Look
	// Path is an index into the atlas.
	Path int     `json:"path,omitempty"`
	Text string  `json:"text,omitempty"`
	Size float64 `json:"size,omitempty"`
	Bold bool    `json:"bold,omitempty"`
}

// atlas holds once each value that the pictures use, however many instants and lanes share it. The first item of
// each list stands for none.
type atlas struct {
	Shapes []shape `json:"shapes"`
	// Groups are lists of indexes of shapes.
	Groups       [][]int           `json:"groups"`
	Paths        [][]cluster.Point `json:"paths"`
	Descriptions []string          `json:"descriptions"`
	Targets      []cluster.Target  `json:"targets"`

	shapes                      map[shape]int
	groups, paths, descriptions map[string]int
	targets                     map[cluster.Target]int
	// boxes are those of the last picture, and boxPoses their poses. Most boxes do not change from one to the next.
	boxes    []cluster.Box
	boxPoses []posed
	// group is the shapes of the pose that is being built, and key is scratch space.
	group []int
	key   []byte
}

func newAtlas() *atlas {
	return &atlas{
		Shapes: []shape{{}}, Groups: [][]int{{}}, Paths: [][]cluster.Point{{}}, Descriptions: []string{""}, Targets: []cluster.Target{{}},
		shapes: map[shape]int{}, groups: map[string]int{}, paths: map[string]int{}, descriptions: map[string]int{"": 0}, targets: map[cluster.Target]int{},
	}
}

// intern returns the index of a value in a list, and appends it if it is new.
func intern[T comparable](list *[]T, indexes map[T]int, value T) int {
	i, known := indexes[value]
	if !known {
		i = len(*list)
		indexes[value], *list = i, append(*list, value)
	}
	return i
}

// rounded keeps the data short. A tenth of a unit is less than a pixel.
func rounded(v float64) float64 { return math.Round(v*10) / 10 }

func roundedShare(v float64) float64 { return math.Round(v*200) / 200 }

func (a *atlas) add(s shape) { a.group = append(a.group, intern(&a.Shapes, a.shapes, s)) }

func (a *atlas) addRect(kind shapeKind, r cluster.Rect, look cluster.Look) {
	a.add(shape{Kind: kind, X: rounded(r.X), Y: rounded(r.Y), W: rounded(r.W), H: rounded(r.H), Look: look})
}

func (a *atlas) addText(t cluster.Text) {
	if t.Text != "" {
		a.add(shape{Kind: textShape, X: rounded(t.X), Y: rounded(t.Y), W: rounded(t.Width()), Look: cluster.Look{Tone: t.Tone}, Text: t.Text, Size: rounded(t.Size), Bold: t.Bold})
	}
}

func (a *atlas) addPath(kind shapeKind, path []cluster.Point, look cluster.Look) {
	a.key = a.key[:0]
	for _, p := range path {
		a.key = binary.LittleEndian.AppendUint64(a.key, math.Float64bits(p.X))
		a.key = binary.LittleEndian.AppendUint64(a.key, math.Float64bits(p.Y))
	}
	i, known := a.paths[string(a.key)]
	if !known {
		points := make([]cluster.Point, len(path))
		for n, p := range path {
			points[n] = cluster.Point{X: rounded(p.X), Y: rounded(p.Y)}
		}
		i = len(a.Paths)
		a.paths[string(a.key)], a.Paths = i, append(a.Paths, points)
	}
	a.add(shape{Kind: kind, Look: look, Path: i})
}

// pose returns the pose of the shapes that were added since the last one.
func (a *atlas) pose(description string, target *cluster.Target) pose {
	a.key = a.key[:0]
	for _, i := range a.group {
		a.key = binary.AppendVarint(a.key, int64(i))
	}
	group, known := a.groups[string(a.key)]
	if !known {
		group = len(a.Groups)
		a.groups[string(a.key)], a.Groups = group, append(a.Groups, slices.Clone(a.group))
	}
	a.group = a.group[:0]
	p := pose{group: group, description: intern(&a.Descriptions, a.descriptions, description)}
	if target != nil {
		p.target = intern(&a.Targets, a.targets, *target)
	}
	return p
}

// The layers of a picture, from the bottom.
const (
	boxLayer = iota
	arrowLayer
	cutLayer
	tokenLayer
	layers
)

// posed is a thing of a picture, by its layer and ID, and how it looks.
type posed struct {
	layer      int
	id, parent string
	pose       pose
}

func sameBox(a, b *cluster.Box) bool {
	sameTarget := a.Target == b.Target || a.Target != nil && b.Target != nil && *a.Target == *b.Target
	return a.ID == b.ID && a.Parent == b.Parent && a.Rect == b.Rect && a.Look == b.Look && a.Title == b.Title && a.Description == b.Description &&
		sameTarget && slices.Equal(a.Lines, b.Lines) && slices.Equal(a.Gauges, b.Gauges)
}

func (a *atlas) poses(p *cluster.Picture) []posed {
	all := make([]posed, 0, len(p.Boxes)+len(p.Arrows)+len(p.Cuts)+len(p.Tokens))
	for i := range p.Boxes {
		b := &p.Boxes[i]
		if i < len(a.boxes) && sameBox(b, &a.boxes[i]) {
			all = append(all, a.boxPoses[i])
			continue
		}
		a.addRect(boxShape, b.Rect, b.Look)
		for _, g := range b.Gauges {
			a.addRect(barShape, g.Rect, cluster.Look{Tone: g.Tone, Fill: roundedShare(g.Fraction)})
		}
		a.addText(b.Title)
		for _, line := range b.Lines {
			a.addText(line)
		}
		all = append(all, posed{boxLayer, b.ID, b.Parent, a.pose(b.Description, b.Target)})
	}
	a.boxes, a.boxPoses = p.Boxes, all
	for i := range p.Arrows {
		arrow := &p.Arrows[i]
		a.addPath(arrowShape, arrow.Path, cluster.Look{Tone: arrow.Tone, Border: arrow.Width, Dashed: arrow.Dashed})
		a.addText(arrow.Label)
		all = append(all, posed{arrowLayer, arrow.ID, "", a.pose(arrow.Description, arrow.Target)})
	}
	for _, cut := range p.Cuts {
		a.addPath(cutShape, cut.Path, cluster.Look{Tone: cluster.Alarm, Border: cluster.CutWidth})
		a.addText(cut.Label)
		all = append(all, posed{cutLayer, cut.ID, "", a.pose(cut.Description, nil)})
	}
	for i := range p.Tokens {
		token, kind := &p.Tokens[i], tokenShape
		if token.Dropped {
			kind = droppedShape
		}
		a.addPath(kind, token.Path, cluster.Look{Tone: token.Tone, Radius: cluster.TokenRadius})
		a.addText(token.Label)
		moving := a.pose(token.Description, token.Target)
		moving.progress = int(math.Round(100 * token.Progress))
		all = append(all, posed{tokenLayer, token.ID, "", moving})
	}
	return all
}

// newPicture lays a lane out, and keeps the changes of each thing in it.
func newPicture(l *laneData, a *atlas) *picture {
	view, result := cluster.New(l.run, l.Lane), &picture{}
	frames := sampleFunc(l.schedule, slices.Equal, func(t record.Time) []posed {
		p := view.At(record.EndOf(min(t, l.End)))
		result.Width, result.Height = p.Width, p.Height
		return a.poses(&p)
	})

	type thing struct {
		poses track[pose]
		// seen is the last instant at which it was in the picture.
		seen int
		// depth is the most boxes that were ever around it. A Pod must be painted over a node that appears later than it.
		depth int
	}
	var (
		byID    [layers]map[string]*thing
		inOrder [layers][]*thing
		present []*thing
	)
	for layer := range byID {
		byID[layer] = map[string]*thing{}
	}
	for _, frame := range frames {
		now := make([]*thing, len(frame.Value))
		for i, p := range frame.Value {
			t := byID[p.layer][p.id]
			if t == nil {
				t = &thing{}
				byID[p.layer][p.id], inOrder[p.layer] = t, append(inOrder[p.layer], t)
			}
			if len(t.poses) == 0 || t.poses[len(t.poses)-1].Value != p.pose {
				t.poses = append(t.poses, change[pose]{frame.From, p.pose})
			}
			if parent := byID[p.layer][p.parent]; parent != nil {
				t.depth = max(t.depth, parent.depth+1)
			}
			t.seen, now[i] = frame.From, t
		}
		for _, t := range present {
			if t.seen != frame.From {
				t.poses = append(t.poses, change[pose]{From: frame.From})
			}
		}
		present = now
	}
	slices.SortStableFunc(inOrder[boxLayer], func(a, b *thing) int { return a.depth - b.depth })
	result.Things = [][]keyframe{}
	for _, t := range slices.Concat(inOrder[:]...) {
		keyframes := make([]keyframe, len(t.poses))
		for i, c := range t.poses {
			keyframes[i] = keyframe{c.From, c.Value.group, c.Value.description, c.Value.target, c.Value.progress}
		}
		result.Things = append(result.Things, keyframes)
	}
	return result
}
