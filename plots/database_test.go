package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// spans returns the times that the boxes of a name cover, as from-to.
func spans(v scene.View, name string) string {
	r := newReader(v)
	var spans []string
	for _, m := range named(v, name) {
		if m.Closed {
			spans = append(spans, fmt.Sprintf("%.0f-%.0f", math.Abs(r.seconds(m.Path[0].X)), r.seconds(m.Path[1].X)))
		}
	}
	return strings.Join(spans, " ")
}

// corners returns a path's corners as seconds:value, given the y of zero and of another value.
func corners(v scene.View, path []scene.Point, zero, y, value float64) string {
	r := newReader(v)
	var corners []string
	for _, p := range path {
		corners = append(corners, fmt.Sprintf("%.0f:%.0f", math.Abs(r.seconds(p.X)), math.Abs(value*(p.Y-zero)/(y-zero))))
	}
	return strings.Join(slices.Compact(corners), " ")
}

// byTicks reads a path against the first panel's ticks, of which the highest is at a value.
func byTicks(v scene.View, path []scene.Point, top float64) string {
	ticks := named(v, "value")
	highest := slices.MinFunc(ticks, func(a, b scene.Mark) int { return int(a.Box.Top - b.Box.Top) })
	return corners(v, path, ticks[0].Box.Centre().Y, highest.Box.Centre().Y, top)
}

func overlaid(name string) Options {
	return with(func(o *Options) { o.Signals, o.Layout = []string{name}, Overlay })
}

func TestResponseMarksOutagesPartitionsAndViolations(t *testing.T) {
	v := views(t, incidentRun(t), Defaults())[0]
	equal(t, "writable", byTicks(v, named(v, "truth level")[0].Path, 1), "0:1 20:1 20:0 60:0 60:1 160:1 160:0 200:0")
	equal(t, "outages", spans(v, "no writes"), "20-60 160-200")
	equal(t, "their lengths", words(named(v, "outage")), "no writes 40s|no writes 40s, to the end")
	equal(t, "violations", words(named(v, "breach")), "split brain|full disk at 2m40s")
	equal(t, "outcomes", words(named(v, "outcome")), "120 writes lost|outage 1m20s|stays at 1")
	equal(t, "key", words(named(v, "key")), "no writes|partition")
	hatch, r := named(v, "partition"), newReader(v)
	equal(t, "partition", fmt.Sprintf("%.0f-%.0f", r.seconds(hatch[0].Path[0].X), r.seconds(hatch[len(hatch)-1].Path[1].X)), "20-100")
	for _, name := range []string{"setpoint", "overshoot", "settling", "belief level"} {
		if named(v, name) != nil {
			t.Errorf("a signal with no setpoint has a %s", name)
		}
	}
}

func TestAContinuousSignalIsDrawnOnItsValues(t *testing.T) {
	v := views(t, incidentRun(t), overlaid("diskUsage"))[0]
	level, cached := named(v, "truth level")[0], named(v, "truth cached")[0]
	equal(t, "values", words(named(v, "value")), "0%|20%|40%|60%|80%|100%")
	equal(t, "usage", byTicks(v, level.Path, 100), "0:50 60:50 100:90 100:60 160:100 200:100")
	if level.Path[0] != cached.Path[0] {
		t.Errorf("where they coincide, one lane is at %v and the other at %v", level.Path[0], cached.Path[0])
	}
	equal(t, "key", words(named(v, "key")), "no writes in level|partition in level|observed: disk.csv")
}

func TestBytesAreDrawnUnderTheirDisk(t *testing.T) {
	v := views(t, incidentRun(t), overlaid("diskUsed"))[0]
	equal(t, "size", byTicks(v, named(v, "ceiling level")[0].Path, 14), "0:10 100:10 100:15 200:15")
	equal(t, "values", words(named(v, "value")), "0B|2Gi|4Gi|6Gi|8Gi|10Gi|12Gi|14Gi")
	equal(t, "outcomes", words(named(v, "outcome")), "peak 15Gi|120 writes lost|outage 1m20s|stays at 5Gi")
}

func TestObservedSamplesAreDots(t *testing.T) {
	r := incidentRun(t)
	centres := func(v scene.View) (centres []scene.Point) {
		for _, m := range named(v, "observed") {
			centres = append(centres, scene.Pt(m.Path[0].X, (m.Path[0].Y+m.Path[len(m.Path)/2].Y)/2))
		}
		return centres
	}
	v := views(t, r, overlaid("diskUsage"))[0]
	equal(t, "dots", byTicks(v, centres(v), 100), "40:48 90:83 150:91")
	equal(t, "outcomes", words(named(v, "outcome")), "peak 100%|120 writes lost|outage 1m20s|mean gap 2.4%|stays at 50%|mean gap 25.3%")

	dense := make([]record.Measurement, 100_000)
	for i := range dense {
		dense[i] = record.Measurement{At: r.Duration / 100_000 * record.Time(i), Value: float64(40 + i%7)}
	}
	dense[50_000].Value = 95
	r.Observed[0].Samples = dense
	v = views(t, r, overlaid("diskUsage"))[0]
	if dots := centres(v); len(dots) > 500 || !strings.Contains(byTicks(v, dots, 100), "100:95") {
		t.Errorf("%d dots, which should be few and have the spike", len(dots))
	}
}

