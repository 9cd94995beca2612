package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

type tally struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type testSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	tally
	Suites []testSuite `xml:"testsuite"`
}

type testSuite struct {
	Name string `xml:"name,attr"`
	tally
	Cases []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Failure *verdict `xml:"failure"`
	Error   *verdict `xml:"error"`
	Skipped *verdict `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

type verdict struct {
	Message string `xml:"message,attr"`
}

// JUnit prints a suite for each scenario and a case for each lane. An unmet
// expectation is a failure, or under --set a skip; a stopped lane is an error.
func JUnit(w io.Writer, runs []*record.Recording) error {
	suites := make([]testSuite, len(runs))
	for i, r := range runs {
		suites[i].Name = r.Name
		for j := range r.Lanes {
			suites[i].include(laneCase(r, &r.Lanes[j]))
		}
	}
	return writeSuites(w, suites...)
}

func (s *testSuite) include(c testCase) {
	s.Cases = append(s.Cases, c)
	s.add(c)
}

func writeSuites(w io.Writer, suites ...testSuite) error {
	all := testSuites{Suites: suites}
	for _, suite := range suites {
		for _, c := range suite.Cases {
			all.add(c)
		}
	}
	document, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	}
	return err
}

func laneCase(r *record.Recording, l *record.Lane) testCase {
	c := testCase{Name: l.Name, Class: r.Name}
	var misses, violations []string
	for _, e := range unmet(l) {
		misses = append(misses, describeUnmet(r, l, e))
	}
	for _, v := range l.Violations {
		violations = append(violations, fmt.Sprintf("%s was violated at %s: %s", v.Invariant, r.When(v.At), v.Detail))
	}
	c.Output = strings.Join(violations, "; ")
	switch message := strings.Join(misses, "; "); {
	case l.Stopped != "":
		c.Error = &verdict{fmt.Sprintf("stopped at %s: it %s", r.When(l.End), l.Stopped)}
	case message != "" && len(r.Changes) > 0:
		c.Skipped = &verdict{message}
	case message != "":
		c.Failure = &verdict{message}
	}
	return c
}

func (t *tally) add(c testCase) {
	t.Tests++
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}
