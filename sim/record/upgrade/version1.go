package upgrade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// version1 holds the fields of format version 1 that the current format lacks.
type version1 struct{ Lanes []oldLane }

type oldLane struct {
	Summary    struct{ Failed bool }
	Loop       oldLoop
	Database   *oldDatabase
	Partitions []oldPartition
}

// lane is a lane that is being converted.
type lane struct {
	*record.Lane
	run *record.Recording
	old *oldLane
}

// fromVersion1 completes a recording whose unchanged fields have already been
// decoded and checked.
func fromVersion1(data []byte, r *record.Recording) error {
	var old version1
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	if len(old.Lanes) != len(r.Lanes) {
		return fmt.Errorf("it has both %d and %d lanes", len(old.Lanes), len(r.Lanes))
	}
	addHints(r)
	for i := range r.Lanes {
		l := lane{&r.Lanes[i], r, &old.Lanes[i]}
		if err := l.convert(); err != nil {
			return fmt.Errorf("lane %d: %w", i+1, err)
		}
	}
	return nil
}

func (l lane) convert() error {
	if err := l.checkOld(); err != nil {
		return err
	}
	l.describeLoop()
	l.addAttributes()
	if l.run.Trial != nil {
		l.AddObjects()
	} else {
		l.addEntities()
		l.addDatabase()
	}
	l.addPartitions()
	l.AddProcesses()
	l.addFindings()
	return nil
}

func (l lane) has(signal string) bool { return l.run.SignalIndex(signal) >= 0 }

// addFindings keeps the stored verdict, and adds findings that lead to the same
// verdict.
func (l lane) addFindings() {
	l.Summary.Verdict = record.OK
	if l.old.Summary.Failed {
		l.Summary.Verdict = record.Failed
	}
	l.Findings = slices.Concat(l.outageFindings(), l.lossFindings())
	l.AddViolations(l.run.Clock)
	if l.old.Summary.Failed && !slices.ContainsFunc(l.Findings, func(f record.Finding) bool { return f.Severity == record.Failing }) {
		l.Findings = append(l.Findings, record.Finding{ // only the summary says why, so it names no event
			Code: "failed", Name: "failure", Severity: record.Failing, Harm: record.Hazard, From: l.End, To: l.End, Count: 1,
			Detail: cmp.Or(l.Summary.Outcome, "failed"), Because: l.Summary.Cause,
		})
	}
}