func TestTimelineShowsRolesRoutesAndPhases(t *testing.T) {
	v := views(t, incidentRun(t), ofKind(Timeline))[0]
	for name, want := range map[string]string{
		"db-0 primary": "0-80", "db-0 fenced": "80-100", "db-0 joining": "100-120", "db-0 standby": "120-200",
		"db-1 standby": "0-52", "db-1 primary": "52-160", "db-1 down": "160-200",
		"db-0 unhealthy": "52-80", "db-1 unhealthy": "52-80 160-200", "db-2 unhealthy": "30-200",
		"db-0 partition": "20-100", "db-1 partition": "", "partition": "20-100",
		"no writes": "20-60 160-200", "detecting": "20-45", "deciding": "45-50", "promoting": "50-52", "rerouting": "52-60",
	} {
		equal(t, name, spans(v, name), want)
	}
	for name, want := range map[string]string{
		"row":       "clients|network|db-0|db-1|disk|db-2|lag|controller",
		"db-2":      "standby|standby: replay is paused",
		"breakdown": "no writes 40s:|detecting 25s|deciding 5s|promoting 2s|rerouting 8s",
		"breach":    "52s: db-0 and db-1 are both primary|2m40s: the disk of db-1 is full",
		"span":      "no writes 40s, to the end|db-0 is cut off from the clients",
	} {
		equal(t, name, words(named(v, name)), want)
	}
}

func TestTimelineShowsDisksAndLagToScale(t *testing.T) {
	v := views(t, incidentRun(t), ofKind(Timeline))[0]
	size := named(v, "db-1 disk size")[0].Path
	read := func(name string) string {
		path := named(v, name)[0].Path
		return corners(v, path[:len(path)-2], size[len(size)-1].Y, size[0].Y, 10)
	}
	equal(t, "size", read("db-1 disk size"), "0:10 100:10 100:15 200:15")
	equal(t, "used", read("db-1 WAL"), "0:5 60:5 160:15 200:15")
	equal(t, "data", read("db-1 data"), "0:4 200:4")
	equal(t, "sizes", words(named(v, "db-1 disk value")), "100% of 15Gi|10Gi|15Gi")
	lag := named(v, "db-2 lag")
	equal(t, "lag", corners(v, lag[1].Path, lag[1].Path[0].Y, lag[1].Path[2].Y, 170), "0:0 30:0 200:170")
	equal(t, "its peak", words(lag), "up to 2m50s")
}

func TestACrowdOfInstancesKeepsThePrimariesAndTheTroubled(t *testing.T) {
	r := incidentRun(t)
	l := &r.Lanes[0]
	for i := range 30 {
		idle := r.Lanes[1].Entities[2]
		idle.Name = fmt.Sprint("idle-", i)
		l.Entities = slices.Insert(l.Entities, 0, idle)
	}
	v := views(t, r, ofKind(Timeline))[0]
	if rows := words(named(v, "row")); !strings.Contains(rows, "db-0|db-1|disk|db-2") || collisions(v) != nil {
		t.Errorf("the rows are %s, with the collisions %q", rows, collisions(v))
	}
	equal(t, "the rest", words(named(v, "left out")), "and 25 more instances")
}

func TestInstantsAreTimesOfDayAndLengthsAreNot(t *testing.T) {
	start := new(time.Date(0, 1, 1, 13, 59, 45, 0, time.UTC))
	r := incidentRun(t)
	r.Start = start
	v := views(t, r, ofKind(Timeline))[0]
	equal(t, "ticks", words(named(v, "time")), "14:00|14:00:30|14:01|14:01:30|14:02|14:02:30|14:03")
	equal(t, "notice", words(named(v, "notice")), "14:00:05: It begins.")
	equal(t, "breach", words(named(v, "breach")), "14:00:37: db-0 and db-1 are both primary|14:02:25: the disk of db-1 is full")
	equal(t, "outage", words(named(v, "span")), "no writes 40s, to the end|db-0 is cut off from the clients")
	ticks := slices.DeleteFunc(named(v, "time"), func(m scene.Mark) bool { return m.Text == "" })
	first, next := ticks[0].Box.Centre().X, ticks[1].Box.Centre().X
	equal(t, "the outage, in seconds after 14:00", fmt.Sprintf("%.1f", 30*(named(v, "no writes")[0].Path[0].X-first)/(next-first)), "5.0")

	r = recording(t, "missed-event")
	r.Start = start
	equal(t, "sequence", named(views(t, r, ofKind(Sequence))[0], "time")[0].Text, "13:59:55")
}

