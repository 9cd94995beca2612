package lab

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const jitter = "api.latency={median: 50ms, p99: 1s}"

func checkedSweeper(t *testing.T, data []byte, o spec.GridOptions) *Sweeper {
	t.Helper()
	grid, err := spec.ParseGrid("test.yaml", data, o)
	if err != nil {
		t.Fatal(err)
	}
	sweeper := NewSweeper(grid)
	if _, err := sweeper.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	return sweeper
}

func runSweep(t *testing.T, data []byte, o spec.GridOptions) *record.Sweep {
	t.Helper()
	s, err := checkedSweeper(t, data, o).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A pass that makes two Pods takes two calls of 5ms, and the next begins R
// later. The first Pod is in the cache at L + 5ms, so pass k still sees none if
// k·(R + 10ms) < L + 5ms, and makes two too many. Then that Pod arrives 5ms
// before the second, and wakes a pass that makes one more; unless there is no
// lag, or a pass is under way until both have arrived.
func TestWhereDoubleCreatesBegin(t *testing.T) {
	const call = 5 * time.Millisecond
	s := runSweep(t, lesson("double-create"), spec.GridOptions{
		Vary:    []string{"api.watchDelay.Pod=0s..2.5s:53ms,996ms..1016ms:4ms", "controllers.cached.requeueAfter=250ms..2s:250ms,off"},
		Metrics: []string{"doubleCreates"},
	})
	for point, row := range s.Rows {
		levels := s.Parameters.Levels(point)
		lag, period := time.Duration(record.FromSeconds(levels[0].Number)), time.Hour
		if levels[1].IsNumber {
			period = time.Duration(record.FromSeconds(levels[1].Number)) + 2*call
		}
		blind := (lag + call - 1) / period
		want := 2 * blind
		if blind*period < lag {
			want++
		}
		// On an edge, two events fall in one instant and their order decides.
		onEdge := lag > 0 && (lag%period == 0 || (lag+call)%period == 0)
		if got := row[0].Spreads[0].P50; got != record.Value(want) && !onEdge {
			t.Errorf("%v: %v double-creates, want %d", s.Parameters.Settings(point), got, want)
		}
		for _, guarded := range row[1:] {
			if guarded.Spreads[0].Max != 0 {
				t.Errorf("%v: %s double-creates", s.Parameters.Settings(point), guarded.Lane)
			}
		}
	}
}

// separateRuns returns a metric of one lane from a run of its own with each seed, as `run --set` makes it.
func separateRuns(t *testing.T, data []byte, s *record.Sweep, point, lane int, metric string) []record.Value {
	t.Helper()
	scenario, err := spec.Parse("test.yaml", data, spec.Options{Set: slices.Concat(s.Changes, s.Parameters.Settings(point))})
	if err != nil {
		t.Fatal(err)
	}
	var values []record.Value
	for n := range s.Seeds {
		scenario.Seed = s.Seed + uint64(n)
		r := Run(scenario, record.Off)
		values = append(values, r.Lanes[lane].Values[r.MetricIndex(metric)])
	}
	return values
}

func TestEachCellIsWhatItsRunsGiveAlone(t *testing.T) {
	const loaded = `{duration: 1m, load: {writeRate: {data: "seconds,rate (MB/s)\n0,1\n40,5\n90,20\n"}}, controllers: [operator]}`
	for name, c := range map[string]struct {
		data []byte
		spec.GridOptions
	}{
		"seeds": {lesson("double-create"), spec.GridOptions{
			Options: spec.Options{Seed: "7", Set: []string{jitter}}, Seeds: "3",
			Vary: []string{"api.watchDelay.Pod=0s,2s", "timeline.scale-up.at=1s,12s"}, Metrics: []string{"replicas.settlingTime,creates"},
		}},
		"a linear plant":  {lesson("dead-time"), spec.GridOptions{Vary: []string{"controllers.late.kp=1,3"}}},
		"samples, cut to": {[]byte(loaded), spec.GridOptions{Vary: []string{"api.latency=5ms,6ms", "duration=30s,1m,2m"}, Metrics: []string{"diskUsed.final"}}},
		"other lanes":     {lesson("missed-event"), spec.GridOptions{Vary: []string{"controllers=edge,[level, cached]"}, Metrics: []string{"replicas.final"}}},
	} {
		s := runSweep(t, c.data, c.GridOptions)
		for point, row := range s.Rows {
			for lane, cell := range row {
				for i, m := range s.Metrics {
					values, got := separateRuns(t, c.data, s, point, lane, m.Name), cell.Spreads[i]
					sorted := slices.Sorted(slices.Values(values))
					if got.Min != sorted[0] || got.P50 != sorted[len(sorted)/2] || got.Max != sorted[len(sorted)-1] ||
						values[got.MinSeed-s.Seed] != got.Min || values[got.MaxSeed-s.Seed] != got.Max {
						t.Errorf("%s, %v, %s of %s: %+v, and alone %v", name, s.Parameters.Settings(point), m.Name, cell.Lane, got, values)
					}
				}
			}
		}
		if s.Finished() != len(s.Rows) || s.Interrupted {
			t.Errorf("%s: %d of %d points finished", name, s.Finished(), len(s.Rows))
		}
	}
}

func TestAnyNumberOfCoresGivesTheSameSweep(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	o := spec.GridOptions{Options: spec.Options{Set: []string{jitter}}, Vary: []string{"api.watchDelay.Pod=0s..2s:500ms"}, Seeds: "12", Metrics: []string{"replicas.mean"}}
	want := runSweep(t, lesson("double-create"), o)
	for _, cores := range []int{2, 16} {
		runtime.GOMAXPROCS(cores)
		if diff := cmp.Diff(want, runSweep(t, lesson("double-create"), o)); diff != "" {
			t.Errorf("on %d cores:\n%s", cores, diff)
		}
	}
}

// The nearest-rank percentile p of 1 to n is p·n/100, rounded up.
func TestPercentilesAreOfNearestRank(t *testing.T) {
	for _, n := range []int{1, 2, 3, 19, 20, 21, 60, 100, 140, 1000, spec.MaxSeeds} {
		sample := make([]float64, n)
		for i := range sample {
			sample[i] = float64(n - i)
		}
		rank := func(p int) record.Value { return record.Value((p*n + 99) / 100) }
		want := record.Spread{Min: 1, P5: rank(5), P50: rank(50), P95: rank(95), Max: rank(100), Mean: record.Value(n+1) / 2, MinSeed: uint64(9 + n), MaxSeed: 10}
		if got := spread(sample, 10); got != want {
			t.Errorf("of %d: got %+v, want %+v", n, got, want)
		}
	}
}

func TestNeverIsGreaterThanAnyTime(t *testing.T) {
	never := math.Inf(1)
	want := record.Spread{Min: 1, P5: 1, P50: 2, P95: record.Value(never), Max: record.Value(never), Mean: record.Value(never), Never: 2, MinSeed: 2, MaxSeed: 1}
	if got := spread([]float64{never, 1, never, 2}, 1); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// interrupted ends a sweep after a number of runs.
func interrupted(t *testing.T, o spec.GridOptions, after int64) *record.Sweep {
	t.Helper()
	sweeper := checkedSweeper(t, lesson("double-create"), o)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for sweeper.Ran.Load() < after {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	s, err := sweeper.Run(ctx)
	if err != nil || !s.Interrupted {
		t.Fatalf("it was not interrupted: %v", err)
	}
	return s
}

func TestAnInterruptedSweepKeepsWhatFinished(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that runs end in order
	o := spec.GridOptions{Options: spec.Options{Set: []string{jitter}}, Seeds: "40", Metrics: []string{"replicas.mean"}}
	o.Vary = []string{"api.watchDelay.Pod=1s..1.99s:10ms"}
	s := interrupted(t, o, 2*40*5)
	o.Vary = []string{"api.watchDelay.Pod=1s,1.01s"}
	if diff := cmp.Diff(runSweep(t, lesson("double-create"), o).Rows, s.Rows[:2]); diff != "" || s.Rows[len(s.Rows)-1] != nil {
		t.Errorf("%d rows were kept:\n%s", s.Finished(), diff)
	}

	o.Vary, o.Seeds = nil, "10000"
	s = interrupted(t, o, 50)
	o.Seeds = strconv.Itoa(s.Seeds)
	if diff := cmp.Diff(runSweep(t, lesson("double-create"), o).Rows, s.Rows); diff != "" || s.Seeds < 10 {
		t.Errorf("%d seeds were kept:\n%s", s.Seeds, diff)
	}
}

func TestNothingRunsIfAnyPointIsWrong(t *testing.T) {
	grid, err := spec.ParseGrid("test.yaml", lesson("double-create"), spec.GridOptions{Vary: []string{"cluster.replicas=990..1100"}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = NewSweeper(grid).Check(t.Context())
	problems, _ := errors.AsType[spec.Problems](err)
	if len(problems) != 1 || problems[0].File != "--vary cluster.replicas=990..1100" || !strings.Contains(problems[0].What, "1001 is past") {
		t.Errorf("got %v", err)
	}
}

func TestPointsThatWereNotKeptAreReadAgain(t *testing.T) {
	file := filepath.Join(t.TempDir(), "load.csv")
	if err := os.WriteFile(file, []byte("seconds,rate (MB/s)\n0,1\n5,2\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	o := spec.GridOptions{Options: spec.Options{Set: []string{"load.writeRate=" + file}}, Vary: []string{"duration=10s..30s:1s"}, Metrics: []string{"diskUsed.final"}}
	const text = "{duration: 1m, controllers: [operator]}\n"
	sweeper := checkedSweeper(t, []byte(text+strings.Repeat("\n# "+strings.Repeat("x", 10_000), 100)), o)
	want := runSweep(t, []byte(text), o)
	if err := os.Remove(file); err != nil { // its samples were read when the points were checked
		t.Fatal(err)
	}
	kept := sweeper.points[len(sweeper.points)-1].scenario != nil
	got, err := sweeper.Run(t.Context())
	if diff := cmp.Diff(want, got); kept || err != nil || diff != "" {
		t.Errorf("kept is %v, and the error %v:\n%s", kept, err, diff)
	}
}
