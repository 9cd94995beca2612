package operator

import (
	"errors"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// failingSteps records which steps run. The volume step fails.
type failingSteps struct {
	steps
	snapshot snapshot
	ran      []string
}

var errResize = errors.New("the resize was refused")

func (f *failingSteps) step(name string, done outcome) outcome {
	f.ran = append(f.ran, name)
	return done
}

func (f *failingSteps) observe(*client.Context, kube.Key) (snapshot, error) {
	f.ran = append(f.ran, "observe")
	return f.snapshot, nil
}

func (f *failingSteps) config(*client.Context, snapshot) outcome {
	return f.step("config", wait(later))
}

func (f *failingSteps) parameters(*client.Context, snapshot) outcome {
	return f.step("parameters", outcome{})
}

func (f *failingSteps) volume(*client.Context, snapshot) outcome {
	return f.step("volume", result(errResize))
}

func (f *failingSteps) pod(*client.Context, snapshot) outcome {
	return f.step("pod", outcome{})
}

func (f *failingSteps) role(*client.Context, snapshot) outcome {
	return f.step("role", wait(soon))
}

func (f *failingSteps) drain(*client.Context, snapshot) outcome {
	return f.step("drain", outcome{})
}

func (f *failingSteps) backup(*client.Context, snapshot) outcome {
	return f.step("backup", outcome{})
}

func (f *failingSteps) status(*client.Context, snapshot, []statusEdit) outcome {
	return f.step("status", outcome{})
}

func TestFailedStepDoesNotBlockTheOthers(t *testing.T) {
	f := &failingSteps{snapshot: healthyCluster(2)}
	got, err := reconciler{f}.Reconcile(nil, f.snapshot.Key)
	if ran, want := strings.Join(f.ran, " "), "observe config parameters volume pod role drain backup status"; ran != want {
		t.Errorf("ran %q, want %q", ran, want)
	}
	if !errors.Is(err, errResize) || got.RequeueAfter != soon {
		t.Errorf("got a requeue after %v with error %v, want the shortest wait and the step's error", got.RequeueAfter, err)
	}
}

func TestEachMistakeShowsItsOwnFileFirst(t *testing.T) {
	for file, set := range map[string]func(*Design){
		"reconcile":               func(*Design) {},
		"mistake_byname":          func(d *Design) { d.rank = byName{} },
		"mistake_fixedorder":      func(d *Design) { d.rollout = fixedOrder{} },
		"mistake_giveup":          func(d *Design) { d.giveUp = true },
		"mistake_restartfirst":    func(d *Design) { d.restartFirst = true },
		"mistake_runbook":         func(d *Design) { d.runbook = true },
		"mistake_snapshotperstep": func(d *Design) { d.snapshotPerStep = true },
		"mistake_trustconfig":     func(d *Design) { d.trustConfig = true },
	} {
		d := new(Design)
		decl.SetDefaults(d.Fields())
		set(d)
		files := d.Loop().Files
		if want := "operator/" + file + ".go"; files[0] != want {
			t.Errorf("the first file is %s, want %s", files[0], want)
		}
		for _, name := range files {
			if controllers.Source(name) == "" {
				t.Errorf("%s has no source", name)
			}
		}
	}
}
