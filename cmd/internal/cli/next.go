package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// suggest prints what to try next, as commands to paste.
func (c *runCommand) suggest(p *term.Page, arg string, s *spec.Scenario, r *record.Recording) {
	scenario := scenarioArg(arg)
	same := []string{"loopsim run " + scenario}
	if c.options.Seed != "" {
		same = append(same, "--seed "+quote(c.options.Seed))
	}
	same = slices.Clip(withSettings(withScripts(same, c.options.With), s.Changes))

	p.Heading("Try next")
	if len(s.Changes) == 0 {
		for _, try := range s.Try {
			printCommand(p, withSettings(same, try.Set), try.Note)
		}
	}
	other := func(name string, flags ...string) []string {
		return slices.Concat([]string{"loopsim " + name + " " + scenario}, same[1:], flags)
	}
	printCommand(p, other("why", "--only "+quote(c.laneToExplain(r))), "the chain of causes")
	printCommand(p, other("step"), "event by event")
	if c.plot.path == "" {
		printCommand(p, other("plot", "--out slide.png"), "a figure")
	}
	if s.Lesson != "" {
		printCommand(p, []string{"loopsim show " + scenario}, "the lesson")
	} else {
		printCommand(p, []string{"loopsim explain"}, "the keys of a scenario")
	}
	if next := scenarios.After(s.Name); next != "" {
		printCommand(p, withScripts([]string{"loopsim run " + next}, c.options.With), "the next lesson")
	}
}

// laneToExplain returns the lane to suggest for `loopsim why`: a lane of the user's own script that did not end ✓, or
// else the worst lane.
func (c *runCommand) laneToExplain(r *record.Recording) string {
	for i := range r.Lanes {
		if l := &r.Lanes[i]; l.Summary.Verdict != record.OK && slices.ContainsFunc(c.options.With, func(s spec.Script) bool { return filepath.Clean(s.File) == filepath.Clean(l.Loop.ScriptFile) }) {
			return l.Name
		}
	}
	return diagnosis.WorstLane(r).Name
}

// scenarioArg formats a scenario argument for a command that the user can paste. Standard input becomes FILE, because it
// cannot be given again.
func scenarioArg(arg string) string {
	if arg == "-" {
		return "FILE"
	}
	return quote(arg)
}

func withScripts(parts []string, scripts []spec.Script) []string {
	for _, script := range scripts {
		parts = append(parts, "--with "+quote(script.File))
	}
	return parts
}

func withSettings(parts, settings []string) []string {
	for _, setting := range settings {
		parts = append(parts, "--set "+quote(setting))
	}
	return parts
}

// printCommand prints a suggested command with a comment. A long command is split with backslashes, so that it can still
// be pasted.
func printCommand(p *term.Page, parts []string, comment string) {
	line := term.Clean(strings.Join(parts, " "))
	comment = term.Clean(comment)
	if comment != "" && term.Width(line)+term.Width(comment)+len("    # ") <= term.Columns {
		p.Line("  ", line, p.Paint(term.Dim, "  # "+comment))
		return
	}
	for _, part := range term.Wrap(comment, term.Columns-len("  # ")) {
		if part != "" {
			p.Line("  ", p.Paint(term.Dim, "# "+part))
		}
	}
	line = " "
	for _, part := range parts {
		part = term.Clean(part)
		if len(line) > 1 && term.Width(line)+term.Width(part)+len("  \\") > term.Columns {
			p.Line(line, " \\")
			line = "   "
		}
		line += " " + part
	}
	p.Line(line)
}
