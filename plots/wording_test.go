package plots

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
)

var flagPattern = regexp.MustCompile(`(^|\s)--[a-z]`)

// wordingFaults returns what makes a figure unfit for a slide: flags, the identifiers of signals and metrics, labels
// that are cut short, a long caption, and a long legend.
func wordingFaults(r *record.Recording, v scene.View) (faults []string) {
	isDeclared := func(word string) bool {
		isMetric := func(m record.Metric) bool { return m.Name == word || m.Name == m.Signal+"."+word }
		return r.SignalIndex(word) >= 0 || slices.ContainsFunc(r.Metrics, isMetric)
	}
	for _, m := range v.Visible() {
		switch {
		case flagPattern.MatchString(m.Text):
			faults = append(faults, "a flag: "+m.Text)
		case strings.Contains(m.Text, "…"):
			faults = append(faults, "cut short: "+m.Text)
		case slices.ContainsFunc(identifier.FindAllString(m.Text, -1), isDeclared):
			faults = append(faults, "an identifier: "+m.Text)
		}
	}
	const mostCharacters, mostEntries = 140, 7
	if caption := words(named(v, "caption")); utf8.RuneCountInString(caption) > mostCharacters*max(len(named(v, "clock")), 1) { // a cluster figure has a clock and a caption for each lane
		faults = append(faults, "a long caption: "+caption)
	}
	if legend := named(v, "key"); len(legend) > mostEntries {
		faults = append(faults, "a long legend: "+words(legend))
	}
	return faults
}

func TestEveryLessonsFigureIsInPlainWords(t *testing.T) {
	lessontest.Slow(t)
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, kinds := withOwnFigure(t, name), []Kind{""}
			if lessontest.Thorough {
				kinds = append(kinds, kindsOf(r)...)
			}
			for _, kind := range kinds {
				v := views(t, r, ofKind(kind))[0]
				for _, fault := range append(wordingFaults(r, v), collisions(v)...) {
					t.Errorf("kind %q: %s", kind, fault)
				}
			}
		})
	}
}

func TestBadWordingIsNoticed(t *testing.T) {
	r := recording(t, "double-create")
	for _, text := range []string{"try --only", "cacheLag", "replicas.peak is 8", "settlingTime", "a very lo…"} {
		v := views(t, r, Defaults())[0]
		v.Pen().Text(scene.Style{Size: 30}, scene.Pt(0, 0), scene.Left, text)
		if len(wordingFaults(r, v)) != 1 {
			t.Errorf("%q gives the faults %q", text, wordingFaults(r, v))
		}
	}
}

func TestNamesBecomeWords(t *testing.T) {
	for name, want := range map[string]string{"cacheLag": "cache lag", "alerts.down": "alerts down", "CPU": "CPU", "readyPVCs": "ready PVCs", "Pods": "Pods", "": ""} {
		equal(t, name, record.InWords(name), want)
	}
}
