package exercises

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Lane is the name of the script's lane in every scenario.
const Lane = "mine"

//go:embed */*.md */*.star */*.yaml
var folders embed.FS

// Exercise is a task, and how a script for it is graded.
type Exercise struct {
	Name, Title string
	// Lesson names the lesson that shows the mistake.
	Lesson string
	// Scenarios names the exercise's scenario files. The first is the simplest one in which the
	// starter fails.
	Scenarios   []string
	FaultSearch FaultSearch

	// declarationHint is the hint for a script whose controller() call would change how it is
	// graded.
	declarationHint string
}

// FaultSearch is a search for faults that break a script.
type FaultSearch struct {
	// Scenario names the scenario to inject the faults into. It is one of the exercise's
	// Scenarios.
	Scenario string
	// Classes are the classes of fault, in the syntax of --faults.
	Classes string
	Trials  int
	// Invariants, unless empty, are the only invariants to check.
	Invariants []string
}

// All returns the exercises, from easiest to hardest.
func All() []Exercise { return slices.Clone(course) }

// Names returns the names of the exercises, in order.
func Names() []string {
	names := make([]string, len(course))
	for i := range course {
		names[i] = course[i].Name
	}
	return names
}

// Find returns an exercise by its number, or by its name in any spelling.
func Find(name string) (Exercise, error) {
	if n, err := strconv.Atoi(name); err == nil {
		if n < 1 || n > len(course) {
			return Exercise{}, fmt.Errorf("there is no exercise %d: they go from 1 to %d", n, len(course))
		}
		return course[n-1], nil
	}
	i := decl.Index(Names(), name)
	if i < 0 {
		return Exercise{}, fmt.Errorf("there is no exercise %q: %s", name, decl.Suggest(name, Names()))
	}
	return course[i], nil
}

// Number returns the exercise's position in the course, counting from 1.
func (e *Exercise) Number() int { return slices.Index(Names(), e.Name) + 1 }

// Next returns the name of the exercise that follows, or "".
func (e *Exercise) Next() string {
	if n := e.Number(); n < len(course) {
		return course[n].Name
	}
	return ""
}

// Script is the name that a learner's file has by default.
func (e *Exercise) Script() string { return e.Name + ".star" }

// Task says what to do, in paragraphs of Markdown.
func (e *Exercise) Task() string { return e.text("task.md") }

// Starter is a script that fails for one reason.
func (e *Exercise) Starter() string { return e.text("starter.star") }

// Solution is a script that passes.
func (e *Exercise) Solution() string { return e.text("solution.star") }

// Hints returns the hints in Markdown, from the vaguest to nearly the answer.
func (e *Exercise) Hints() []string { return strings.Split(e.text("hints.md"), "\n---\n\n") }

// Scenario returns the text of one of the exercise's scenarios. It expects the Script in the
// same folder.
func (e *Exercise) Scenario(name string) string { return e.text(name + ".yaml") }

func (e *Exercise) text(file string) string {
	data, err := folders.ReadFile(e.Name + "/" + file)
	if err != nil {
		panic(err) // the course names only what is embedded
	}
	return string(data)
}

// useScriptFile rewrites a scenario so that its lane reads the script from a file in the same
// folder, instead of holding a copy. The same scenario then shows the failure, and passes once
// the script is fixed.
func useScriptFile(scenario, script string) string {
	lanes := regexp.MustCompile(`(?m)^controllers:\n(?:\n* .*\n)+`)
	return lanes.ReplaceAllLiteralString(scenario, fmt.Sprintf("controllers:\n  - {name: %s, file: %s}\n", Lane, strconv.Quote(script)))
}
