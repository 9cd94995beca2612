package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

type whyCommand struct {
	at     record.Time
	object string
	output string
}

// answer is the output of `loopsim why` for one lane.
type answer struct {
	Name         string                  `json:"name"`
	Verdict      record.Verdict          `json:"verdict"`
	Summary      string                  `json:"summary"`
	Explanations []diagnosis.Explanation `json:"explanations"`
	// Waits are the waits of the worst finding.
	Waits  []wait       `json:"waits"`
	WhatIf []lab.WhatIf `json:"whatIf"`
	// Note says why there are no explanations.
	Note   string          `json:"note,omitempty"`
	Script *record.Failure `json:"script,omitempty"`
}

type wait struct {
	What string      `json:"what"`
	From record.Time `json:"from"`
	To   record.Time `json:"to"`
}

// detail returns full detail if the question can be about any change, and otherwise only the causes.
func (c *whyCommand) detail(cmd *cobra.Command) record.Detail {
	if c.object != "" || cmd.Flags().Changed("at") {
		return record.Full
	}
	return record.Causes
}

func newWhy() *cobra.Command {
	c := whyCommand{at: record.Never}
	cmd := &cobra.Command{
		Use:   "why SCENARIO",
		Short: "Explain a failure and its chain of causes",
		Long: `Explain each lane's worst findings: how they began, where the time went, and
what happens when each suspected cause is removed. SCENARIO may be a saved
recording.

It also explains why something did not happen: for example, an event was dropped
or filtered out, or the key was in backoff.`,
		Example: `  loopsim why double-create --only cached
  loopsim why backoff --only default --at 8m
  loopsim why double-create --only cached --object db-v8z59`,
		Args: argCount(1, 1, "one scenario: a file, a recording, or a lesson from `loopsim list`"),
	}
	options := addViewFlags(cmd)
	at := addTime(cmd, &c.at, "at", "explain the state at this time")
	cmd.Flags().StringVar(&c.object, "object", "", "explain what happened to the object `NAME`")
	addChoice(cmd, &c.output, "output", "o", "as", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := loadRun(cmd, args[0], *options, c.detail(cmd), nil)
		if err == nil {
			err = at.resolve([]*record.Recording{r})
		}
		if err != nil {
			return err
		}
		answers, err := c.answer(r)
		if err == nil {
			err = c.print(cmd, r, answers)
		}
		if err != nil {
			return err
		}
		return failIfStopped(cmd, []*record.Recording{r})
	}
	return cmd
}

func (c *whyCommand) answer(r *record.Recording) ([]answer, error) {
	if c.at != record.Never && c.at > r.Duration {
		return nil, fmt.Errorf("--at %s is after the end: give a time from %s to %s", r.Tick(c.at), r.Tick(0), r.Tick(r.Duration))
	}
	answers, found := make([]answer, len(r.Lanes)), c.object == ""
	whatIfs := make([][]lab.WhatIf, len(r.Lanes))
	if c.object == "" && c.at == record.Never {
		whatIfs = lab.WhatIfs(r)
	}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		a, has := c.answerLane(diagnosis.Of(r, l), l)
		a.WhatIf = append([]lab.WhatIf{}, whatIfs[i]...)
		answers[i], found = a, found || has
	}
	if !found {
		return nil, fmt.Errorf("no lane has an object %q: %s", c.object, decl.Suggest(c.object, objectNames(r)))
	}
	return answers, nil
}

// answerLane explains one lane, and reports whether the lane has the object that --object names.
func (c *whyCommand) answerLane(d *diagnosis.Diagnosis, l *record.Lane) (a answer, has bool) {
	a = answer{Name: l.Name, Verdict: l.Summary.Verdict, Summary: l.Summary.String(), Script: l.ScriptFailure, Waits: []wait{}, Note: "There is nothing to explain."}
	switch {
	case c.object != "":
		a.Explanations, has = d.ExplainObject(c.object, c.at)
		a.Note = "This lane has no " + c.object + "."
		if has {
			a.Note = "Nothing had happened to " + c.object + "."
		}
	case c.at != record.Never:
		a.Explanations = d.ExplainAt(c.at)
	default:
		a.Explanations = d.Explain()
	}
	if len(a.Explanations) > 0 {
		a.Note = ""
	} else {
		a.Explanations = []diagnosis.Explanation{}
	}
	if worst := d.Worst(); worst != nil {
		for _, w := range worst.Waits {
			a.Waits = append(a.Waits, wait{w.What, w.From, w.To})
		}
	}
	return a, has
}

// objectNames returns the first few names in a run.
func objectNames(r *record.Recording) []string {
	var names []string
	for _, v := range diagnosis.WorstLane(r).Versions {
		if len(names) < 20 && !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	}
	return names
}

func (c *whyCommand) print(cmd *cobra.Command, r *record.Recording, answers []answer) error {
	if c.output == "json" {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(struct {
			Version     int      `json:"version"`
			Scenario    string   `json:"scenario"`
			Seed        uint64   `json:"seed"`
			Controllers []answer `json:"controllers"`
		}{1, r.Name, r.Seed, answers})
	}
	p := term.NewPage(cmd.OutOrStdout())
	for i, a := range answers {
		if i > 0 {
			p.Line()
		}
		p.Hang(report.Mark(p, a.Verdict)+" ", 2, term.Bold, a.Name+": "+a.Summary+".")
		if a.Note != "" {
			p.Para(2, term.Plain, a.Note)
		}
		report.Explanations(p, r.Clock, a.Explanations)
		report.WhatIfs(p, a.WhatIf)
	}
	if r.HasReplayCommand() {
		p.Line()
		for line := range strings.SplitSeq(r.HowToReplay(), "\n") {
			p.Line(term.Clean(line))
		}
	}
	return p.Flush()
}