func TestSequenceSendsCommandsToTheInstances(t *testing.T) {
	v := views(t, recording(t, "split-brain", "unfenced"), ofKind(Sequence))[0]
	// arrow returns the parties at the ends of the arrow in a step's row.
	arrow := func(text string) string {
		participant := func(p scene.Point) string {
			return slices.MinFunc(named(v, "party"), func(a, b scene.Mark) int {
				return cmp.Compare(math.Abs(a.Box.Centre().X-p.X), math.Abs(b.Box.Centre().X-p.X))
			}).Text
		}
		for _, step := range named(v, "step") {
			for _, m := range named(v, "call") {
				if strings.HasPrefix(step.Text, text) && !m.Closed && math.Abs(m.Path[0].Y-step.Box.Centre().Y) < 10 {
					return participant(m.Path[0]) + " to " + participant(m.Path[1])
				}
			}
		}
		return "none among " + words(named(v, "step"))
	}
	equal(t, "promote", arrow("tells db-1: promote"), "controller to db-1")
	if got := arrow("writes db-rw"); !strings.HasPrefix(got, "controller to API") {
		t.Errorf("the write goes from %s", got)
	}
	reigns := func(name string, y float64) bool {
		return slices.ContainsFunc(named(v, name+" leads"), func(m scene.Mark) bool { return m.Path[0].Y < y && y < m.Path[2].Y })
	}
	for _, step := range named(v, "step") {
		y := step.Box.Centre().Y + 5
		if both := reigns("db-0", y) && reigns("db-1", y); strings.HasPrefix(step.Text, "tells db-1: promote") && both || strings.HasPrefix(step.Text, "writes db-rw") && !both {
			t.Errorf("at %q, both are primary: %t", step.Text, both)
		}
	}
}

func TestSequenceKeepsThePointOfALongStory(t *testing.T) {
	for _, c := range []struct {
		lesson, lane string
		want         []string
	}{
		{"disk-fill", "edge", []string{"DROPPED: db-0 crossed 80%", "disk of db-0 is full", "db-0: panics at a checkpoint"}},
		{"max-connections", "standbys-first", []string{"500 → 100", "tells db-0, db-1, db-2: reload", "tells db-1: restart", "db-1 is down (its max_connections is"}},
		{"two-watchdogs", "two-scripts", []string{"tells db-1: promote", "tells db-2: promote", "Not shown"}},
	} {
		text := words(views(t, recording(t, c.lesson, c.lane), ofKind(Sequence))[0].Visible())
		for _, want := range c.want {
			if !strings.Contains(text, want) {
				t.Errorf("%s: no %q in %s", c.lesson, want, text)
			}
		}
	}
}

func TestTimelineNamesWhatTheControllerDid(t *testing.T) {
	equal(t, "resizes", words(named(views(t, recording(t, "resize-cooldown", "step-10"), ofKind(Timeline))[0], "deed")),
		"data-db-0: size 100Gi → 110Gi|data-db-0: size 110Gi → 121Gi")
	got := words(named(views(t, recording(t, "two-watchdogs", "two-scripts"), ofKind(Timeline))[0], "deed"))
	if !strings.Contains(got, "db-1: promote") || !strings.Contains(got, "db-2: promote (by second)") {
		t.Errorf("the promotions are %s", got)
	}
}

func TestThePhasesOfAnOutageShareAScale(t *testing.T) {
	r := recording(t, "failover")
	v, l := views(t, r, ofKind(Compare))[0], &r.Lanes[1]
	perSecond := func(metric string) string {
		seconds, _ := r.Value(l, metric)
		bar := named(v, metric+" "+l.Name)[0].Path
		return fmt.Sprintf("%.3f", (bar[1].X-bar[0].X)/float64(seconds))
	}
	equal(t, "pixels for a second of deciding", perSecond("deciding"), perSecond("downtime"))
}

func TestTimelineShowsClientsThatAreShutOut(t *testing.T) {
	v := views(t, recording(t, "full-stack", "watchdog"), ofKind(Timeline))[0]
	equal(t, "the stretch", spans(v, "clients only 32.3% can write"), "40-1500")
	equal(t, "its words", words(named(v, "clients")), "only 32.3% can write")
}

func TestTimelineSetsAWaitForAStandbyApart(t *testing.T) {
	v := views(t, recording(t, "lagging-replica", "best-reachable"), ofKind(Timeline))[0]
	equal(t, "rerouting", spans(v, "rerouting"), "78-80")
	equal(t, "the wait", spans(v, "waiting for a standby"), "80-132")
}
