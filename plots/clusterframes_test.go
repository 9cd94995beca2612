package plots

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

func clusterAnimation() Options { return with(func(o *Options) { o.Kind, o.Format = Cluster, GIF }) }

func TestAClusterAnimationPausesAtTheClimax(t *testing.T) {
	lessontest.Slow(t)
	for _, name := range []string{"double-create", "split-brain", "windup"} {
		r := recording(t, name)
		climax := diagnosis.Of(r, diagnosis.WorstLane(r)).Moments()[0]
		frames := views(t, r, clusterAnimation())
		i := slices.IndexFunc(frames, func(v scene.View) bool { return v.Until == climax.At })
		if i < 0 {
			t.Fatalf("%s has no frame at %s", name, climax.At)
		}
		caption := strings.ReplaceAll(words(named(frames[i], "caption")), "|", " ")
		if frames[i].Hold < time.Second || !strings.Contains(caption, climax.Text[:20]) || named(frames[i], "clock") == nil {
			t.Errorf("%s holds %q for %v, want %q for a second or more, with a clock", name, caption, frames[i].Hold, climax.Text)
		}
		for i, v := range frames {
			if i > 0 && v.Until <= frames[i-1].Until {
				t.Errorf("%s goes from %s to %s", name, frames[i-1].Until, v.Until)
			}
			if ends := strings.Contains(words(v.Visible()), "Outcome:"); ends != (i == len(frames)-1) {
				t.Errorf("%s: frame %d of %d has the outcome: %v", name, i+1, len(frames), ends)
			}
		}
	}
}

// A call takes a few milliseconds and an event two seconds, in a run of a minute.
func TestEventsAndCallsAreSeenToTravel(t *testing.T) {
	places := map[string]map[scene.Point]bool{}
	for _, v := range views(t, recording(t, "double-create", "cached"), clusterAnimation()) {
		for _, m := range v.Marks {
			if m.Closed {
				if places[m.Name] == nil {
					places[m.Name] = map[scene.Point]bool{}
				}
				places[m.Name][m.Path[0]] = true
			}
		}
	}
	for _, route := range []string{"call/", "watch/"} {
		most := 0
		for name, seen := range places {
			if strings.HasPrefix(name, route) {
				most = max(most, len(seen))
			}
		}
		if most < journeyFrames {
			t.Errorf("nothing on %s is seen in more than %d places", route, most)
		}
	}
}

func TestAClusterOverTimeKeepsToItsRange(t *testing.T) {
	const from, to = record.Time(2 * time.Second), record.Time(5 * time.Second)
	for _, build := range []Build{Still, ByTime} {
		o := clusterAnimation()
		o.Build, o.From, o.To = build, from, to
		frames := views(t, recording(t, "double-create"), o)
		last := frames[len(frames)-1]
		if len(frames) < 4 || frames[0].Until != from || last.Until != to || strings.Contains(words(last.Visible()), "Outcome:") {
			t.Errorf("--build %s has %d frames from %s to %s, and ends with %s", build, len(frames), frames[0].Until, last.Until, words(last.Visible()))
		}
	}
}

func TestAwkwardRunsHaveABoundedAnimation(t *testing.T) {
	lessontest.Slow(t)
	for _, name := range []string{"calm", "none", "month", "crowd", "stopped", "idle"} {
		if n := len(views(t, recording(t, name), clusterAnimation())); n < 2 || n > maxMotionFrames {
			t.Errorf("%s has %d frames", name, n)
		}
	}
}

// TestGalleryAnimation holds the README's animation to what its command draws today.
func TestGalleryAnimation(t *testing.T) {
	lessontest.Slow(t)
	const path, command = "../docs/gallery/double-create.gif", "loopsim plot double-create --kind cluster --only cached --size 1280x720 --out double-create.gif"
	o := clusterAnimation()
	o.Width, o.Height, o.EachLane = 1280, 720, true
	got := render(t, o, recording(t, "double-create", "cached"))
	if readme, _ := os.ReadFile("../README.md"); !bytes.Contains(readme, []byte(command)) {
		t.Errorf("the README does not give the command %s", command)
	}
	want, _ := os.ReadFile(path) // -update makes one that is missing
	switch {
	case playAlike(got, want):
	case !*update:
		t.Errorf("%s differs; if that is meant, run `go test ./plots -run GalleryAnimation -update` and look at it", path)
	default:
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// playAlike reports whether two opaque GIFs have the same timing, and look the same at each pause.
func playAlike(a, b []byte) bool {
	x, errX := gif.DecodeAll(bytes.NewReader(a))
	y, errY := gif.DecodeAll(bytes.NewReader(b))
	if errX != nil || errY != nil || !slices.Equal(x.Delay, y.Delay) {
		return false
	}
	shownX, shownY := image.NewRGBA(x.Image[0].Rect), image.NewRGBA(y.Image[0].Rect)
	for i, delay := range x.Delay {
		draw.Draw(shownX, x.Image[i].Rect, x.Image[i], x.Image[i].Rect.Min, draw.Over)
		draw.Draw(shownY, y.Image[i].Rect, y.Image[i], y.Image[i].Rect.Min, draw.Over)
		if delay >= 100 && differing(shownX, shownY) > 0.0001 {
			return false
		}
	}
	return true
}
