package tui

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// fromTwo runs a lesson with a start of 14:00, unless it has its own.
func fromTwo(t *testing.T, lesson string) *record.Recording {
	t.Helper()
	_, text, _ := scenarios.Lesson(lesson)
	if bytes.Contains(text, []byte("\nstart:")) {
		return runOf(t, string(text))
	}
	return runOf(t, string(text)+"\nstart: 14:00\n")
}

func TestTimesAreShownAndTypedByTheClock(t *testing.T) {
	u := newUser(t, Options{Run: fromTwo(t, "backoff")}, 80, 24).keys("g").sees(`a time of day from 14:00 to 14:14`)
	u.enter("14:08").sees(`14:08:00.0000 until 14:14$`, ` 14:10 `, `^▸14:06:10.0000 world`, `^queue +backoff 3m6s`)
	u.keys("w").sees(`not ended by 14:08:00`, `^ +14:00:10.018 +For 7m50s`)
	u.keys("esc i").sees(`^Inject at 14:08:00.001`).keys("esc g").enter("90s").sees(`14:01:30.0000 until`)
	u.keys("g").enter("15:00").sees(`after the end, 14:14`).keys("esc g").enter("13:00").sees(`1h before the start, 14:00`)
	start(t, "backoff").keys("g").enter("14:08").sees(`the scenario has no start`)
}

func TestWhyGivesNoInstantAsADuration(t *testing.T) {
	instant := regexp.MustCompile(`\b(at|since|until|from|before) [0-9.]+(ms|s|m|h)[0-9.,;? ]`)
	for _, lesson := range lessontest.Names() {
		r := fromTwo(t, lesson)
		for i := range r.Lanes {
			l := &r.Lanes[i]
			text := l.Summary.String() + "."
			for _, x := range append(diagnosis.Of(r, l).Explain(), diagnosis.Of(r, l).ExplainAt(l.End/2)...) {
				text += " " + x.Question
				for _, link := range x.Links {
					text += " " + link.Text
				}
			}
			if i := slices.Index(l.Broken(), "goes-quiet"); i >= 0 { // its detail is the observer's to word, not why's
				text = strings.ReplaceAll(text, l.Violations[i].Detail, "")
			}
			if found := instant.FindString(text); found != "" {
				t.Errorf("%s, %s: %q in: %s", lesson, l.Name, found, text)
			}
		}
	}
}

func TestASignalWithNoSetpointIsChartedBesideTheCount(t *testing.T) {
	r := runOf(t, `{duration: 10s, signal: cacheLag, api: {watchDelay: 4s}, controllers: [cached], timeline: [{at: 1s, set: {replicas: 2}}]}`)
	newUser(t, Options{Run: r}, 80, 24).keys("g").enter("3s").sees(`^replicas +1, 1 short`, `^cached +4s┤`, `^now 2s +┤`, `^cacheLag +0s`)
	newUser(t, Options{Run: r, Quiz: true}, 80, 24).keys("end").sees(`What will cacheLag.peak be for cached\?`).enter("4s").sees(`^Right: 4s`)
}
