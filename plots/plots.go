package plots

import (
	"fmt"
	"io"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// File writes one file of a figure.
type File func(io.Writer) error

// Draw lays runs out, and returns the files of the figure: one, or for a build
// in PNG or SVG one for each frame. Only a PDF can hold several runs.
func Draw(runs []*record.Recording, o Options) ([]File, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if len(runs) > 1 && o.Format != PDF {
		return nil, fmt.Errorf("a %s holds one scenario, and %d were given: write a pdf, which has a page for each", o.Format, len(runs))
	}
	var views []scene.View
	for _, r := range runs {
		o, err := o.resolve(r)
		if err != nil {
			return nil, err
		}
		if o.Format == HTML {
			return []File{playerFile(r, o, nil)}, nil
		}
		frames, err := frames(r, o)
		if err != nil {
			return nil, err
		}
		views = append(views, frames...)
	}
	return encode(views, o), nil
}

func encode(views []scene.View, o Options) []File {
	var files []File
	switch o.Format {
	case PDF:
		files = append(files, func(w io.Writer) error { return scene.PDF(w, views, o.page()) })
	case GIF:
		setHolds(views, o)
		files = append(files, func(w io.Writer) error { return scene.GIF(w, views, o.page()) })
	default:
		for _, v := range views {
			write := v.PNG
			if o.Format == SVG {
				write = v.SVG
			}
			files = append(files, func(w io.Writer) error { return write(w, o.page()) })
		}
	}
	return files
}

// Undrawable returns the characters in a run's texts that the font lacks. They are drawn as boxes.
func Undrawable(r *record.Recording, o Options) string {
	resolved, err := o.resolve(r)
	if err != nil || o.Format == HTML {
		return ""
	}
	texts := append(Shown(r, o), *resolved.Title)
	if o.Subtitle != nil {
		texts = append(texts, *o.Subtitle)
	}
	for _, e := range r.Timeline {
		texts = append(texts, e.Note)
	}
	return string(o.lacking(strings.Join(texts, "")))
}

// layOut lays out a figure of some of a run's lanes.
func layOut(r *record.Recording, o Options, lanes []*record.Lane) (*figure, error) {
	f := newFigure(r, o, lanes)
	switch o.Kind {
	case Sequence:
		f.sequence()
	case Timeline:
		f.timeline()
	case Loop:
		f.loop()
	case Compare:
		f.compare()
	case Cluster:
		f.cluster()
	default:
		return f, f.response()
	}
	return f, nil
}

// shownLanes returns the lanes that a figure shows. A kind with room for only one lane shows the one that the figure is about.
func shownLanes(r *record.Recording, o Options) []*record.Lane {
	if o.Kind == Cluster {
		return clusterLanes(r, o)
	}
	if o.Kind == Sequence || o.Kind == Loop || o.Kind == Timeline && (!o.EachLane || len(r.Lanes) > MaxStacked) {
		return []*record.Lane{mainLane(r, o)}
	}
	return allLanes(r)
}

func allLanes(r *record.Recording) []*record.Lane {
	lanes := make([]*record.Lane, len(r.Lanes))
	for i := range lanes {
		lanes[i] = &r.Lanes[i]
	}
	return lanes
}

// Shown returns the names of the lanes that a figure would show.
func Shown(r *record.Recording, o Options) []string {
	o, err := o.resolve(r)
	if err != nil {
		return nil
	}
	r = o.narrow(r)
	if o.byLanes() {
		return namesOf(allLanes(r))
	}
	return namesOf(shownLanes(r, o))
}

// ClusterToFollow returns the cluster of a fleet whose messages a sequence figure should show, and the lane in which
// that cluster was the slowest. A large fleet's recording has no messages, so the caller must run the scenario again
// with that cluster in focus. The cluster is "" if the figure needs no such run.
func ClusterToFollow(r *record.Recording, o Options) (cluster, lane string) {
	o, err := o.resolve(r)
	if err != nil || o.Kind != Sequence {
		return "", ""
	}
	l := mainLane(o.narrow(r), o)
	switch f := l.Fleet; {
	case f == nil || !f.Abridged || f.Focus != "":
		return "", ""
	case f.Slowest != nil:
		return f.Slowest.Cluster, l.Name
	case len(f.Members) > 0:
		return f.Members[0], l.Name
	default:
		return "", ""
	}
}
