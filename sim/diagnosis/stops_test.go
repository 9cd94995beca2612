package diagnosis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func TestStops(t *testing.T) {
	lanes := []*record.Lane{{Events: []record.Event{{ID: 1, At: 10, Type: record.Action}}}, {}}
	moments := [][]Moment{
		{{At: 13, Text: "misread", Weight: Major}, {At: 10, Event: 1, Text: "entry", Weight: Disturbance}, {At: 14, Text: "write", Weight: Incident}},
		{{At: 12, Text: "read", Weight: Step}, {At: 50, Text: "late", Weight: Minor}, {At: 13, Text: "move", Weight: Movement}},
	}
	for name, c := range map[string]struct {
		pace Pace
		want string
	}{
		"a burst is one stop":         {Pace{To: 99, Most: 9, Burst: 5}, "14 misread/read, 50 /late"},
		"an exact pace ends it early": {Pace{To: 99, Most: 9, Burst: 5, Exact: true}, "10 /, 13 misread/read, 14 write/, 50 /late"},
		"the weightiest are kept":     {Pace{To: 99, Most: 2}, "12 /read, 13 misread/move"},
		"light moments are left out":  {Pace{To: 99, Most: 9, Burst: 5, Least: Step}, "13 misread/read"},
		"only a part is shown":        {Pace{From: 14, To: 49, Most: 9}, "14 write/"},
	} {
		var got []string
		for _, s := range Stops(lanes, moments, c.pace) {
			got = append(got, fmt.Sprintf("%d %s/%s", int64(s.At), s.Captions[0].Text, s.Captions[1].Text))
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
