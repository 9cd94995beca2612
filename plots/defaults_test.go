package plots

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// lateEdit is quiet for 5 minutes. Then an event is lost, which edge never makes up for, and the others do within 1m.
const lateEdit = `
duration: 20m
controllers: [edge, level, cached]
timeline: [{at: 5m, dropEvents: {count: 1}}, {at: 5m10s, set: {replicas: 5}}]
`

func runOf(t *testing.T, text string, o spec.Options) *record.Recording {
	t.Helper()
	s, err := spec.Parse("mine.yaml", []byte(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Brief)
}

func TestAFigureIsCroppedToWhenThingsHappen(t *testing.T) {
	r := runOf(t, lateEdit, spec.Options{})
	o, err := Defaults().resolve(r)
	if from, to := o.From.Seconds(), o.To.Seconds(); err != nil || from < 240 || from >= 300 || to <= 360 || to > 480 {
		t.Errorf("it shows %s to %s, with the error %v", o.From, o.To, err)
	}
	v := views(t, r, Defaults())[0]
	equal(t, "footnote", words(named(v, "horizon")), "The lines stay level until the run ends, at 20m.")
	if len(named(v, "verdict edge failed")) == 0 {
		t.Error("the cropped figure has no verdict")
	}
	for name, change := range map[string]func(*Options){
		"player":    func(o *Options) { o.Format = HTML },
		"uncropped": func(o *Options) { o.Uncropped = true },
		"until":     func(o *Options) { o.Until = record.FromSeconds(10) },
	} {
		if o, _ := with(change).resolve(r); o.From != 0 || o.To != r.Duration {
			t.Errorf("%s: it shows %s to %s", name, o.From, o.To)
		}
	}
}

func TestOptionsOverrideTheScenariosFigure(t *testing.T) {
	const text = lateEdit + "figure: {kind: timeline, signal: ready, lanes: [edge, level], highlight: level, from: 4m, to: 8m}"
	for _, c := range []struct {
		name   string
		run    spec.Options
		change func(*Options)
		want   string
	}{
		{"as it is", spec.Options{}, nil, "timeline [edge level] [level] 4m 8m"},
		{"kind", spec.Options{}, func(o *Options) { o.Kind = Response }, "response ready [edge level] [level] 4m 8m"},
		{"a kind of one lane", spec.Options{}, func(o *Options) { o.Kind = Loop }, "loop [level] [level] 0s 20m"},
		{"signal", spec.Options{}, func(o *Options) { o.Signals, o.Uncropped = []string{"seen"}, true }, "response seen [edge level] [level] 0s 20m"},
		{"from", spec.Options{}, func(o *Options) { o.From = record.FromSeconds(600) }, "timeline [edge level] [level] 10m 20m"},
		{"highlight", spec.Options{}, func(o *Options) { o.Highlight = []string{"Cached"} }, "timeline [edge level cached] [cached] 4m 8m"},
		{"only", spec.Options{Only: []string{"cached"}}, nil, "timeline [cached] [] 4m 8m"},
		{"player", spec.Options{}, func(o *Options) { o.Format = HTML }, "response replicas [edge level cached] [] 0s 20m"},
		{"set", spec.Options{Set: []string{"duration=3m", "timeline=[]"}}, nil, "timeline [edge] [] 0s 3m"},
		{"set in the figure", spec.Options{Set: []string{"figure.to=9m"}}, nil, "timeline [edge level] [level] 4m 9m"},
	} {
		r, given := runOf(t, text, c.run), Defaults()
		if c.change != nil {
			c.change(&given)
		}
		o, err := given.resolve(r)
		if err != nil {
			t.Fatal(err)
		}
		kind := string(o.Kind)
		if o.Kind == Response {
			kind += " " + strings.Join(o.Signals, ",")
		}
		equal(t, c.name, fmt.Sprintf("%s %v %v %s %s", kind, Shown(r, given), o.Highlight, o.From, o.To), c.want)
	}
}

func TestAScenarioCanChooseEveryKindAndLayout(t *testing.T) {
	equal(t, "kinds", fmt.Sprint(record.FigureKinds), fmt.Sprint(Kinds))
	equal(t, "layouts", fmt.Sprint(record.FigureLayouts), fmt.Sprint(Layouts))
}

func TestColourShowsTheVerdictOfTheHighlightedLane(t *testing.T) {
	r := runOf(t, lateEdit, spec.Options{})
	for _, ink := range theme.All {
		colorOf := func(kind Kind, lane string, highlight ...string) theme.Color {
			marks := named(views(t, r, with(func(o *Options) { o.Kind, o.Theme, o.Highlight = kind, ink.Name, highlight }))[0], "lane")
			for _, m := range marks {
				if m.Text == lane {
					return m.Color
				}
			}
			t.Fatalf("%s is not among %s", lane, words(marks))
			return theme.Color{}
		}
		for _, kind := range []Kind{Response, Compare} {
			failed, sound, grey := colorOf(kind, "edge"), colorOf(kind, "level", "level"), colorOf(kind, "level")
			if failed != ink.Alarm || sound != ink.Calm || slices.Contains([]theme.Color{failed, sound, ink.Notice}, grey) {
				t.Errorf("%s, %s: failed is %v, sound %v, and the rest %v", ink.Name, kind, failed, sound, grey)
			}
			if colorOf(kind, "cached") != grey || colorOf(kind, "edge", "level") != grey {
				t.Errorf("%s, %s: the other lanes are not all grey", ink.Name, kind)
			}
			if colorOf(kind, "cached", AllLanes) != ink.Lane(2).Color {
				t.Errorf("%s, %s: with all, a lane lacks its own colour", ink.Name, kind)
			}
		}
	}
	_, err := Draw([]*record.Recording{r}, with(func(o *Options) { o.Highlight = []string{"levl"} }))
	equal(t, "error", fmt.Sprint(err), `this run of mine has no lane "levl" to highlight: use edge, level, cached or all`)
}

func TestLanesThatCoincideAreOneLineWithOneLabel(t *testing.T) {
	v := views(t, runOf(t, lateEdit, spec.Options{}), Defaults())[0]
	if len(named(v, "truth level")) != 1 || len(named(v, "truth cached")) != 0 {
		t.Error("level and cached should be one line")
	}
	equal(t, "names", words(named(v, "lane")), "level|cached|edge")
	if outcomes := named(v, "outcome"); len(outcomes) != 2 {
		t.Errorf("two lines have the outcomes %s", words(outcomes))
	}
}
