package plots

import (
	"bytes"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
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
