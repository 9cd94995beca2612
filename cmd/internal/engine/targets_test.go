package engine_test

import (
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/sim/record"
)

func targetsOf(p cluster.Picture) (targets []*cluster.Target) {
	for _, b := range p.Boxes {
		targets = append(targets, b.Target)
	}
	for _, a := range p.Arrows {
		targets = append(targets, a.Target)
	}
	for _, token := range p.Tokens {
		targets = append(targets, token.Target)
	}
	return targets
}

func TestEachSortOfThingInAPictureCanBeBroken(t *testing.T) {
	for _, lesson := range []string{"double-create", "split-brain", "paused-leader", "saga", "windup", "hpa-vs-pid", "gitops-drift", "workers", "dependencies"} {
		base, err := experiment.Read(lesson, []byte(settingsOf(t, lesson).Source.Scenario))
		if err != nil {
			t.Fatal(err)
		}
		trial, _ := base.Apply(nil) // there is nothing to refuse
		r := engine.Record(t.Context(), trial.Scenario)
		l := &r.Lanes[0]
		view, offered := cluster.New(r, l), map[string]bool{}
		for i := 0; i < len(l.Events); i += len(l.Events)/150 + 1 {
			now := record.Instant{At: l.Events[i].At, After: l.Events[i].ID}
			for _, target := range targetsOf(view.At(now)) {
				if target == nil {
					continue
				}
				sort := target.Kind + " " + target.To.Kind
				if e := l.Event(target.Event); e != nil {
					sort += string(e.Type) + " " + e.Verb
				}
				offered[sort] = offered[sort] || len(trial.Offers(r, 0, experiment.Target(*target), now.At)) > 0
			}
		}
		for sort, ok := range offered {
			if !ok {
				t.Errorf("%s: nothing is offered for %s", lesson, sort)
			}
		}
	}
}
