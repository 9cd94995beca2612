package spec_test

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
)

func TestAMistakeInTheFigureIsReportedAtItsPlace(t *testing.T) {
	for figure, want := range map[string]string{
		"{lanes: [levle]}":     `this scenario has no lane "levle"`,
		"{highlight: nobody}":  `this scenario has no lane "nobody"`,
		"{signal: diskUsage}":  `this scenario has no signal "diskUsage"`,
		"{metrics: [replica]}": `this scenario has no metric "replica"`,
		"{to: 2m}":             "the figure ends after the run does",
		"{from: 1m}":           "the figure begins when the run is over",
		"{from: 9s, to: 5s}":   "the figure's time range is empty",
		"{signal: [replicas, ready, serving, seen, desired]}": "a figure has room for 4 signals",
	} {
		_, err := spec.Parse("mine.yaml", []byte("duration: 1m\ncontrollers: [level]\nfigure: "+figure), spec.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine.yaml:3:") {
			t.Errorf("%s: got %v, want %s", figure, err, want)
		}
	}
}
