package experiment

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Change is a setting, or an injected action.
type Change = spec.Revision

// Experiment is a list of changes, oldest first. Its methods return a new list.
type Experiment []Change

// MaxChanges is the most changes that [Parse] takes.
const MaxChanges = 500

// With adds a change.
func (x Experiment) With(c Change) Experiment { return append(slices.Clip(x), c) }

// Without removes the change at an index, if there is one.
func (x Experiment) Without(i int) Experiment {
	if i < 0 || i >= len(x) {
		return x
	}
	return slices.Concat(x[:i], x[i+1:])
}

// Undo removes the last change.
func (x Experiment) Undo() Experiment { return x.Without(len(x) - 1) }

// Value returns the value that the experiment last gives to a path, and whether it gives one.
func (x Experiment) Value(path string) (string, bool) {
	for _, c := range slices.Backward(x) {
		if value, ok := strings.CutPrefix(c.Set, path+"="); ok {
			return value, true
		}
	}
	return "", false
}

// Slide moves a setting to a value. Consecutive moves of one setting are one change, and a move back to where they
// began is none. The original is the scenario's own value.
func (x Experiment) Slide(path, value, original string) Experiment {
	if len(x) > 0 && strings.HasPrefix(x[len(x)-1].Set, path+"=") {
		x = x.Undo()
	}
	before, changed := x.Value(path)
	if !changed {
		before = original
	}
	if value == before {
		return x
	}
	return x.With(Change{Set: path + "=" + value})
}

const separator = ";"

var escaper = strings.NewReplacer("%", "%25", separator, "%3B")

// String returns the text form, in which a semicolon separates the changes. A setting is PATH=VALUE. An action is
// "@TIME ACTION OPTIONS", and "/LANE" follows the time for each lane that it is confined to.
func (x Experiment) String() string {
	texts := make([]string, len(x))
	for i, c := range x {
		if c.Action == "" {
			texts[i] = escaper.Replace(c.Set)
			continue
		}
		places := []string{"@" + c.At.Exact()}
		for _, lane := range c.Lanes {
			places = append(places, url.PathEscape(lane))
		}
		texts[i] = strings.TrimSpace(strings.Join(places, "/") + " " + c.Action + " " + escaper.Replace(c.Options))
	}
	return strings.Join(texts, separator)
}

// Parse reads the text form.
func Parse(text string) (Experiment, error) {
	if text == "" {
		return nil, nil
	}
	if strings.Count(text, separator) >= MaxChanges {
		return nil, fmt.Errorf("the experiment is past the limit of %d changes: download it, and continue from that file", MaxChanges)
	}
	var x Experiment
	for part := range strings.SplitSeq(text, separator) {
		c, ok := parseChange(part)
		if !ok {
			return nil, fmt.Errorf("cannot read change %d of the experiment, %.80q: check that the link was copied whole", len(x)+1, part)
		}
		x = append(x, c)
	}
	return x, nil
}

func parseChange(text string) (Change, bool) {
	text, isAction := strings.CutPrefix(text, "@")
	if !isAction {
		set, err := url.PathUnescape(text)
		return Change{Set: set}, err == nil && strings.Contains(set, "=")
	}
	when, what, _ := strings.Cut(text, " ")
	action, options, _ := strings.Cut(what, " ")
	places := strings.Split(when, "/")
	at, problem := decl.ParseDuration(places[0])
	options, err := url.PathUnescape(options)
	c := Change{Action: action, Options: options, At: record.Time(at)}
	for _, escaped := range places[1:] {
		lane, err := url.PathUnescape(escaped)
		if err != nil {
			return c, false
		}
		c.Lanes = append(c.Lanes, lane)
	}
	return c, problem == nil && err == nil && action != ""
}
