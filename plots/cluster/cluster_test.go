package cluster_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/plots/cluster/clustertest"
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// run runs a lesson, or the text of a scenario.
func run(t testing.TB, scenario string, only ...string) *record.Recording {
	t.Helper()
	_, data, ok := scenarios.Lesson(scenario)
	if !ok {
		data = []byte(scenario)
	}
	s, err := spec.Parse("test.yaml", data, spec.Options{Only: only})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Brief)
}

func pictureAt(r *record.Recording, at time.Duration) cluster.Picture {
	return cluster.New(r, &r.Lanes[0]).At(record.EndOf(record.Time(at)))
}

func boxes(p cluster.Picture, match func(cluster.Box) bool) []cluster.Box {
	return slices.DeleteFunc(slices.Clone(p.Boxes), func(b cluster.Box) bool { return !match(b) })
}

func box(t *testing.T, p cluster.Picture, id string) cluster.Box {
	t.Helper()
	found := boxes(p, func(b cluster.Box) bool { return b.ID == id })
	if len(found) != 1 {
		t.Fatalf("there are %d boxes %s", len(found), id)
	}
	return found[0]
}

func arrow(t *testing.T, p cluster.Picture, from, to string) cluster.Arrow {
	t.Helper()
	i := slices.IndexFunc(p.Arrows, func(a cluster.Arrow) bool { return a.From == from && a.To == to })
	if i < 0 {
		t.Fatalf("there is no arrow from %s to %s", from, to)
	}
	return p.Arrows[i]
}

func says(p cluster.Picture, text string) bool {
	return slices.ContainsFunc(p.Boxes, func(b cluster.Box) bool {
		return slices.ContainsFunc(append([]cluster.Text{b.Title}, b.Lines...), func(t cluster.Text) bool { return strings.Contains(t.Text, text) })
	})
}

func checkLanes(t *testing.T, r *record.Recording) {
	t.Helper()
	for i := range r.Lanes {
		if faults := clustertest.Check(r, &r.Lanes[i], 30); faults != nil {
			t.Errorf("%q", faults)
		}
	}
}

func TestLessonsAreLegibleAndHoldStill(t *testing.T) {
	for _, name := range lessontest.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkLanes(t, run(t, name))
		})
	}
}

func TestTrialsAndReleasedRecordingsAreLegible(t *testing.T) {
	checkLanes(t, lessontest.Trial(t))
	files, _ := filepath.Glob("../../cmd/loopsim/testdata/released/*/*.recording.json")
	if len(files) < 6 {
		t.Fatalf("found only %q", files)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		r, err := upgrade.Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(file, func(t *testing.T) { checkLanes(t, r) })
	}
}

func TestFaultsAreNoticed(t *testing.T) {
	r := run(t, "split-brain", "unfenced")
	for name, damage := range map[string]func(*cluster.Picture){
		"overlap":   func(p *cluster.Picture) { p.Boxes[0].W += 100 },
		"long text": func(p *cluster.Picture) { p.Boxes[0].Title.Text += strings.Repeat("x", 40) },
		"cut short": func(p *cluster.Picture) { p.Boxes[0].Title.Text = "con…" },
		"crossing":  func(p *cluster.Picture) { p.Arrows[0].Path = []cluster.Point{{X: 40}, {X: 40, Y: 100}} },
	} {
		p := pictureAt(r, time.Minute)
		damage(&p)
		if clustertest.Faults(&p) == nil {
			t.Errorf("%s was not noticed", name)
		}
	}
}

func TestTextIsNoWiderThanMeasured(t *testing.T) {
	for _, bold := range []bool{false, true} {
		for _, r := range " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~→≠−×…éЖ" {
			got, drawn := cluster.Text{Text: string(r), Size: 1000, Bold: bold}.Width(), scene.Style{Size: 1000, Bold: bold}.Measure(string(r))
			if got < drawn-1 || r <= '~' && got > drawn+1 {
				t.Errorf("%q is measured as %v and drawn as %v", r, got, drawn)
			}
		}
	}
}

