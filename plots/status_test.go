package plots

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func TestFiguresSayWhenAlertsFired(t *testing.T) {
	r := recording(t, "alerts", "refused")
	for kind, want := range map[Kind]string{Response: "alert “errors” fired at 7m15s", Timeline: "fired at 10m15s"} {
		if got := words(named(views(t, r, ofKind(kind))[0], "standing")); !strings.Contains(got, want) {
			t.Errorf("the %s says %q, and not %q", kind, got, want)
		}
	}
}

func TestEachCopyHasALifeline(t *testing.T) {
	v := views(t, recording(t, "paused-leader", "lease"), ofKind(Sequence))[0]
	if participants, steps := words(named(v, "party")), words(named(v, "step")); !strings.Contains(participants, "copy 2") || !strings.Contains(steps, "takes the Lease") {
		t.Errorf("the parties are %q, and the steps %q", participants, steps)
	}
}

func TestAFleetsTimelineIsInSum(t *testing.T) {
	const text = `{duration: 2m, cluster: {replicas: 3, count: 400}, controllers: [level], timeline: [{at: 70s, set: {replicas: 4}}]}`
	s, err := spec.Parse("fleet.yaml", []byte(text), spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	peaks := words(named(views(t, lab.Run(s, record.Brief), ofKind(Timeline))[0], "peak"))
	for _, want := range []string{"up to 400 off spec", "up to 200 calls a second", "up to 2000 objects"} { // one worker, and calls of 5ms
		if !strings.Contains(peaks, want) {
			t.Errorf("%q lacks %q", peaks, want)
		}
	}
}

func TestWordsAreNotPutInTheGapBetweenTwoSpans(t *testing.T) {
	got := words(named(views(t, recording(t, "leader-election"), ofKind(Response))[0], "standing"))
	if strings.Count(got, "both-active, 2 acting") != 2 || strings.Contains(got, "both-active/2") {
		t.Errorf("each of the two spans should have its own words, but they are %q", got)
	}
}

func TestASpansWordsAreWholeOrEndWithAClause(t *testing.T) {
	for lesson, want := range map[string]string{
		"workers":           "100 resources, 42 clusters out of sync",
		"dependencies":      "db1-login is not running",
		"controllers-fight": "git: replicas 8", // no span of that ribbon has room for more
	} {
		got := words(named(views(t, recording(t, lesson), with(func(o *Options) { o.Highlight, o.Uncropped = []string{AllLanes}, true }))[0], "standing"))
		if !strings.Contains(got, want) || strings.Contains(got, "…") {
			t.Errorf("%s says %q, and should say %q with nothing cut", lesson, got, want)
		}
	}
}

func TestActionsThatALineHasNoRoomForAreCounted(t *testing.T) {
	if got := words(named(views(t, recording(t, "alerts"), ofKind(Response))[0], "notice")); !strings.HasSuffix(got, "(in hung); and 2 more") {
		t.Errorf("five actions fire at once, and the figure says %q", got)
	}
}

func TestARolloutsSurgeIsNotCalledOvershoot(t *testing.T) {
	replicas := with(func(o *Options) { o.Signals = []string{"replicas"} })
	equal(t, "a rollout", words(named(views(t, recording(t, "rolling-update", "default"), replicas)[0], "overshoot")), "")
	equal(t, "double-creates", words(named(views(t, recording(t, "double-create"), replicas)[0], "overshoot")), "peak 8, with 3 desired")
}

func TestARolloutsSurgeIsNotDrawnAsSurplus(t *testing.T) {
	v := views(t, recording(t, "rolling-update", "default"), ofKind(Timeline))[0]
	if surge, surplus := len(named(v, "more than desired")), len(named(v, "surplus")); surge == 0 || surplus > 0 {
		t.Errorf("a rollout within its bounds has %d stretches of surge and %d of surplus", surge, surplus)
	}
	if surge := named(views(t, recording(t, "double-create"), ofKind(Timeline))[0], "more than desired"); len(surge) > 0 {
		t.Errorf("double-creates are drawn as %d stretches of surge", len(surge))
	}
}
