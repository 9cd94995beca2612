package plots

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
)

// These tests check that the words of a figure agree with each other, and with what it draws.

func defaultView(t *testing.T, lesson string, only ...string) scene.View {
	t.Helper()
	return views(t, withOwnFigure(t, lesson, only...), Defaults())[0]
}

func TestAFiguresTextsAgreeWithItsPicture(t *testing.T) {
	lessontest.Slow(t)
	for _, c := range []struct{ why, lesson, mark, want string }{
		{"a lane's name is set apart", "windup", "caption", "none:|overshot by"},
		{"the total is kept", "hpa-vs-pid", "caption", "(the longest of 2, 6m30s in total)"},
		{"an overshoot is told from the settling time", "double-create", "caption", "(from 3.52s to 7.52s)"},
		{"a fleet's caption has the number in its label", "fleet", "caption", "is 32.8s"},
		{"a disturbance's time is not its peak's", "sampling-interval", "caption", "by a disturbance at 1m5s"},
		{"114s without 43 of 60 clients is 82s", "config-drift", "outage", "partial outage 1m54s,|counted as 1m22s"},
		{"a blamed event is kept", "full-stack", "notice", "25m: the node of the primary dies"},
		{"the other events are counted", "full-stack", "notice", "10s: the first of 5 other events"},
		{"the last event before the harm is kept", "region-failover", "notice", "11m: the remote replica is promoted"},
		{"a belief on another lane's line is named", "open-loop", "belief", "what open-loop believed"},
		{"a peak is one that is shown", "lagging-replica", "outcome", "peak 45"},
		{"narrow cells are joined", "saga", "standing", "8 resources, 3 unrecorded by 1m26s"},
	} {
		if got := words(named(defaultView(t, c.lesson), c.mark)); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s has %q, without %q", c.why, c.lesson, got, c.want)
		}
	}
}

func TestEveryOccurrenceOfAHazardIsMarked(t *testing.T) {
	discs := slices.DeleteFunc(named(defaultView(t, "probe-loop", "short-startup"), "breach"), func(m scene.Mark) bool { return m.Text != "" })
	const marksInOne = 3 // a disc, and the stroke and the dot of its !
	if got := len(discs) / marksInOne; got != 6 {
		t.Errorf("%d of the 6 restarts are marked", got)
	}
}

func TestANoticeShrinksBeforeItCrossesAnEarlierLine(t *testing.T) {
	notices := named(defaultView(t, "missing-rbac"), "notice")
	if first, last := notices[0], notices[len(notices)-1]; last.Box.Left <= first.Box.Left {
		t.Errorf("%q starts to the left of %q", last.Text, first.Text)
	}
}

func TestTheClusterWithTheProblemIsOnTheLeft(t *testing.T) {
	v := views(t, recording(t, "slow-sensor", "existing", "delay-20s"), ofKind(Cluster))[0]
	equal(t, "lanes", words(named(v, "lane")), "delay-20s|existing")
}

func TestACaptionDuringALossSaysThatItsTotalComesLater(t *testing.T) {
	o := with(func(o *Options) { o.Kind, o.At = Cluster, record.FromSeconds(60) })
	got := words(named(views(t, recording(t, "split-brain", "unfenced"), o)[0], "caption"))
	if !strings.Contains(got, "The loss of writes begins. In the end, it lost 9003") {
		t.Errorf("the caption is %q", got)
	}
}

func TestStackedLanesNameAStageThatHasNoLabel(t *testing.T) {
	r := recording(t, "lagging-replica", "by-name", "by-wal")
	o := with(func(o *Options) { o.Kind, o.EachLane, o.To = Timeline, true, record.FromSeconds(120) })
	stages := r.Spans(&r.Lanes[0])[0].Stages
	if got, want := words(named(views(t, r, o)[0], "key")), stages[len(stages)-1].Name; !strings.Contains(got, want) {
		t.Errorf("the legend is %q, without %q", got, want)
	}
}