// The spec goes from 1 to 3 at 2.5s and the cache is 2.5s behind, so at 3s it lacks the two new Pods.
func TestTheCacheShowsWhatItLacks(t *testing.T) {
	p := pictureAt(run(t, "double-create", "cached"), 3*time.Second)
	lacking := boxes(p, func(b cluster.Box) bool { return b.Lacking })
	if len(lacking) != 2 || !says(p, "lacks 2") {
		t.Fatalf("the cache lacks %v", lacking)
	}
	for _, b := range lacking {
		if stored := box(t, p, "server"+strings.TrimPrefix(b.ID, b.Parent)); stored.Y != b.Y || stored.Title.Text != b.Title.Text {
			t.Errorf("%s is not level with its gap in the cache", stored.Title.Text)
		}
	}
	i := slices.IndexFunc(p.Tokens, func(k cluster.Token) bool { return k.Arrow == "watch" && k.Target != nil })
	if i < 0 || p.Tokens[i].Progress < 0.19 || p.Tokens[i].Progress > 0.21 {
		t.Errorf("no event is a fifth of the way: %+v", p.Tokens)
	}
}

// Neither controller watches the object that the user changes, which is the point of each lesson.
func TestAnObjectThatTheTimelineChangesIsShown(t *testing.T) {
	for _, c := range [][3]string{{"cron-backup", "handlers", "CronJob"}, {"dependencies", "no-watch", "Secret"}} {
		p := pictureAt(run(t, c[0], c[1]), time.Minute)
		for _, table := range []string{"server", "controller/cache"} {
			if !says(cluster.Picture{Boxes: []cluster.Box{box(t, p, table)}}, c[2]) {
				t.Errorf("%s: %s has no %s", c[0], table, c[2])
			}
		}
	}
}

func TestADroppedEventNeverArrives(t *testing.T) {
	for lane, route := range map[string]string{"edge": "watch", "cached": "deliver"} {
		r := run(t, "missed-event", lane)
		if early := pictureAt(r, 10*time.Second); slices.ContainsFunc(early.Tokens, func(k cluster.Token) bool { return k.Dropped }) {
			t.Errorf("%s: the event is shown as dropped before it is", lane)
		}
		p := pictureAt(r, 20*time.Second)
		if len(p.Tokens) != 1 || !p.Tokens[0].Dropped || p.Tokens[0].Arrow != route || !strings.Contains(p.Tokens[0].Label.Text, "dropped") {
			t.Fatalf("%s: the tokens are %+v", lane, p.Tokens)
		}
		if queue := box(t, p, "controller/queue"); p.Tokens[0].At.Y+cluster.TokenRadius > queue.Y {
			t.Errorf("%s: it reaches the queue", lane)
		}
	}
}

// crosses reports whether a cut passes over a level stretch of an arrow.
func crosses(cuts []cluster.Cut, a cluster.Arrow) bool {
	for _, cut := range cuts {
		for i := 1; i < len(cut.Path); i++ {
			p, q := cut.Path[i-1], cut.Path[i]
			for j := 1; j < len(a.Path); j++ {
				from, to := a.Path[j-1], a.Path[j]
				if from.Y == to.Y && (p.Y < from.Y) != (q.Y < from.Y) && (from.X < p.X) != (to.X < p.X) {
					return true
				}
			}
		}
	}
	return false
}

// The primary is cut off from all but its clients.
func TestAPartitionCutsOnlyWhatItSevers(t *testing.T) {
	r := run(t, "split-brain", "unfenced")
	if p := pictureAt(r, 5*time.Second); p.Cuts != nil || !strings.HasPrefix(arrow(t, p, "Postgres/db-0", "Postgres/db-1").Label.Text, "lag ") {
		t.Errorf("before the partition: %+v", p.Arrows)
	}
	p := pictureAt(r, 35*time.Second)
	for ends, cut := range map[[2]string]bool{
		{"Postgres/db-0", "Postgres/db-1"}: true, {"host/node/node-1", "server"}: true,
		{"Service/Service", "Postgres/db-0"}: false, {"clients/clients", "Service/Service"}: false, {"host/node/node-2", "server"}: false,
	} {
		if crosses(p.Cuts, arrow(t, p, ends[0], ends[1])) != cut {
			t.Errorf("%v is cut: want %v", ends, cut)
		}
	}
	p = pictureAt(r, 45*time.Second)
	if leaders := boxes(p, func(b cluster.Box) bool { return b.Leads }); len(leaders) != 2 || arrow(t, p, "clients/clients", "Postgres/db-0").Tone != cluster.Alarm {
		t.Errorf("the split brain is not shown: %v", leaders)
	}
}

func TestOnlyTheNodesOfTheClusterReportToItsAPIServer(t *testing.T) {
	p := pictureAt(run(t, "region-failover", "planned"), time.Minute)
	box(t, p, "host/region/remote")
	var reporting []string
	for _, a := range p.Arrows {
		if name, isReport := strings.CutPrefix(a.ID, "report/"); isReport {
			reporting = append(reporting, name)
		}
	}
	if want := []string{"node-1", "node-2", "node-3"}; !slices.Equal(reporting, want) {
		t.Errorf("%v report, want %v", reporting, want)
	}
}

