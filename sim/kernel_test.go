package sim_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/sim"
)

func Example() {
	k := sim.New(1)
	defer k.Close()
	k.Go(func(p *sim.Process) {
		fmt.Println(k.Now(), "read")
		p.Sleep(5 * time.Millisecond)
		fmt.Println(k.Now(), "write")
	})
	k.After(2*time.Millisecond, func() { fmt.Println(k.Now(), "the world moves") })
	if err := k.Run(time.Hour); err != nil {
		fmt.Println(err)
	}
	// Output:
	// 0s read
	// 2ms the world moves
	// 5ms write
}

// The timer heap is checked against the obvious model: a list, sorted by time and
// then by the order of setting.
func TestTimersFireInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type setting struct {
			at    sim.Time
			order int
			timer int
		}
		k := sim.New(1)
		var pending []setting
		var fired []int
		timers := make([]*sim.Timer, rapid.IntRange(1, 200).Draw(t, "timers"))
		for i := range timers {
			timers[i] = k.NewTimer(func() { fired = append(fired, i) })
		}
		for order := range rapid.IntRange(1, 1000).Draw(t, "steps") {
			i, d := rapid.IntRange(0, len(timers)-1).Draw(t, "timer"), rapid.Int64Range(0, 30).Draw(t, "delay")
			op := rapid.IntRange(0, 49).Draw(t, "op")
			if op > 0 {
				pending = slices.DeleteFunc(pending, func(s setting) bool { return s.timer == i })
			}
			switch {
			case op > 10:
				timers[i].After(sim.Time(d))
				pending = append(pending, setting{k.Now() + sim.Time(d), order, i})
			case op > 5:
				timers[i].First(k.Now()+sim.Time(d), i)
				pending = append(pending, setting{k.Now() + sim.Time(d), i - len(timers), i})
			case op > 0:
				timers[i].Stop()
			default:
				until := k.Now() + sim.Time(d)
				slices.SortFunc(pending, func(a, b setting) int { return cmp.Or(cmp.Compare(a.at, b.at), a.order-b.order) })
				var want []int
				for ; len(pending) > 0 && pending[0].at <= until; pending = pending[1:] {
					want = append(want, pending[0].timer)
				}
				fired = nil
				if err := k.Run(until); err != nil || !slices.Equal(fired, want) || k.Now() != until {
					t.Fatalf("fired %v by %v (%v), want %v by %v", fired, k.Now(), err, want, until)
				}
			}
		}
	})
}

func TestATimerCarriesItsCause(t *testing.T) {
	k := sim.New(1)
	var got []sim.Cause
	for _, cause := range []sim.Cause{7, 8} {
		k.SetCause(cause)
		k.After(time.Second, func() { got = append(got, k.Cause()) })
	}
	k.Every(2*time.Second, func() { got = append(got, k.Cause()) })
	if err := k.Run(2 * time.Second); err != nil || !slices.Equal(got, []sim.Cause{7, 8, 0}) {
		t.Errorf("causes %v (%v), want 7, 8 and none for the tick", got, err)
	}
}

func TestAKilledProcessStopsAtItsNextSleep(t *testing.T) {
	k := sim.New(1)
	defer k.Close()
	var log []string
	p := k.Go(func(p *sim.Process) {
		defer func() {
			log = append(log, "unwinds")
			p.Sleep(time.Millisecond)
			log = append(log, "deferred call lands")
		}()
		p.Sleep(time.Second)
		log = append(log, "call lands")
	})
	k.After(time.Millisecond, p.Kill)
	if err := k.Run(time.Minute); err != nil || strings.Join(log, ", ") != "unwinds" {
		t.Errorf("log %q (%v), want only the unwinding", log, err)
	}
}

func TestCloseEndsEveryCoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	k := sim.New(1)
	for range 10 {
		k.Go(func(p *sim.Process) { p.Park() })
	}
	if err := k.Run(time.Second); err != nil {
		t.Fatal(err)
	}
	k.Go(func(*sim.Process) { t.Error("a process ran after Close") })
	k.Close()
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines, want %d", after, before)
	}
}

func TestTheLimitStopsASpinAndNotALongRun(t *testing.T) {
	for _, c := range []struct {
		sleep   time.Duration
		stopped bool
	}{{0, true}, {time.Second, true}, {time.Hour, false}} {
		k := sim.New(1)
		k.SetLimit(1000)
		k.Go(func(p *sim.Process) {
			for {
				p.Sleep(c.sleep)
			}
		})
		_, stopped := errors.AsType[*sim.LimitError](k.Run(sim.MaxDuration))
		k.Close()
		if stopped != c.stopped {
			t.Errorf("sleeping %v at a time: stopped is %v", c.sleep, stopped)
		}
	}
}

func TestEventsDoNotAllocate(t *testing.T) {
	k := sim.New(1)
	defer k.Close()
	k.Every(time.Millisecond, func() {})
	distant := k.NewTimer(func() {})
	k.Go(func(p *sim.Process) {
		for {
			distant.After(time.Hour) // each setting leaves a dead slot behind
			p.Sleep(3 * time.Millisecond)
		}
	})
	if allocs := testing.AllocsPerRun(10, func() { _ = k.Run(k.Now() + 10*time.Second) }); allocs != 0 {
		t.Errorf("%v allocations in 13,000 events, want none", allocs)
	}
}

func TestStreamsDependOnSeedAndNameAlone(t *testing.T) {
	a, b := sim.New(1), sim.New(1)
	b.Stream("other").Uint64()
	draws := []uint64{a.Stream("x").Uint64(), b.Stream("x").Uint64(), a.Stream("y").Uint64(), sim.New(2).Stream("x").Uint64()}
	if draws[0] != draws[1] || draws[0] == draws[2] || draws[0] == draws[3] {
		t.Errorf("draws %v: want the first two alike, and the rest different", draws)
	}
}

func TestDelaysHaveTheirQuantiles(t *testing.T) {
	for _, c := range []struct {
		delay       sim.Delay
		median, p99 float64
	}{
		{sim.Fixed(time.Second), 1, 1},
		{sim.Delay{Min: time.Second, Max: 3 * time.Second}, 2, 2.98},
		{sim.Delay{Median: time.Second, P99: 10 * time.Second}, 1, 10},
	} {
		r, draws := sim.New(1).Stream("test"), make([]float64, 100_000)
		for i := range draws {
			draws[i] = c.delay.Draw(r).Seconds()
		}
		slices.Sort(draws)
		median, p99 := stat.Quantile(0.5, stat.Empirical, draws, nil), stat.Quantile(0.99, stat.Empirical, draws, nil)
		if math.Abs(median/c.median-1) > 0.02 || math.Abs(p99/c.p99-1) > 0.04 {
			t.Errorf("%+v: median %.3f and p99 %.3f, want %v and %v", c.delay, median, p99, c.median, c.p99)
		}
	}
}
