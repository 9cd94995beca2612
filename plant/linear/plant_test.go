package linear

import (
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/statespace"
)

// stepped returns a plant whose input has stepped from 0 to 1 at time 0.
func stepped(t *testing.T, config Config) *Plant {
	k := sim.New(1)
	t.Cleanup(k.Close)
	p := New(k, &config, 10*time.Second)
	p.past.Length = 10 * time.Second
	p.drive(1)
	return p
}

func runUntil(t *testing.T, p *Plant, at sim.Time) {
	t.Helper()
	if err := p.kernel.Run(at); err != nil {
		t.Fatal(err)
	}
}

// The expected outputs are the inverse Laplace transforms of G(s)/s.
func TestStepResponses(t *testing.T) {
	for name, c := range map[string]struct {
		config Config
		want   func(t float64) float64
	}{
		"lag":           {Config{Transfer: statespace.Transfer{Num: []float64{2}, Den: []float64{3, 1}}}, func(t float64) float64 { return 2 * (1 - math.Exp(-t/3)) }},
		"dead time":     {Config{Transfer: statespace.Transfer{Num: []float64{1}, Den: []float64{1, 1}}, Delay: 1234 * time.Millisecond}, func(t float64) float64 { return 1 - math.Exp(-max(t-1.234, 0)) }},
		"integrators":   {Config{Transfer: statespace.Transfer{Num: []float64{1}, Den: []float64{1, 0, 0}}}, func(t float64) float64 { return t * t / 2 }},
		"repeated pole": {Config{Transfer: statespace.Transfer{Num: []float64{1}, Den: []float64{1, 2, 1}}}, func(t float64) float64 { return 1 - (1+t)*math.Exp(-t) }},
		"underdamped":   {Config{Transfer: statespace.Transfer{Num: []float64{5}, Den: []float64{1, 2, 5}}}, func(t float64) float64 { return 1 - math.Exp(-t)*(math.Cos(2*t)+math.Sin(2*t)/2) }},
		"all-pass":      {Config{Transfer: statespace.Transfer{Num: []float64{-1, 1}, Den: []float64{1, 1}}}, func(t float64) float64 { return 1 - 2*math.Exp(-t) }},
		"unstable":      {Config{Transfer: statespace.Transfer{Num: []float64{1}, Den: []float64{1, -1}}}, math.Expm1},
	} {
		p := stepped(t, c.config)
		for at := sim.Time(0); at < 6*time.Second; at += 777 * time.Millisecond {
			runUntil(t, p, at)
			if got, want := p.Peek(), c.want(at.Seconds()); !(math.Abs(got-want) < 1e-9) {
				t.Errorf("%s: the output at %s is %v, want %v", name, at, got, want)
			}
		}
	}
}

// An integrator's output is t. Its mean from 3 s to 7 s is 5.
func TestASensorSeesTheMeanOfAnEarlierWindow(t *testing.T) {
	p := stepped(t, Config{Transfer: statespace.Transfer{Num: []float64{1}, Den: []float64{1, 0}}})
	runUntil(t, p, 9*time.Second)
	if got := p.measuredAt(2*time.Second, 4*time.Second); !(math.Abs(got-5) < 1e-9) {
		t.Errorf("the mean is %v, want 5", got)
	}
}

func TestADivergingOutputStaysFinite(t *testing.T) {
	p := stepped(t, Config{Transfer: statespace.Transfer{Num: []float64{1}, Den: []float64{1, -1000}}})
	runUntil(t, p, 10*time.Second)
	if got := p.Peek(); got != Bound {
		t.Errorf("the output is %v, want %v", got, Bound)
	}
}
