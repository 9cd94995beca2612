package report

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/diagnosis"
)

type grade struct {
	Version     int          `json:"version"`
	Exercise    string       `json:"exercise"`
	Script      string       `json:"script"`
	Passed      bool         `json:"passed"`
	Verdict     string       `json:"verdict"`
	Error       string       `json:"error,omitempty"`
	Interrupted bool         `json:"interrupted,omitempty"`
	Scenarios   []result     `json:"scenarios"`
	Exploration *exploration `json:"exploration"`
	Failure     *failure     `json:"failure"`
}

type failure struct {
	Scenario     string                  `json:"scenario"`
	Summary      string                  `json:"summary"`
	Explanations []diagnosis.Explanation `json:"explanations"`
	Saved
}

// GradesJSON prints a line for each script.
func GradesJSON(w io.Writer, submissions []Submission) error {
	for i := range submissions {
		if err := json.NewEncoder(w).Encode(gradeResult(&submissions[i])); err != nil {
			return err
		}
	}
	return nil
}

func gradeResult(h *Submission) grade {
	g := grade{
		Version: 1, Exercise: h.Exercise.Name, Script: h.Script, Passed: h.Passed(), Verdict: h.verdict(), Interrupted: h.Interrupted,
		Scenarios: []result{},
	}
	if h.RunError != nil {
		g.Error = h.RunError.Error()
	}
	for _, r := range h.Runs {
		g.Scenarios = append(g.Scenarios, results(r))
	}
	if h.Search != nil {
		g.Exploration = new(explorationOf([]Search{{h.Search, h.Saved}}))
	}
	if f := h.Failure; f != nil {
		g.Failure = &failure{Scenario: f.Run.Name, Summary: f.Run.Lanes[0].Summary.String(), Explanations: []diagnosis.Explanation{}, Saved: h.Saved}
		if h.Search != nil {
			g.Failure.Explanations = append(g.Failure.Explanations, h.Search.Example.Why...)
		} else {
			g.Failure.Explanations = append(g.Failure.Explanations, whyFailed(f.Run)...)
		}
	}
	return g
}

// GradesJUnit prints a suite for each script. Every suite has the same cases, one for each
// scenario and one for the search, so that their counts compare.
func GradesJUnit(w io.Writer, submissions []Submission) error {
	suites := make([]testSuite, len(submissions))
	for i := range submissions {
		suites[i] = gradeSuite(&submissions[i])
	}
	return writeSuites(w, suites...)
}

func gradeSuite(h *Submission) testSuite {
	suite, e, explained := testSuite{Name: h.Script}, h.Exercise, false
	include := func(name string, c testCase) {
		c.Name, c.Class = e.Name+"/"+name, h.Script
		if h.Failure != nil && !explained && (c.Failure != nil || c.Error != nil) {
			c.Output, explained = pageText(func(p *term.Page) { GradePage(p, h) })+"\n"+h.Step, true
		}
		suite.include(c)
	}
	for i, name := range e.Scenarios {
		c := notRun(h)
		if i < len(h.Runs) {
			c = laneCase(h.Runs[i], &h.Runs[i].Lanes[0])
		}
		include(name, c)
	}
	c := notRun(h)
	if h.Search != nil {
		c = searchCase(Search{h.Search, h.Saved})
	}
	include("explore", c)
	return suite
}

func notRun(h *Submission) testCase {
	if h.RunError != nil {
		return testCase{Error: &verdict{h.RunError.Error()}}
	}
	return testCase{Skipped: &verdict{"not run: the script " + h.verdict()}}
}

// pageText returns what is printed on a page, without colour.
func pageText(fill func(*term.Page)) string {
	var text strings.Builder
	_ = term.Print(&text, fill) // a builder never fails
	return text.String()
}
