//go:build browser

package livetest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/cmd/internal/enginefiles"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/lab"
)

// TestBothEnginesGiveTheSameRun compares whole recordings, of every lesson as it is and with a slider moved.
func TestBothEnginesGiveTheSameRun(t *testing.T) {
	node := exec.CommandContext(t.Context(), "node", "testdata/worker-in-node.cjs", filepath.Join(site, enginefiles.WorkerName), filepath.Join(site, enginefiles.WasmName))
	node.Stderr = os.Stderr
	stdin, err := node.StdinPipe()
	check(t, err)
	stdout, err := node.StdoutPipe()
	check(t, err)
	check(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() }) // the end of the test has killed it
	native, answers := engine.New(), json.NewDecoder(stdout)
	for _, lesson := range scenarios.Names() {
		s, err := scenarios.Parse(lesson)
		check(t, err)
		settings, err := engine.NewSettings(lab.Describe(s), plots.Defaults().Theme, engine.Endpoints{})
		check(t, err)
		slider := settings.Sliders[0]
		moved := experiment.Experiment{{Set: slider.Path + "=" + slider.Values[(slider.Current+1)%len(slider.Values)]}}
		for _, x := range []string{"", moved.String()} {
			request, err := json.Marshal(engine.Request{Source: settings.Source, Op: engine.OpRecording, Experiment: x})
			check(t, err)
			_, err = stdin.Write(append(request, '\n'))
			check(t, err)
			var want, got engine.Response
			check(t, json.Unmarshal(native.Handle(t.Context(), request), &want))
			check(t, answers.Decode(&got))
			if want.File == nil || got.File == nil {
				t.Fatalf("%s %s: native %v, WebAssembly %v", lesson, x, want.Problems, got.Problems)
			}
			if diff := difference(t, want.File.Text, got.File.Text); diff != "" {
				t.Errorf("%s %s:\n%.1500s", lesson, x, diff)
			}
		}
	}
}

func difference(t *testing.T, want, got string) string {
	t.Helper()
	if want == got {
		return ""
	}
	var a, b any
	check(t, json.Unmarshal([]byte(want), &a))
	check(t, json.Unmarshal([]byte(got), &b))
	changed := regexp.MustCompile(`(?m)^[-+].*\n`).FindAllString(cmp.Diff(a, b, cmpopts.EquateApprox(0, 1e-9)), -1)
	return strings.Join(changed, "")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
