package plots

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	maxStops  = 40
	gifFrames = 50
	gifStops  = 6
	maxFrames = 100
)

// byLanes reports whether a figure is revealed lane by lane. A GIF does this for a figure that has no time axis.
func (o *Options) byLanes() bool { return o.Build == ByLanes || o.Format == GIF && !o.timed() }

// isLaneFrame reports whether the figure is one frame of a build that has a frame for each lane.
func (f *figure) isLaneFrame() bool { return f.byLanes() && len(f.lanes) < len(f.run.Lanes) }

// frames returns the views of a run, of which the last is the whole figure.
func frames(r *record.Recording, o Options) ([]scene.View, error) {
	r = o.narrow(r)
	lanes := shownLanes(r, o)
	var views []scene.View
	if o.byLanes() && (len(lanes) < len(r.Lanes) || o.Kind == Cluster) { // this kind shows one lane at a time, so each lane gets its own frame
		for _, l := range allLanes(r) {
			f, err := layOut(r, o, []*record.Lane{l})
			if err != nil {
				return nil, err
			}
			views = append(views, f.Whole())
		}
		return views, nil
	}
	if o.Kind == Cluster && (o.Build == ByTime || o.Format == GIF) {
		return clusterFrames(r, o, lanes), nil
	}
	f, err := layOut(r, o, lanes)
	if err != nil {
		return nil, err
	}
	switch {
	case o.byLanes():
		for n := 1; n < len(lanes); n++ {
			views = append(views, scene.View{Scene: f.Scene, Until: record.Never, Lanes: n})
		}
	case o.Build == ByTime:
		views = f.stopViews(maxStops - 1)
	case o.Format == GIF && f.steps != nil:
		for _, t := range slices.Compact(f.steps) {
			views = append(views, f.viewAt(t))
		}
	case o.Format == GIF:
		views = f.stopViews(gifStops)
		for i := range record.Time(gifFrames) {
			views = append(views, f.viewAt(o.From+(o.To-o.From)/gifFrames*i))
		}
		slices.SortStableFunc(views, func(a, b scene.View) int { return cmp.Compare(a.Until, b.Until) })
		views = slices.CompactFunc(views, func(a, b scene.View) bool { return a.Until == b.Until })
	}
	last := f.Whole()
	last.Until = o.Until
	views = append(slices.DeleteFunc(views, func(v scene.View) bool { return v.Until > o.Until }), last)
	if o.Build != Still { // a frame that changes nothing looks like a failed click
		views = slices.CompactFunc(views, func(a, b scene.View) bool { return reflect.DeepEqual(a.Visible(), b.Visible()) })
	}
	return views, nil
}

func (f *figure) viewAt(t record.Time) scene.View {
	return scene.View{Scene: f.Scene, Until: t, Lanes: len(f.lanes)}
}

// stopViews returns a view at each of the lanes' most important moments before the end. Moments that are too close
// to tell apart on the time axis share a view.
func (f *figure) stopViews(most int) []scene.View {
	pace := diagnosis.Pace{From: f.From, To: f.To - 1, Most: most, Least: diagnosis.Minor, Burst: (f.To - f.From) / 100}
	if f.steps != nil { // each step has a row to itself, however close in time
		pace.To, pace.Burst = f.steps[len(f.steps)-1]-1, 0
	}
	moments := make([][]diagnosis.Moment, len(f.lanes))
	for i, l := range f.lanes {
		moments[i] = f.diagnosis(l).Moments()
	}
	var views []scene.View
	for _, stop := range diagnosis.Stops(f.lanes, moments, pace) {
		v := f.viewAt(stop.At)
		if f.steps == nil { // the rows of a sequence diagram already have text
			v.Subtitle = f.subtitle(stop)
		}
		views = append(views, v)
	}
	return views
}

// subtitle writes a stop's most important caption in the bottom margin, where it displaces nothing. If captions are
// equally important, it takes the caption of the lane in focus.
func (f *figure) subtitle(stop diagnosis.Stop) []scene.Mark {
	lane := slices.Index(f.lanes, f.focus())
	for i, m := range stop.Captions {
		if m.Weight > stop.Captions[lane].Weight {
			lane = i
		}
	}
	moment := stop.Captions[lane]
	if moment.Text == "" || f.Subtitle != nil {
		return nil
	}
	const gap = 16
	var sheet scene.Scene
	pen, y := sheet.Pen().Named("subtitle"), f.Scene.Height-smallSize*0.8
	name := f.bold(smallSize, f.laneStyle(f.lanes[lane]).Color)
	lead := name.FitName(f.lanes[lane].Name, f.Scene.Width/5) + ", " + f.run.Short(moment.At)
	left := pen.Text(name, scene.Pt(margin, y), scene.Left, lead).Right + gap
	st, lines := f.plain(smallSize, f.ink.Ink).Shrink(f.inPlainWords(moment.Text), f.Scene.Width-margin-left, 1, leastSize)
	pen.Text(st, scene.Pt(left, y), scene.Left, strings.Join(lines, ""))
	return sheet.Marks
}

// setHolds sets how long a GIF shows each view that does not say so itself. A view with a subtitle stays long enough
// to be read.
func setHolds(views []scene.View, o Options) {
	const smooth, stepped, reading, pause = 100 * time.Millisecond, 1500 * time.Millisecond, 2 * time.Second, 4 * time.Second
	each := stepped
	if o.Build == Still && o.timed() {
		each = max(smooth, 5*time.Second/time.Duration(len(views))).Truncate(10 * time.Millisecond)
	}
	for i := range views {
		v := &views[i]
		switch {
		case i == len(views)-1:
			v.Hold = pause
		case v.Hold != 0:
		case v.Subtitle != nil:
			v.Hold = max(each, reading)
		default:
			v.Hold = each
		}
	}
}
