package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
)

const slid = `duration: 1m
api: {watchDelay: {Pod: 1500ms}}
controllers: [level, {name: b, type: cached, override: {plant: {podStart: 7s}}}]
timeline: [{at: 5s, name: crash, crashController: {for: 10s}}]
sliders:
`

func TestASliderStartsAtTheScenariosOwnValue(t *testing.T) {
	for _, c := range []struct {
		vary    string
		options spec.Options
		want    string
	}{
		{vary: "api.watchDelay.Pod=0s..2s:500ms", want: "[0s 500ms 1s 1.5s 2s] 3"},
		{vary: "api.watchDelay.Pod=0s..2s:1s", want: "[0s 1s 1.5s 2s] 2"},
		{vary: "api.watchDelay.Pod=0s..2s:1s", options: spec.Options{Set: []string{"api.watchDelay.Pod=9s"}}, want: "[0s 1s 2s 9s] 3"},
		{vary: "controllers.level.resync=30s,60s,off", want: "[30s 60s off] 1"},
		{vary: "controllers.b.override.plant.podStart=1s,10s", want: "[1s 7s 10s] 1"},
		{vary: "controllers.level.override.plant.podStart=1s,10s", want: "[1s 5s 10s] 1"},
		{vary: "timeline.crash.crashController.for=10s,20s", want: "[10s 20s] 0"},
		{vary: "timeline.1.skip=false,true", want: "[false true] 0"},
		{vary: "controllers.b.workers=1..3", options: spec.Options{Only: []string{"level"}}},
	} {
		s, err := spec.Parse("s.yaml", []byte(slid+"  - "+c.vary), c.options)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for _, slider := range s.Sliders() {
			got = fmt.Sprint(slider.Values, " ", slider.Current)
		}
		if got != c.want {
			t.Errorf("%s with %+v: got %q, want %q", c.vary, c.options, got, c.want)
		}
	}
}

func TestABadSliderIsRefusedAtItsPlace(t *testing.T) {
	for vary, want := range map[string]string{
		"api.latncy=1ms,2ms":               "did you mean latency",
		"api.latency=1ms..5ms":             "this range has no step",
		"api.latency=1ms..1s:1ms":          "past the limit of 200",
		"controllers.c.resync=1s,2s":       `nothing in controllers is named "c"`,
		"controllers.level.workers=1,5000": "with controllers.level.workers at 5000",
	} {
		_, err := spec.Parse("s.yaml", []byte(slid+"  - "+vary), spec.Options{CheckSliders: true})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "s.yaml:6:") {
			t.Errorf("%s: got %v, want %q on line 6", vary, err, want)
		}
	}
}
