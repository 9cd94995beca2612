// Package tracks holds the built-in decks: a talk, a workshop and the whole course. They are ordinary deck files, so
// a user can copy one and edit it.
//
// This package is not a stable API.
package tracks

import (
	_ "embed"
	"strings"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/sim/decl"
)

// The names of the tracks.
const (
	Course   = "course"
	Talk     = "talk"
	Workshop = "workshop"
)

// Names are the choices, the default first.
var Names = []string{Course, Talk, Workshop}

var (
	//go:embed talk.yaml
	talk string
	//go:embed workshop.yaml
	workshop string
)

// File returns a track's usual name and its deck file, given its name in any spelling.
func File(spelling string) (name string, file []byte, ok bool) {
	i := decl.Index(Names, spelling)
	if i < 0 {
		return "", nil, false
	}
	switch Names[i] {
	case Talk:
		return Talk, []byte(talk), true
	case Workshop:
		return Workshop, []byte(workshop), true
	default:
		return Course, []byte(course()), true
	}
}

// course is written from the list of lessons, so that it cannot miss one.
func course() string {
	var b strings.Builder
	b.WriteString("title: Feedback loops in Kubernetes\nsubtitle: From running Postgres by hand to running a fleet\nslides:\n")
	for _, name := range scenarios.Names() {
		b.WriteString("  - {lesson: " + name + ", question: true, fix: true}\n")
	}
	return b.String()
}
