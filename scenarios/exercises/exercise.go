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

// Lane is the name of the script's, in every scenario.
const Lane = "mine"

//go:embed */*.md */*.star */*.yaml
var folders embed.FS

// Exercise is a task, and how a script for it is graded.
type Exercise struct {
	Name, Title string
	// Lesson is the one that shows the mistake.
	Lesson string
	// Scenarios name its files. The first is the plainest in which the starter fails.
	Scenarios   []string
	FaultSearch FaultSearch

	// declares is the cure for a script whose controller() would change the terms.
	declares string
}

// FaultSearch is a search for faults that break a script.
type FaultSearch struct {
	// Scenario is the workload, and one of the exercise's.
	Scenario string
	// Classes are those of the faults, as --faults takes them.
	Classes string
	Trials  int
	// Invariants, unless empty, are the only ones to look for.
	Invariants []string
}

// All returns the exercises, in rising order.
func All() []Exercise { return slices.Clone(course) }

// Names returns theirs.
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

// Number is its place in the course, from 1.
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

// Hints are in Markdown, from a nudge to nearly the answer.
func (e *Exercise) Hints() []string { return strings.Split(e.text("hints.md"), "\n---\n\n") }

// Scenario returns the file of one of its scenarios, for a folder that holds its Script.
func (e *Exercise) Scenario(name string) string { return e.text(name + ".yaml") }

func (e *Exercise) text(file string) string {
	data, err := folders.ReadFile(e.Name + "/" + file)
	if err != nil {
		panic(err) // the course names only what is embedded
	}
	return string(data)
}

// relink returns a scenario whose lane reads a script from the scenario's folder, and holds
// no copy of it. So the same file shows a failure and, once the script is edited, its cure.
func relink(scenario, script string) string {
	lanes := regexp.MustCompile(`(?m)^controllers:\n(?:\n* .*\n)+`)
	return lanes.ReplaceAllLiteralString(scenario, fmt.Sprintf("controllers:\n  - {name: %s, file: %s}\n", Lane, strconv.Quote(script)))
}
