package simtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/sim/record"
)

// Build is one version of an operator. Where it has no Setup or no Programs, the scenario's are used.
type Build struct {
	// Name is in lower-case letters, digits and hyphens.
	Name     string
	Setup    func(manager.Manager) error
	Programs []Program
}

// Upgrade returns a step that restarts the scenario's own manager as another build. Each container that starts from
// then on runs the build's programs, and those that are running keep the old ones.
func Upgrade(at time.Duration, to Build) Step {
	return Step{at, "the operator is upgraded to " + cmp.Or(to.Name, "another build"), func(ctx context.Context, _ client.Client) error {
		programs, err := innerPrograms(to.Programs)
		if err != nil {
			return err
		}
		return trial.Upgrade(ctx, to.Setup, programs)
	}}
}

// Comparison has a result for each build, in their order.
type Comparison []*Result

// Compare plays a scenario once for each build, under the same faults, such as the code before and after a fix. It logs
// the results, and saves one recording with a lane for each. A build that breaks an invariant does not fail the test.
func Compare(t testing.TB, s Scenario, builds ...Build) Comparison {
	t.Helper()
	c, err := s.compare(t.Name(), os.Getenv(replayVariable), builds)
	if err != nil {
		t.Fatal(err)
	}
	folder, err := newFolder(t)
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range c {
		for _, warning := range r.Warnings {
			t.Logf("warning: %s: %s", builds[i].Name, warning)
		}
	}
	t.Logf("%s\n%s", c, saveRecording(folder, c.Record))
	return c
}

// Compare is like the function, as [Scenario.Run] is.
func (s Scenario) Compare(builds ...Build) (Comparison, error) {
	return s.compare("simtest", "", builds)
}

func (s Scenario) compare(name, replay string, builds []Build) (c Comparison, err error) {
	if len(builds) == 0 {
		return nil, errors.New("simtest: there is nothing to compare: give at least one build")
	}
	for i, b := range builds {
		if !processName.MatchString(b.Name) || slices.ContainsFunc(builds[:i], func(other Build) bool { return other.Name == b.Name }) {
			return nil, fmt.Errorf("simtest: build number %d needs a Name of its own, in lower-case letters, digits and hyphens", i+1)
		}
		own := s.builtAs(b)
		e, err := own.prepare(name, replay)
		if err != nil {
			return nil, err
		}
		c = append(c, e.run(false))
	}
	return c, nil
}

// builtAs returns the scenario with a build's code. Its own manager, and any fault in that, takes the build's name.
func (s Scenario) builtAs(b Build) Scenario {
	if b.Setup != nil {
		s.Setup = b.Setup
	}
	if b.Programs != nil {
		s.Programs = b.Programs
	}
	s.name, s.Faults = b.Name, slices.Clone(s.Faults)
	for i, f := range s.Faults {
		if copyNumber, own := strings.CutPrefix(f.options["process"], trial.Lane); own && (copyNumber == "" || copyNumber[0] == '/') {
			s.Faults[i] = f.In(b.Name + copyNumber)
		}
	}
	return s
}

// ownProcess matches an option of a fault that names the scenario's own manager, or a copy of it.
var ownProcess = regexp.MustCompile(`(\bprocess["']?:\s*["']?)` + trial.Lane + `([^\w-]|$)`)

// withOwnName returns a scenario file in which the faults of the scenario's own manager have its build's name.
func (s *Scenario) withOwnName(file []byte) []byte {
	return ownProcess.ReplaceAll(file, []byte("${1}"+cmp.Or(s.name, trial.Lane)+"${2}"))
}

// String has a line for each build.
func (c Comparison) String() string {
	var lines []string
	for _, r := range c {
		t := r.finding.trial
		line := t.Deployments[0].Name + ": no invariant broke"
		if r.Failure != nil {
			line = t.Deployments[0].Name + ": " + r.Failure.headline()
		}
		if t.Database != nil {
			line += "; " + r.databaseTotals()
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// Record makes the trials again, and writes one recording with a lane for each.
func (c Comparison) Record(w io.Writer) error {
	var recordings []*record.Recording
	for _, r := range c {
		recording, err := r.recording()
		if err != nil {
			return err
		}
		recordings = append(recordings, recording)
	}
	return record.Write(w, trial.Merge(recordings))
}
