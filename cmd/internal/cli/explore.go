package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const defaultTrials, maxTrials = 3000, 1_000_000_000

type exploreCommand struct {
	options            *spec.Options
	search             explore.Options
	faults, invariants []string
	out, output        string
	// read lists the files that the scenario refers to.
	read []string
}

func newExplore() *cobra.Command {
	var c exploreCommand
	cmd := &cobra.Command{
		Use:   "explore SCENARIO",
		Short: "Search for faults that break a controller, and minimize them",
		Long: `Run each lane repeatedly with added faults, until an invariant breaks. The
scenario's own timeline is the workload. All faults end, and the lane then has
30 virtual minutes to converge and stop making changes.

A finding is shrunk until every fault in it is needed, and --out saves it as a
scenario. The exit status is then 1. Ctrl-C reports the results so far.

--faults takes fault classes and groups. Prefix one with no- to exclude it.

` + classTable(),
		Example: `  loopsim explore calm.yaml --only edge --out found.yaml
  loopsim explore calm.yaml --with mine.star --only mine --budget 30s
  loopsim explore calm.yaml --faults crash,lost-reply
  loopsim explore calm.yaml --trials 100000 --shard 2/4 -o junit`,
		Args: argCount(1, 1, "one scenario: a file, or a lesson from `loopsim list`"),
		RunE: c.run,
	}
	c.options = addScenarioFlags(cmd)
	flags := cmd.Flags()
	flags.Var(typedFlag("N", decl.Count(&c.search.Trials, 1, maxTrials)), "trials", fmt.Sprintf("trials for each lane; %d unless --budget is given", defaultTrials))
	flags.Var(typedFlag("TIME", decl.Period(&c.search.Budget)), "budget", "stop after this much real time, and report what was found")
	flags.StringSliceVar(&c.faults, "faults", nil, "inject only these: `CLASS,…`")
	completeFlag(cmd, "faults", cobra.FixedCompletions(explore.Words(), cobra.ShellCompDirectiveNoFileComp))
	flags.StringSliceVar(&c.invariants, "invariant", nil, "check only these invariants: `NAME,…`")
	flags.StringVar(&c.out, "out", "", "save a finding in `FILE`, as a scenario")
	addForce(cmd)
	addShard(cmd, &c.search.Shard)
	addChoice(cmd, &c.output, "output", "o", "as", "table", "json", "junit")
	return cmd
}

func classTable() string {
	var lines []string
	group := ""
	for class := range explore.All().Each() {
		if class.Group() != group {
			group, lines = class.Group(), append(lines, fmt.Sprintf("  %-8s %s", class.Group(), class))
		} else {
			lines[len(lines)-1] += ", " + class.String()
		}
	}
	return strings.Join(lines, "\n")
}

func (c *exploreCommand) run(cmd *cobra.Command, args []string) error {
	deadline := time.Now().Add(c.search.Budget)
	s, err := c.load(cmd, args[0])
	if err != nil {
		return err
	}
	searches, err := c.explore(cmd, s, deadline)
	if err != nil {
		return err
	}
	// A file that cannot be written must not lose the report.
	found := slices.IndexFunc(searches, func(s report.Search) bool { return s.Example != nil })
	var unsaved error
	if found >= 0 && c.out != "" {
		searches[found].Saved, unsaved = saveFinding(cmd, searches[found].Report, c.out)
	}
	err = errors.Join(c.print(cmd, args[0], searches), unsaved)
	switch {
	case err != nil:
		return err
	case found >= 0:
		return errFailed
	case searches[len(searches)-1].Ended == explore.Interrupted:
		return errInterrupted
	case slices.ContainsFunc(searches, func(s report.Search) bool { return s.Inconclusive() }):
		return errFailed
	default:
		return nil
	}
}

