package plots

import (
	"io"
	"testing"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// ratio reports how many times as long as one thing another takes, in turns.
func ratio(b *testing.B, unit string, base, ours func()) float64 {
	var took [2]time.Duration
	for b.Loop() {
		for i, do := range []func(){base, ours} {
			start := time.Now()
			do()
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms")
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), unit)
	return took[1].Seconds() / took[0].Seconds()
}

// bareChart draws one line of ten points with gonum/plot's defaults, at 1920 by 1080.
func bareChart(b *testing.B) {
	points := make(plotter.XYs, 10)
	for i := range points {
		points[i] = plotter.XY{X: float64(i), Y: float64(i * i)}
	}
	line, err := plotter.NewLine(points)
	if err != nil {
		b.Fatal(err)
	}
	p, canvas := plot.New(), vgimg.NewWith(vgimg.UseWH(1920, 1080), vgimg.UseDPI(72))
	p.Add(line)
	p.Draw(draw.New(canvas))
	if _, err := (vgimg.PngCanvas{Canvas: canvas}).WriteTo(io.Discard); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkPNG(b *testing.B) {
	r := recording(b, "double-create")
	for _, kind := range Kinds {
		b.Run(string(kind), func(b *testing.B) {
			ratio(b, "x-bare-chart", func() { bareChart(b) }, func() { render(b, ofKind(kind), r) })
		})
	}
}

func BenchmarkMillionSamples(b *testing.B) {
	thousand, million := noisy(b, 1000), noisy(b, 1_000_000)
	ratio(b, "x-thousand", func() { render(b, Defaults(), thousand) }, func() { render(b, Defaults(), million) })
}

const largestGIF = 3_000_000

// BenchmarkSizes reports the largest GIF and the largest player of any lesson.
func BenchmarkSizes(b *testing.B) {
	for format, limit := range map[Format]int{GIF: largestGIF, HTML: 1_000_000} {
		b.Run(string(format), func(b *testing.B) {
			largest := 0
			for b.Loop() {
				for _, name := range scenarios.Names() {
					largest = max(largest, len(render(b, with(func(o *Options) { o.Format = format }), recording(b, name))))
				}
			}
			b.ReportMetric(float64(largest)/1000, "kB-largest")
			if largest >= limit {
				b.Errorf("%d bytes, want under %d", largest, limit)
			}
		})
	}
}

// noisyLoop has a line with thousands of corners, which is slow to draw.
const noisyLoop = `
duration: 10h
plant: {linear: {num: [1], den: [30, 1], delay: 5s}}
sensors: {output: {noise: 0.01}}
controllers: [{type: pid, kp: 1, ki: 0.03}]
timeline: [{at: 10s, set: {target: 1}}]
`

// BenchmarkGIF reports what a GIF of each kind costs, in PNGs of the same figure.
func BenchmarkGIF(b *testing.B) {
	s, err := spec.Parse("noisy.yaml", []byte(noisyLoop), spec.Options{})
	if err != nil {
		b.Fatal(err)
	}
	runs := []*record.Recording{lab.Run(s, record.Brief)}
	for _, name := range []string{"double-create", "split-brain", "hpa-flapping"} {
		runs = append(runs, recording(b, name))
	}
	for _, r := range runs {
		for _, kind := range kindsOf(r) {
			b.Run(r.Name+"/"+string(kind), func(b *testing.B) {
				const mostPNGs = 20
				still, moving, size := ofKind(kind), ofKind(kind), 0
				moving.Format = GIF
				cost := ratio(b, "x-png", func() { render(b, still, r) }, func() { size = len(render(b, moving, r)) })
				b.ReportMetric(float64(size)/1000, "kB")
				if cost > mostPNGs || size >= largestGIF {
					b.Errorf("it costs %.1f PNGs and has %d bytes, want at most %d and under %d", cost, size, mostPNGs, largestGIF)
				}
			})
		}
	}
}
