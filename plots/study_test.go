package plots

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/analysis"
)

// analyzed returns the study of a lesson, or of a scenario's text.
func analyzed(t *testing.T, lessonOrText string) *analysis.Study {
	t.Helper()
	_, data, ok := scenarios.Lesson(lessonOrText)
	if !ok {
		data = []byte(lessonOrText)
	}
	s, err := spec.Parse("loop.yaml", data, spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return study.Analyze(s)
}

func studyView(t *testing.T, s *analysis.Study, d Diagram, o Options) scene.View {
	t.Helper()
	f, err := layOutStudy(s, d, o)
	if err != nil {
		t.Fatal(err)
	}
	return f.Whole()
}

// reading returns where along its axis the label with a name and a text is.
func reading(t *testing.T, v scene.View, name, text string) scene.Point {
	t.Helper()
	labels := named(v, name)
	i := slices.IndexFunc(labels, func(m scene.Mark) bool { return m.Text == text })
	if i < 0 {
		t.Fatalf("no %s label %q among %s", name, text, words(labels))
	}
	return labels[i].Box.Centre()
}

// 2/(s + 1)³ has a phase of −180° at √3 rad/s, where its gain is a quarter.
func TestDiagramsReadTrueOffTheirOwnAxes(t *testing.T) {
	s := analyzed(t, "{duration: 1s, plant: {linear: {num: [2], den: [1, 3, 3, 1]}}, controllers: [{type: pid, kp: 1, period: 1ms}]}")
	near := func(what string, got, want float64) {
		t.Helper()
		if math.Abs(got-want) > 0.01*math.Abs(want) {
			t.Errorf("%s reads %v, want %v", what, got, want)
		}
	}
	bode := studyView(t, s, Bode, Defaults())
	bar := named(bode, "gain margin pid")[0].Path
	one, ten, zero, down := reading(t, bode, "frequency", "1"), reading(t, bode, "frequency", "10"), reading(t, bode, "gain", "0 dB"), reading(t, bode, "gain", "-20 dB")
	near("the phase crossover", math.Pow(10, (bar[0].X-one.X)/(ten.X-one.X)), math.Sqrt(3))
	near("the gain margin", math.Pow(10, (bar[0].Y-bar[1].Y)/(down.Y-zero.Y)), 4)

	nyquist := studyView(t, s, Nyquist, Defaults())
	origin, critical, axis := reading(t, nyquist, "real", "0"), reading(t, nyquist, "real", "-1"), reading(t, nyquist, "imaginary", "0")
	path := named(nyquist, "loop pid")[0].Path
	crossing := slices.IndexFunc(path, func(p scene.Point) bool { return p.X < origin.X && p.Y < axis.Y })
	a, b := path[crossing-1], path[crossing]
	x := a.X + (b.X-a.X)*(axis.Y-a.Y)/(b.Y-a.Y)
	near("the crossing of the real axis", (origin.X-x)/(critical.X-origin.X), -0.25)
}

func TestDiagramsAreLegibleAndFinite(t *testing.T) {
	lessontest.Slow(t)
	around := func(plant, lanes string) string {
		return "{duration: 1s, plant: {linear: {" + plant + "}}, controllers: [" + lanes + "]}"
	}
	crowd := "pid"
	for _, name := range []string{"a", "b", "c", "d", "e", "f", "g", "h", "WWWWWWWWWWWWWWWWWWWWWWWW"} {
		crowd += ", {type: pid, name: " + name + ", kp: 40, ki: 1}"
	}
	for _, text := range []string{
		"thermostat", "dead-time", "windup", "sampling-interval", "cascade",
		around("num: [1, 0.2, 0.01], den: [1, 1, 0, 0, 0]", "{type: pid, kp: 1, period: 1ms}"),
		around("num: [1], den: [1, 0, 1]", "{type: pid, kp: 1}"),
		around("num: [1e20], den: [1]", "{type: pid, kp: -1e9}"),
		around("num: [1], den: [30, 1], delay: 10m", crowd),
	} {
		s := analyzed(t, text)
		for _, d := range Diagrams {
			for _, o := range []Options{Defaults(), with(func(o *Options) { o.Width, o.Height = 900, 1600 })} {
				v := studyView(t, s, d, o)
				if found := collisions(v); found != nil {
					t.Errorf("%s of %s: %q", d, text, found)
				}
				for _, m := range v.Visible() {
					if slices.ContainsFunc(m.Path, func(p scene.Point) bool { return !(0 <= p.X && p.X <= v.Width && 0 <= p.Y && p.Y <= v.Height) }) {
						t.Errorf("%s of %s: %q is off the page", d, text, m.Name)
					}
				}
			}
		}
	}
}

func TestStudyGallery(t *testing.T) {
	for _, d := range Diagrams {
		var b bytes.Buffer
		file, err := DrawStudy(analyzed(t, "dead-time"), d, with(func(o *Options) { o.Width, o.Height = 1280, 720 }))
		if err != nil || file(&b) != nil {
			t.Fatal(err)
		}
		hang(t, string(d), b.Bytes())
	}
}