func (c *exploreCommand) load(cmd *cobra.Command, arg string) (*spec.Scenario, error) {
	if c.out == "-" {
		return nil, usageError(cmd, "--out takes a file name; with -o json, the scenario is in the results")
	}
	if cmd.Flags().Changed("faults") {
		var err error
		if c.search.Classes, err = explore.ParseClasses(strings.Join(c.faults, ",")); err != nil {
			return nil, fmt.Errorf("--faults: %w", err)
		}
	}
	list, err := loadAll(cmd, []string{arg}, *c.options)
	if err != nil {
		return nil, err
	}
	s := list[0]
	c.read = s.Files
	for _, name := range c.invariants {
		known := s.InvariantNames()
		i := decl.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("--invariant: there is no %q: %s", name, decl.Suggest(name, known))
		}
		c.search.Invariants = append(c.search.Invariants, known[i])
	}
	if c.search.Trials == 0 && c.search.Budget == 0 {
		c.search.Trials = defaultTrials
	}
	if c.out == "" {
		return s, nil
	}
	if err := checkNotInput(c.out, append([]string{arg}, s.Files...)); err != nil {
		return nil, err
	}
	return s, checkFindingFile(cmd, c.out)
}

// explore searches the lanes one by one, until Ctrl-C. With a budget, each gets an equal share of the time left.
func (c *exploreCommand) explore(cmd *cobra.Command, s *spec.Scenario, deadline time.Time) (searches []report.Search, err error) {
	ctx, release := interruptible(cmd)
	defer release()
	for i := range s.Lanes {
		o := c.search
		if o.Budget > 0 {
			o.Budget = max(time.Until(deadline)/time.Duration(len(s.Lanes)-i), 1) // zero would mean no limit
		}
		r, err := exploreLane(ctx, cmd, s, &s.Lanes[i], o)
		if err != nil {
			return nil, err
		}
		if r.Example != nil { // the report needs only the sentence, and the events of many lanes would fill the memory
			lane := &r.Example.Run.Lanes[0]
			*lane = record.Lane{Name: lane.Name, Summary: lane.Summary, Loop: lane.Loop}
		}
		searches = append(searches, report.Search{Report: r})
		if ctx.Err() != nil && r.Ended == explore.Interrupted {
			break
		}
	}
	return searches, nil
}

// exploreLane searches one lane, and shows a progress bar on a terminal.
func exploreLane(ctx context.Context, cmd *cobra.Command, s *spec.Scenario, lane *spec.Lane, o explore.Options) (*explore.Report, error) {
	o.Progress = new(atomic.Int64)
	doing := "Exploring " + term.Shorten(term.Clean(lane.Name), 16)
	if o.Budget == 0 {
		defer term.ShowProgress(cmd.ErrOrStderr(), doing, o.Trials, o.Progress.Load)()
	} else {
		defer term.ShowBudget(cmd.ErrOrStderr(), doing, o.Budget, o.Trials, o.Progress.Load)()
	}
	return explore.Lane(ctx, s, lane, o)
}

func (c *exploreCommand) print(cmd *cobra.Command, arg string, searches []report.Search) error {
	switch c.output {
	case "json":
		return report.ExploreJSON(cmd.OutOrStdout(), searches)
	case "junit":
		return report.ExploreJUnit(cmd.OutOrStdout(), searches)
	}
	p := term.NewPage(cmd.OutOrStdout())
	for i, s := range searches {
		if i > 0 {
			p.Line()
		}
		report.ExplorePage(p, s.Report)
		if s.Example != nil {
			p.Line()
			c.suggest(cmd, p, arg, s)
		}
	}
	return p.Flush()
}

// suggest says how to step through a finding, and first how to save it if it has not been.
func (c *exploreCommand) suggest(cmd *cobra.Command, p *term.Page, arg string, s report.Search) {
	if s.File != "" {
		printCommand(p, []string{s.Step}, "event by event")
		run := []string{"loopsim run " + quote(s.File)}
		// The finding holds a copy of the script, so --with is needed to test an edited script.
		if script := s.Example.Run.Lanes[0].Loop.ScriptFile; slices.Contains(c.read, script) {
			run = append(run, "--with "+quote(script))
		}
		printCommand(p, run, "exits 1 until it is fixed")
		return
	}
	again := append([]string{"loopsim explore " + scenarioArg(arg)}, changedFlags(cmd, "only", "out", forceFlag, "budget", "trials", "output")...)
	if s.Finding.Trial > defaultTrials {
		again = append(again, fmt.Sprint("--trials ", s.Finding.Trial))
	}
	printCommand(p, append(again, "--only "+quote(s.Lane), "--out found.yaml"), "save it")
	printCommand(p, []string{"loopsim step found.yaml"}, "event by event")
}
