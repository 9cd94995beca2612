package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/why"
)

type whyCommand struct {
	at     record.Time
	object string
	output string
}

// answer is what why has to say of one lane.
type answer struct {
	Name         string            `json:"name"`
	Summary      string            `json:"summary"`
	Explanations []why.Explanation `json:"explanations"`
	// Note says why there are none.
	Note   string          `json:"note,omitempty"`
	Script *record.Failure `json:"script,omitempty"`
}

func newWhy() *cobra.Command {
	c := whyCommand{at: record.Never}
	cmd := &cobra.Command{
		Use:   "why SCENARIO",
		Short: "Explain a failure: its chain of causes, in plain words",
		Long: `Explain each lane's first violation or, if it has none, its slowest recovery.
SCENARIO may be a saved recording.

It explains what did not happen too: that an event was dropped or filtered, or
that the key is in backoff.`,
		Example: `  loopsim why double-create --only cached
  loopsim why backoff --only default --at 8m
  loopsim why double-create --only cached --object db-v8z59`,
		Args: takes(1, 1, "one scenario: a file, a recording, or a lesson from `loopsim list`"),
	}
	options := addViewFlags(cmd)
	at := addTime(cmd, &c.at, "at", "explain how things stood at this time")
	cmd.Flags().StringVar(&c.object, "object", "", "explain what became of the object `NAME`")
	addChoice(cmd, &c.output, "output", "o", "as", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := obtain(cmd, args[0], *options, nil)
		if err == nil {
			err = at.settle([]*record.Recording{r})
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
		return stopped(cmd, []*record.Recording{r})
	}
	return cmd
}

func (c *whyCommand) answer(r *record.Recording) ([]answer, error) {
	if c.at != record.Never && c.at > r.Duration {
		return nil, fmt.Errorf("--at %s is after the end: give a time from %s to %s", r.Tick(c.at), r.Tick(0), r.Tick(r.Duration))
	}
	answers, found := make([]answer, len(r.Lanes)), c.object == ""
	for i := range r.Lanes {
		l, a := &r.Lanes[i], &answers[i]
		a.Name, a.Summary, a.Note = l.Name, l.Summary.String(), "It was on its setpoint, so there is nothing to explain."
		if a.Script = l.ScriptFailure; a.Script != nil {
			a.Note = "Until then it was on its setpoint."
		} else if r.Trial != nil {
			a.Note = "There is nothing to explain."
		}
		switch {
		case c.object != "":
			var has bool
			if a.Explanations, has = why.Object(r, l, c.object, c.at); has {
				found, a.Note = true, "Nothing had happened to "+c.object+"."
			} else {
				a.Note = "This lane has no " + c.object + "."
			}
		case c.at != record.Never:
			a.Explanations = why.At(r, l, c.at)
		default:
			a.Explanations = why.Lane(r, l)
		}
		if a.Explanations = append([]why.Explanation{}, a.Explanations...); len(a.Explanations) > 0 {
			a.Note = ""
		}
	}
	if !found {
		return nil, fmt.Errorf("no lane has an object %q: %s", c.object, decl.Suggest(c.object, objectNames(r)))
	}
	return answers, nil
}

// objectNames returns the first few names in a run.
func objectNames(r *record.Recording) []string {
	var names []string
	for _, v := range r.Worst().Versions {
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
		p.Para(0, term.Bold, a.Name+": "+a.Summary+".")
		if a.Note != "" {
			p.Para(2, term.Plain, a.Note)
		}
		report.Explanations(p, r.Clock, a.Explanations)
	}
	if r.Trial != nil && r.Trial.Replay != "" {
		p.Line()
		for line := range strings.SplitSeq(r.Trial.Rerun(), "\n") {
			p.Line(term.Clean(line))
		}
	}
	return p.Flush()
}
