package plots

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func TestAClusterShowsTheWorstLaneAndTheNearestGoodOne(t *testing.T) {
	for lesson, want := range map[string][]string{
		"leaked-resource": {"act-first", "two-phase"}, // the later lanes send mail, and make no resource
		"saga":            {"saga", "forgetful"},
		"split-brain":     {"unfenced", "fenced-sync"},
	} {
		var got []string
		for _, l := range clusterLanes(recording(t, lesson), ofKind(Cluster)) {
			got = append(got, l.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s shows %q, want %q", lesson, got, want)
		}
	}
}

func TestOnlyTheDefaultMomentOfAClusterGivesTheOutcomes(t *testing.T) {
	r, o := recording(t, "double-create", "cached"), ofKind(Cluster)
	for at, want := range map[record.Time]bool{o.At: true, record.FromSeconds(3): false} {
		o.At = at
		v := views(t, r, o)[0]
		caption, marked := words(named(v, "caption")), named(v, "verdict cached "+string(record.Failed)) != nil
		if caption == "" || strings.HasPrefix(caption, "Outcome:") != want || marked != want {
			t.Errorf("at %s the caption is %q, and there is a mark: %v", at, caption, marked)
		}
	}
}

// Both lanes of hpa-flapping end with 9 Pods, and the finding is about the whole run.
func TestTheDefaultMomentOfAClusterTellsTheLanesApart(t *testing.T) {
	r := recording(t, "hpa-flapping", "neither", "both")
	o, err := ofKind(Cluster).resolve(r)
	if err != nil {
		t.Fatal(err)
	}
	at := newClusterFigure(newFigure(r, o, allLanes(r))).keyTime()
	if pods := r.Series(&r.Lanes[0], r.Output).At(at); pods == r.Series(&r.Lanes[1], r.Output).At(at) {
		t.Errorf("at %s both lanes have %v Pods", at, pods)
	}
}
