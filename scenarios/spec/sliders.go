package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	slidersKey = "sliders"
	// A page has room for maxSliders, and a hand can pick among maxSliderValues.
	maxSliders, maxSliderValues = 8, 200
)

// Slider is a setting that a live page lets its reader move.
type Slider struct {
	Path, Label string
	// Values are in the slider's order. Each is a text for --set Path=Value.
	Values []string
	// Current is the index of the value that the scenario has.
	Current int
}

// sliderEntry is a slider as a file gives it.
type sliderEntry struct{ vary, label string }

func (e *sliderEntry) declare() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("vary", decl.Text(&e.vary), "A setting and its values, as `loopsim sweep --vary` takes them: api.watchDelay.Pod=0s..5s:500ms. The scenario's own value is added if it is not among them."),
			decl.Option("label", decl.Text(&e.label), "", "What the slider is called. By default it is the setting's path."),
		}
	}).Short("vary")
}

// Sliders returns the scenario's sliders. It leaves out any that [Options.CheckSliders] would refuse for its
// syntax, and any that is for a lane or a timeline entry which this run lacks.
func (s *Scenario) Sliders() (sliders []Slider) {
	root := s.Resolved.(*tree.Node)
	for _, e := range s.sliders[:min(len(s.sliders), maxSliders)] {
		p, problem := parseVary(e.vary)
		if problem != nil || len(p.Levels) > maxSliderValues || !s.runs(p.Path) {
			continue
		}
		if current, found := settingAt(root, p.Path); found {
			sliders = append(sliders, newSlider(p, cmp.Or(strings.TrimSpace(e.label), p.Path), current))
		}
	}
	return sliders
}

// runs reports whether a path is about a lane that is run, or about no lane.
func (s *Scenario) runs(path string) bool {
	keys := strings.Split(path, ".")
	return len(keys) < 2 || !decl.Same(keys[0], "controllers") || decl.Index(laneNames(s.Lanes), keys[1]) >= 0
}

// notSet stands for the value of an option that is absent and has no default. As a setting it changes nothing.
const notSet = "null"

func newSlider(p record.Parameter, label, currentText string) Slider {
	current := unitsAt(p.Path).level(cmp.Or(currentText, notSet))
	i := slices.IndexFunc(p.Levels, func(l record.Level) bool {
		return decl.Same(l.Text, current.Text) && !l.IsNumber || l.IsNumber && current.IsNumber && l.Number == current.Number
	})
	if i < 0 {
		i = slices.IndexFunc(p.Levels, func(l record.Level) bool { return !current.IsNumber || l.IsNumber && l.Number > current.Number })
		if i < 0 {
			i = len(p.Levels)
		}
		p.Levels = slices.Insert(p.Levels, i, current)
	}
	return Slider{p.Path, label, decl.Names(p.Levels, func(l record.Level) string { return l.Text }), i}
}

// defaults has the default of each key, by its folded path in the outline.
var defaults = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for _, t := range Flatten(Outline()) {
		all[decl.Fold(t.Path)] = t.Default
	}
	return all
})

// settingAt returns the value that a --set path has in a document, or else its default, or else "". It
// reports false if the path names a controller or a timeline entry that is not there.
func settingAt(root *tree.Node, path string) (value string, found bool) {
	keys := strings.Split(path, ".")
	n, outlinePath := root, ""
	for len(keys) > 2 && decl.Index([]string{"controllers", "alongside", "timeline", "alerts"}, keys[0]) >= 0 {
		list := decl.Fold(keys[0])
		n = new(decoder).item(n.Get(list).Clone(), list, keys[1], tree.Place{})
		if n == nil {
			return "", false
		}
		keys, outlinePath = keys[2:], list+"."
		if list == "controllers" || list == "alongside" {
			outlinePath = "controllers." + valueAt(n, "type", itemName(n)) + "."
		}
	}
	rest := strings.Join(keys, ".")
	if own := valueAt(n, rest, ""); own != "" {
		return own, true
	}
	if shared, overrides := strings.CutPrefix(rest, "override."); overrides && n != root {
		return settingAt(root, shared)
	}
	return cmp.Or(defaults()[decl.Fold(outlinePath+rest)], defaults()[decl.Fold("controllers."+rest)]), true
}

// checkSliders reads the scenario again with each slider at each of its ends, and reports what is wrong at the slider's place.
func (d *decoder) checkSliders(root *tree.Node, s *Scenario, data []byte, o Options) {
	o.CheckSliders = false
	for i, item := range root.Get(slidersKey).Each() {
		if i == maxSliders {
			d.fail(item.Place, fmt.Sprintf("a scenario can have at most %d sliders", maxSliders), "keep those that matter most")
			return
		}
		if problem := checkSlider(d.file, data, o, s.sliders[i].vary); problem != nil {
			d.fail(item.Place, problem.What, problem.Hint)
		}
	}
}

func checkSlider(file string, data []byte, o Options, vary string) *decl.Problem {
	p, problem := parseVary(vary)
	if problem != nil {
		return problem
	}
	if len(p.Levels) > maxSliderValues {
		return &decl.Problem{What: fmt.Sprintf("this slider has %d values, past the limit of %d", len(p.Levels), maxSliderValues), Hint: "use a larger step"}
	}
	for _, level := range []record.Level{p.Levels[0], p.Levels[len(p.Levels)-1]} {
		moved := o
		moved.Set = append(slices.Clip(o.Set), p.Path+"="+level.Text)
		_, err := Parse(file, data, moved)
		if problems, _ := errors.AsType[Problems](err); len(problems) > 0 {
			return &decl.Problem{What: fmt.Sprintf("with %s at %s: %s", p.Path, level.Text, problems[0].What), Hint: problems[0].Hint}
		}
	}
	return nil
}
