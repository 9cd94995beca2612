package plots

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios/lessontest"
)

// collisions returns the labels that are off the page, or over data or another label.
func collisions(v scene.View) []string {
	var found []string
	marks, page := v.Visible(), scene.Box{Right: v.Width, Bottom: v.Height}
	for i, label := range marks {
		if label.Role != scene.Label {
			continue
		}
		if !page.Holds(label.Box) {
			found = append(found, label.Text+" is off the page")
		}
		for _, other := range marks[:i] {
			if other.Role >= scene.Data && other.Touches(label.Box.Grow(-0.5)) {
				found = append(found, label.Text+" covers "+other.Name+" "+other.Text)
			}
		}
	}
	return found
}

// strays returns the marks that are off the page, or are or say something that is not a number.
func strays(v scene.View) []string {
	var found []string
	for _, m := range v.Marks {
		onPage := func(p scene.Point) bool { return p.X >= 0 && p.X <= v.Width && p.Y >= 0 && p.Y <= v.Height }
		if slices.ContainsFunc(m.Path, func(p scene.Point) bool { return !onPage(p) }) || strings.Contains(m.Text, "NaN") || strings.Contains(m.Text, "+Inf") || strings.Contains(m.Text, "-Inf") {
			found = append(found, m.Name+" "+m.Text+" strays")
		}
	}
	return found
}

func TestNoLabelCoversDataOrAnotherLabel(t *testing.T) {
	lessontest.Slow(t)
	variants := map[string]Options{
		"overlay": with(func(o *Options) { o.Layout = Overlay }),
		"panels":  with(func(o *Options) { o.Layout = Panels }),
		"signals": with(func(o *Options) { o.Signals = []string{"ready", "cacheLag"} }),
		"tall":    with(func(o *Options) { o.Width, o.Height = 900, 1600 }),
		"stacked": with(func(o *Options) { o.Kind, o.EachLane = Timeline, true }),
	}
	for _, kind := range Kinds {
		variants[string(kind)] = with(func(o *Options) { o.Kind, o.Build = kind, ByLanes }) // so each lane has its turn
	}
	for _, name := range slices.Concat(lessontest.Names(), slices.Collect(maps.Keys(awkward)), []string{"incident"}) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := recording(t, name)
			zoomed := with(func(o *Options) { o.From, o.To = r.Duration/7, r.Duration/3 })
			if found := collisions(views(t, r, zoomed)[0]); found != nil {
				t.Errorf("zoomed: %q", found)
			}
			for variant, o := range variants {
				if !slices.Contains(kindsOf(r), o.Kind) {
					continue
				}
				if variant == "signals" && r.Lanes[0].Loop.Transfer != nil {
					o.Signals = []string{"control", "seenOutput"}
				} else if variant == "signals" && r.SignalIndex("utilization") >= 0 {
					o.Signals = []string{"ready", "utilization", "latency"}
				}
				for _, v := range views(t, r, o) {
					if found := append(collisions(v), strays(v)...); found != nil {
						t.Errorf("%s: %q", variant, found)
						break
					}
				}
			}
		})
	}
}

func TestACollisionIsNoticed(t *testing.T) {
	v := views(t, recording(t, "double-create"), Defaults())[0]
	peak := named(v, "truth cached")[0].Path[6]
	v.Pen().Text(scene.Style{Size: 30}, peak, scene.Centre, "oops")
	if len(collisions(v)) == 0 {
		t.Error("a label on a line was not noticed")
	}
}

func TestBuildsHoldStill(t *testing.T) {
	r := recording(t, "controller-crash")
	for _, c := range []struct {
		kind   Kind
		build  Build
		frames int
	}{
		{Response, ByTime, 5}, {Timeline, ByTime, 5}, {Sequence, ByTime, 9},
		{Response, ByLanes, 3}, {Compare, ByLanes, 3},
	} {
		frames := views(t, r, with(func(o *Options) { o.Kind, o.Build = c.kind, c.build }))
		if len(frames) != c.frames {
			t.Errorf("%s by %s: %d frames, want %d", c.kind, c.build, len(frames), c.frames)
		}
		if still := views(t, r, ofKind(c.kind))[0]; !reflect.DeepEqual(still.Visible(), frames[len(frames)-1].Visible()) {
			t.Errorf("%s by %s: the last frame is not the whole figure", c.kind, c.build)
		}
		for i := 1; i < len(frames); i++ {
			before, after := frames[i-1].Visible(), frames[i].Visible()
			for _, m := range before[:len(before)-len(frames[i-1].Subtitle)] {
				stays := func(n scene.Mark) bool {
					return n.Text == m.Text && n.Box == m.Box && (m.Path == nil || n.Path != nil && n.Path[0] == m.Path[0])
				}
				if !slices.ContainsFunc(after, stays) {
					t.Errorf("%s by %s: %s %q moves in frame %d", c.kind, c.build, m.Name, m.Text, i+1)
				}
			}
			if reflect.DeepEqual(before, after) {
				t.Errorf("%s by %s: frame %d adds nothing", c.kind, c.build, i+1)
			}
		}
	}
}
