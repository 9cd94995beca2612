package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Base is the scenario that an experiment changes.
type Base struct {
	// Original is the scenario with no changes.
	Original *spec.Scenario
	Sliders  []spec.Slider
	document *spec.Document
}

// Read returns the base for the text of a resolved scenario.
func Read(name string, resolved []byte) (*Base, error) {
	return newBase(spec.ReadDocument(name, resolved))
}

// Of returns the base for the scenario of a run, with only the lanes that the run has.
func Of(r *record.Recording) (*Base, error) { return newBase(spec.DocumentOf(r)) }

func newBase(document *spec.Document, err error) (*Base, error) {
	if err != nil {
		return nil, err
	}
	original, err := document.Scenario()
	if err != nil {
		return nil, err
	}
	return &Base{original, original.Sliders(), document}, nil
}

// Trial is a scenario with an experiment applied to it.
type Trial struct {
	Base       *Base
	Experiment Experiment
	Scenario   *spec.Scenario
}

// Apply checks an experiment, and applies it.
func (b *Base) Apply(x Experiment) (*Trial, error) {
	if len(x) == 0 {
		return &Trial{Base: b, Scenario: b.Original}, nil
	}
	s, err := b.document.Scenario(x...)
	if err != nil {
		return nil, err
	}
	if s.EventLimit > b.Original.EventLimit {
		return nil, spec.Problems{{File: s.Name, What: "an experiment cannot raise eventLimit", Hint: "raise it in the scenario's file"}}
	}
	return &Trial{b, x, s}, nil
}

// File returns the trial as the text of a scenario file, on which `loopsim run` gives the same run.
func (t *Trial) File() (string, error) { return t.Base.document.YAML(t.Experiment...) }

// FileName returns a name for a file about a scenario. It has no path separators, because the scenario may be untrusted.
func FileName(scenario, suffix string) string {
	safe := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\: `, r) {
			return '-'
		}
		return r
	}, scenario)
	return strings.TrimLeft(safe, ".") + suffix
}

// FileSuffix ends the name that is suggested for a trial's file.
const FileSuffix = "-what-if.yaml"

// entry returns the index in the scenario's timeline of a change that is an action.
func (t *Trial) entry(change int) int {
	i := len(t.Scenario.Timeline)
	for _, c := range t.Experiment[change:] {
		if c.Action != "" {
			i--
		}
	}
	return i
}

// Describe says what the change at an index does, as a sentence.
func (t *Trial) Describe(change int) string {
	c := t.Experiment[change]
	if c.Action == "" {
		path, value, _ := strings.Cut(c.Set, "=")
		return path + " is " + value + "."
	}
	where := ""
	if len(c.Lanes) > 0 && len(c.Lanes) < len(t.Scenario.Lanes) {
		where = ", in " + decl.And(c.Lanes) + ","
	}
	return fmt.Sprintf("At %s%s %s.", t.Scenario.Clock.Tick(c.At), where, t.Scenario.Timeline[t.entry(change)].Action.Describe())
}

// Missed reports whether the change at an index is an action that hit nothing in the trial's run. An action that was
// aimed at one thing can miss once a setting has changed the run.
func (t *Trial) Missed(change int, r *record.Recording) bool {
	if t.Experiment[change].Action == "" {
		return false
	}
	entry := t.entry(change)
	return !slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Firings[entry].Hits > 0 })
}
