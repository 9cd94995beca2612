package report

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/sim/diagnosis"
)

type exploration struct {
	Version     int          `json:"version"`
	Scenario    string       `json:"scenario"`
	Seed        uint64       `json:"seed"`
	Shard       string       `json:"shard,omitempty"`
	Passed      bool         `json:"passed"`
	Controllers []laneSearch `json:"controllers"`
}

type laneSearch struct {
	Name       string            `json:"name"`
	Type       string            `json:"type"`
	Ended      explore.Ending    `json:"ended"`
	Trials     int               `json:"trials"`
	Systematic int               `json:"systematic"`
	Random     int               `json:"random"`
	Writes     int               `json:"writes"`
	Coverage   []explore.Covered `json:"coverage"`
	Finding    *counterExample   `json:"finding"`
}

type counterExample struct {
	Trial int `json:"trial"`
	violation
	Faults       []explore.FaultDescription `json:"faults"`
	Drawn        int                        `json:"drawn"`
	Minimal      bool                       `json:"minimal"`
	Summary      string                     `json:"summary"`
	Explanations []diagnosis.Explanation    `json:"explanations"`
	Scenario     string                     `json:"scenario"`
	Saved
}

// Saved is where a finding's scenario was written, and the command that steps through it.
type Saved struct {
	File string `json:"file,omitempty"`
	Step string `json:"step,omitempty"`
}

// Search is the result of exploring one lane.
type Search struct {
	*explore.Report
	Saved
}

// ExploreJSON prints the searches of a scenario's lanes as one line.
func ExploreJSON(w io.Writer, searches []Search) error {
	return json.NewEncoder(w).Encode(explorationOf(searches))
}

func explorationOf(searches []Search) exploration {
	first := searches[0]
	out := exploration{Version: 1, Scenario: first.Scenario, Seed: first.Seed, Passed: true}
	if first.Shard.Partial() {
		out.Shard = first.Shard.String()
	}
	for _, s := range searches {
		out.Controllers = append(out.Controllers, searchResult(s))
		out.Passed = out.Passed && s.Example == nil && s.Ended != explore.Interrupted && !s.Inconclusive()
	}
	return out
}

func searchResult(s Search) laneSearch {
	lane := laneSearch{
		Name: s.Lane, Type: s.Type, Ended: s.Ended, Trials: s.Made(), Systematic: s.Systematic, Random: s.Random,
		Writes: s.Writes, Coverage: append([]explore.Covered{}, s.Coverage...),
	}
	if x := s.Example; x != nil {
		lane.Finding = &counterExample{
			Trial: s.Finding.Trial, violation: violation{x.Violation.Invariant, x.Violation.At, x.Violation.Detail},
			Faults: append([]explore.FaultDescription{}, x.Faults...), Drawn: s.Finding.Drawn, Minimal: s.Finding.Minimal,
			Explanations: append([]diagnosis.Explanation{}, x.Why...), Scenario: x.File, Saved: s.Saved,
		}
		if x.Explained {
			lane.Finding.Summary = x.Run.Lanes[0].Summary.String()
		}
	}
	return lane
}

// ExploreJUnit prints a test case for each lane. A finding is a failure, whose output is its report and its
// scenario. A search that was interrupted, or that finished no trial, is skipped.
func ExploreJUnit(w io.Writer, searches []Search) error {
	suite := testSuite{Name: searches[0].Scenario}
	for _, s := range searches {
		suite.include(searchCase(s))
	}
	return writeSuites(w, suite)
}

func searchCase(s Search) testCase {
	c := testCase{Name: s.Lane, Class: s.Scenario, Output: pageText(func(p *term.Page) { ExplorePage(p, s.Report) })}
	if s.Shard.Partial() {
		c.Name += ", shard " + s.Shard.String()
	}
	if s.Example != nil {
		c.Failure, c.Output = &verdict{exploreVerdict(s.Report)}, strings.Join([]string{c.Output, s.Step, s.Example.File}, "\n")
	} else if s.Ended == explore.Interrupted || s.Inconclusive() {
		c.Skipped = &verdict{exploreVerdict(s.Report)}
	}
	return c
}
