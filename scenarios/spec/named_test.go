package spec_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const autoscalerManifest = `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  minReplicas: 2
  maxReplicas: 7
  metrics:
  - type: Resource
    resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 60, tolerance: 50m, policies: [{type: Pods, value: 1, periodSeconds: 30}]}
`

// namers are the keys that name a file. Each scenario has a place for the path.
var namers = []struct{ file, content, scenario, setting string }{
	{"a.csv", "time,writes\n0s,1\n", hour + "load: {writes: %q}\n", "load.writes="},
	{"a.star", "def reconcile(ctx, key):\n    pass\n", "duration: 1m\ncontrollers:\n- {name: a, file: %q}\n", "controllers.a.file="},
	{"a.yaml", autoscalerManifest, "duration: 1m\ntraffic: {rate: 100/s}\ncontrollers:\n- {name: a, type: hpa, manifest: %q}\n", "controllers.a.manifest="},
}

func TestAScenarioReadsOnlyInItsFolder(t *testing.T) {
	for _, n := range namers {
		t.Run(n.file, func(t *testing.T) {
			inFolder(t, n.file, n.content, "in/"+n.file, n.content, "in/below/"+n.file, n.content)
			outside, _ := filepath.Abs(n.file)
			for link, target := range map[string]string{"in/up": "..", "in/out": outside, "in/near": "below/" + n.file} {
				if err := os.Symlink(target, link); err != nil {
					t.Skip(err)
				}
			}
			for _, path := range []string{n.file, "below/" + n.file, "below/../" + n.file, "near"} {
				mustParse(t, "in/s.yaml", fmt.Sprintf(n.scenario, path))
			}
			for _, path := range []string{"../" + n.file, "../missing", "below/../../" + n.file, outside, "up/" + n.file, "out"} {
				text := fmt.Sprintf(n.scenario, path)
				if _, err := spec.Parse("in/s.yaml", []byte(text), spec.Options{}); err == nil || !strings.Contains(err.Error(), "outside the scenario's folder: copy the file") {
					t.Errorf("%s: got %v, want a refusal", path, err)
				}
				mustParse(t, "in/s.yaml", text, n.setting+outside)
			}
		})
	}
}

func TestARecordingsScenarioReadsNoFile(t *testing.T) {
	for _, n := range namers {
		inFolder(t, n.file, n.content)
		text := fmt.Sprintf(n.scenario, n.file)
		mustParse(t, "s", text)
		_, sealed := spec.Parse("s", []byte(text), spec.Options{Sealed: true})
		_, revised := spec.Revise(&record.Recording{Name: "s", Scenario: record.JSON{Source: json.RawMessage(text)}, Lanes: []record.Lane{{Name: "a"}, {Name: "operator"}}}, spec.Revision{})
		for _, err := range []error{sealed, revised} {
			if err == nil || !strings.Contains(err.Error(), "a recording cannot refer to a file") {
				t.Errorf("%s: got %v, want a refusal", n.file, err)
			}
		}
	}
}

func TestADraftRunsInAnyFolder(t *testing.T) {
	for _, n := range namers {
		inFolder(t, "in/"+n.file, n.content, "in/below/x", "", "other/x", "")
		for folder, files := range map[string]int{".": 1, "in": 1, "in/below": 0, "other": 0} {
			draft, err := spec.Draft("in/s.yaml", fmt.Appendf(nil, n.scenario, n.file), folder)
			if err != nil {
				t.Fatal(err)
			}
			if s := mustParse(t, folder+"/copy.yaml", draft); len(s.Files) != files || s.Name != "copy" {
				t.Errorf("in %s, the draft is named %s and reads %v:\n%s", folder, s.Name, s.Files, draft)
			}
		}
	}
}