func TestPlacesAreReusedAndTheRestCounted(t *testing.T) {
	r := run(t, "duration: 30m\ncluster: {replicas: 3}\ncontrollers: [level]\ntimeline: [{at: 10s, every: 6s, deletePod: {}}]")
	if n := len(r.Lanes[0].EntitiesOf("Pod")); n < 200 {
		t.Fatalf("only %d Pods came and went", n)
	}
	checkLanes(t, r)
	if p := pictureAt(r, 29*time.Minute); says(p, " more") || len(boxes(p, func(b cluster.Box) bool { return strings.HasPrefix(b.ID, "Pod/") && b.Title.Text != "" })) < 3 {
		t.Error("short-lived Pods crowd out the living")
	}

	r = run(t, "duration: 1m\ncluster: {replicas: 400}\ncontrollers: [level]")
	checkLanes(t, r)
	p := pictureAt(r, time.Second)
	shown := len(boxes(p, func(b cluster.Box) bool { return b.Parent == "server" })) - 1 // one is the spec
	if !says(p, strconv.Itoa(400-shown)+" more") || !says(p, " more nodes") {
		t.Errorf("%d of 400 Pods are shown, and the rest are not counted", shown)
	}
}

func TestAFleetHasACellForEachCluster(t *testing.T) {
	r := run(t, "workers", "one")
	for _, at := range []time.Duration{10 * time.Second, 40 * time.Second, 100 * time.Second, 170 * time.Second} {
		cells := boxes(pictureAt(r, at), func(b cluster.Box) bool { return b.Parent == "members" })
		off := slices.DeleteFunc(slices.Clone(cells), func(b cluster.Box) bool { return b.Health == record.Healthy })
		if want := r.Series(&r.Lanes[0], "unconverged").At(record.Time(at)); len(cells) != 100 || float64(len(off)) != want {
			t.Errorf("at %s, %d of %d cells are off spec, want %v of 100", at, len(off), len(cells), want)
		}
	}
}

// A first-order plant with a gain of 1 comes to rest with its control and its output at the target.
func TestATransferFunctionShowsItsValues(t *testing.T) {
	p := pictureAt(run(t, "dead-time", "prompt"), 5*time.Minute)
	for wire, want := range map[string]string{"target": "1", "error": "0", "control": "1", "output": "1", "measured": "1"} {
		if got := box(t, p, "value/"+wire).Lines[0].Text; got != want {
			t.Errorf("%s is %s, want %s", wire, got, want)
		}
	}
	if !says(p, "20s + 1") {
		t.Error("the plant has no denominator")
	}
}

func TestAPictureDependsOnlyOnItsInstant(t *testing.T) {
	r := run(t, "failover")
	l := &r.Lanes[0]
	forwards, backwards, instants := cluster.New(r, l), cluster.New(r, l), clustertest.Instants(l, 20)
	var pictures []cluster.Picture
	for _, now := range instants {
		pictures = append(pictures, forwards.At(now))
	}
	for i, now := range slices.Backward(instants) {
		if !reflect.DeepEqual(backwards.At(now), pictures[i]) {
			t.Fatalf("the pictures at %s differ", now.At)
		}
	}
}

// BenchmarkLayout compares laying a lane out, and taking 300 pictures of it, with recording it.
func BenchmarkLayout(b *testing.B) {
	for _, c := range [][2]string{{"double-create", "cached"}, {"split-brain", "unfenced"}, {"hpa-delay", "10m-average"}} {
		b.Run(c[0], func(b *testing.B) {
			var recording, layout, pictures time.Duration
			for b.Loop() {
				start := time.Now()
				r := run(b, c[0], c[1])
				recorded := time.Now()
				view := cluster.New(r, &r.Lanes[0])
				laidOut := time.Now()
				for i := range record.Time(300) {
					view.At(record.EndOf(r.Duration / 300 * i))
				}
				recording, layout, pictures = recording+recorded.Sub(start), layout+laidOut.Sub(recorded), pictures+time.Since(laidOut)
			}
			b.ReportMetric(float64(layout)/float64(recording), "layout/run")
			b.ReportMetric(float64(pictures)/float64(recording), "pictures/run")
			b.ReportMetric(float64(pictures.Microseconds())/300/float64(b.N), "µs/picture")
		})
	}
}
