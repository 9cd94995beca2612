package plots

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
)

func TestABuildStopsAtEachEndOfAnOutage(t *testing.T) {
	r := recording(t, "failover", "patient")
	l := &r.Lanes[0]
	outage := l.Findings[slices.IndexFunc(l.Findings, func(f record.Finding) bool { return f.Harm == record.Unavailable })]
	for _, kind := range []Kind{Response, Timeline} {
		frames := views(t, r, with(func(o *Options) { o.Kind, o.Build = kind, ByTime }))
		for _, at := range []record.Time{outage.From, outage.To} {
			if !slices.ContainsFunc(frames, func(v scene.View) bool { return v.Until >= at && v.Until <= at+r.Duration/100 }) {
				t.Errorf("%s has no frame at %s", kind, at)
			}
		}
		for _, v := range frames {
			if text := words(v.Visible()); v.Until < outage.To && strings.Contains(text, outage.Detail) {
				t.Errorf("%s at %s gives away how long the outage will be: %s", kind, v.Until, text)
			}
		}
	}
}

func TestAFrameSaysWhatHappened(t *testing.T) {
	frames := views(t, recording(t, "double-create"), with(func(o *Options) { o.Build = ByTime }))
	if got := words(frames[1].Subtitle); !strings.HasPrefix(got, "cached, 3.515s|") || !strings.Contains(got, "no-double-create") {
		t.Errorf("the second frame says %q, want the violation", got)
	}
	for _, v := range frames {
		for _, m := range v.Subtitle {
			if !v.Free(m.Box, scene.Label) || m.Box.Bottom > v.Height {
				t.Errorf("at %s, %q is not clear of the figure or is off the page", v.Until, m.Text)
			}
		}
	}
	if last := frames[len(frames)-1]; last.Subtitle != nil {
		t.Errorf("the whole figure has the subtitle %q", words(last.Subtitle))
	}
}

func TestAGIFLingersOnItsMoments(t *testing.T) {
	g, err := gif.DecodeAll(bytes.NewReader(render(t, small(GIF), recording(t, "double-create"))))
	if err != nil {
		t.Fatal(err)
	}
	const twoSeconds = 200
	long := slices.DeleteFunc(g.Delay[:len(g.Delay)-1], func(delay int) bool { return delay < twoSeconds })
	if len(long) < 3 || len(long) > gifStops {
		t.Errorf("it lingers %d times, want 3 to %d", len(long), gifStops)
	}
}

// A GIF redraws and stores only what changes, so this plays it as a viewer would, beside the views drawn whole.
func TestEachFrameOfAGIFIsItsView(t *testing.T) {
	lessontest.Slow(t)
	for name, transparent := range map[string]bool{"split-brain": false, "double-create": true, "windup": false} {
		r := recording(t, name)
		for _, kind := range kindsOf(r) {
			o := small(GIF)
			o.Kind, o.Transparent = kind, transparent
			g, err := gif.DecodeAll(bytes.NewReader(render(t, o, r)))
			if err != nil {
				t.Fatal(err)
			}
			all := views(t, r, o)
			setHolds(all, o)
			screen, next, ahead := image.NewRGBA(image.Rect(0, 0, o.Width, o.Height)), 0, 0
			for i, v := range all {
				if ahead == 0 {
					if next > 0 && g.Disposal[next-1] == gif.DisposalBackground {
						draw.Draw(screen, g.Image[next-1].Rect, image.Transparent, image.Point{}, draw.Src)
					}
					frame := g.Image[next]
					draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
					ahead, next = g.Delay[next], next+1
				}
				ahead -= int(v.Hold / (10 * time.Millisecond))
				if i%7 != 0 && i != len(all)-1 { // a wrong pixel stays, so a sample finds it
					continue
				}
				if at, differs := firstDifference(screen, v.Image(o.page())); differs {
					t.Fatalf("%s, %s: view %d of %d differs at %v", name, kind, i, len(all), at)
				}
			}
		}
	}
}

// firstDifference allows for a GIF's palette, and for its lack of partly transparent pixels.
func firstDifference(got, want *image.RGBA) (at image.Point, differs bool) {
	for i, w := range want.Pix {
		if alpha := want.Pix[i|3]; (alpha == 0 || alpha == 0xff) && max(w, got.Pix[i])-min(w, got.Pix[i]) > 96 {
			return image.Pt(i%want.Stride/4, i/want.Stride), true
		}
	}
	return at, false
}
