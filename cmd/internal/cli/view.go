package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// loadRun returns the run that an argument names: it opens a saved recording, or runs a scenario. If figure is not
// nil, it first checks that the lanes fit the figure.
func loadRun(cmd *cobra.Command, arg string, o spec.Options, detail record.Detail, figure *plots.Options, earlier ...*record.Recording) (*record.Recording, error) {
	src, err := read(cmd, arg)
	if err != nil {
		return nil, err
	}
	if record.Sniff(src.data) {
		return open(src, o)
	}
	s, err := spec.Parse(src.name, src.data, o)
	if err == nil && figure != nil {
		err = figure.CheckLanes(s.Name, len(s.Lanes))
	}
	if err != nil {
		return nil, err
	}
	r := runWithProgress(cmd, s, detail, lab.Watch{Earlier: earlier})
	warn(cmd, slices.Concat(s.Warnings, lab.Unfired(s, r)))
	return r, nil
}

// open reads a saved recording, keeping the lanes asked for.
func open(src source, o spec.Options) (*record.Recording, error) {
	r, err := upgrade.Decode(src.data)
	switch changed := o.Seed != "" || len(o.Set) > 0; {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", src.name, err)
	case !r.HasScenario() && (changed || len(o.With) > 0 || o.Cluster != ""):
		return nil, testRecordingError(src, r, "--seed, --set, --with and --cluster cannot change it")
	case changed:
		return nil, fmt.Errorf("%s is a recording, so --seed and --set cannot change it: give its scenario", src.name)
	case len(o.With) > 0:
		return nil, fmt.Errorf("%s is a recording, so --with cannot add a lane to it: give its scenario", src.name)
	}
	if o.Cluster != "" && slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Fleet == nil || l.Fleet.Focus != o.Cluster }) {
		return nil, fmt.Errorf("%s is a recording, and was not made with --cluster %s: give its scenario", src.name, o.Cluster)
	}
	names := make([]string, len(r.Lanes))
	for i := range r.Lanes {
		names[i] = r.Lanes[i].Name
	}
	keep, problems := spec.Select(names, o.Only)
	if problems != nil {
		return nil, problems
	}
	r.Lanes = slices.DeleteFunc(r.Lanes, func(l record.Lane) bool { return !keep[slices.Index(names, l.Name)] })
	return r, nil
}

// recordingError refuses a recording, for a command that must run something.
func recordingError(cmd *cobra.Command, src source) error {
	if r, err := upgrade.Decode(src.data); err == nil && !r.HasScenario() {
		return testRecordingError(src, r, cmd.Name()+" cannot take it")
	}
	return fmt.Errorf("%s is a recording, and %s needs a scenario", src.name, cmd.Name())
}

func testRecordingError(src source, r *record.Recording, refusal string) error {
	return fmt.Errorf("%s is a recording of a Go test, so %s.\nOnly the test has the reconciler; why, step and plot show what it did.\n%s", src.name, refusal, r.HowToReplay())
}

func loadRuns(cmd *cobra.Command, args []string, o spec.Options, figure *plots.Options) ([]*record.Recording, error) {
	var runs []*record.Recording
	var errs []error
	for _, arg := range args {
		r, err := loadRun(cmd, arg, o, record.Brief, figure, runs...)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		runs = append(runs, r)
	}
	return runs, errors.Join(errs...)
}
