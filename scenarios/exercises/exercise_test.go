package exercises

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func TestEachFolderHoldsWhatTheCourseNames(t *testing.T) {
	if all, _ := fs.Glob(folders, "*"); !slices.Equal(all, slices.Sorted(slices.Values(Names()))) {
		t.Errorf("the folders are %v, and the course is %v", all, Names())
	}
	for _, e := range course {
		files, _ := fs.Glob(folders, e.Name+"/*.yaml")
		for i, file := range files {
			files[i] = strings.TrimSuffix(path.Base(file), ".yaml")
		}
		slices.Sort(files)
		if !slices.Equal(files, slices.Sorted(slices.Values(e.Scenarios))) || !slices.Contains(files, e.FaultSearch.Scenario) {
			t.Errorf("%s has the scenarios %v, runs %v and explores %s", e.Name, files, e.Scenarios, e.FaultSearch.Scenario)
		}
		if len(e.Hints()) < 3 {
			t.Errorf("%s has %d hints", e.Name, len(e.Hints()))
		}
	}
}

// A fault that hits nothing would test nothing, and so would a scenario that expects nothing.
func TestEveryScenarioBites(t *testing.T) {
	for _, e := range course {
		for _, name := range e.Scenarios {
			s, err := e.load(name, spec.Script{File: e.Script(), Data: []byte(e.Solution())})
			if err != nil {
				t.Fatal(err)
			}
			if warnings := append(lab.Unfired(s, lab.Run(s, record.Off)), s.Warnings...); len(warnings) > 0 {
				t.Errorf("%s: %v", e.Name, warnings)
			}
			if !slices.ContainsFunc(s.Lanes[0].Expect, func(x spec.Expectation) bool { return x.Metric == record.Violates && len(x.Violates) == 0 }) {
				t.Errorf("%s/%s allows a violation", e.Name, name)
			}
			if text := e.Scenario(name); useScriptFile(text, "x") == text || !strings.Contains(text, "file: "+e.Script()+"}") {
				t.Errorf("%s/%s does not name the learner's script", e.Name, name)
			}
		}
	}
}

func TestFind(t *testing.T) {
	for typed, want := range map[string]string{
		"1": "close-the-loop", "10": "scaler", "lostEvent": "lost-event", "no_leaks": "no-leaks",
		"0": "they go from 1 to 10", "11": "they go from 1 to 10", "finaliser": "did you mean finalizer?",
	} {
		e, err := Find(typed)
		if err == nil && e.Name != want || err != nil && !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %q and %v, want %s", typed, e.Name, err, want)
		}
	}
}
