package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// failIfStopped reports the lanes that were stopped at a limit, and returns errFailed if there are any.
func failIfStopped(cmd *cobra.Command, runs []*record.Recording) error {
	reportStops(cmd, runs)
	if slices.ContainsFunc(runs, hasStopped) {
		return errFailed
	}
	return nil
}

func hasStopped(r *record.Recording) bool {
	return slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Stopped != "" })
}

func reportStops(cmd *cobra.Command, runs []*record.Recording) {
	p := term.NewPage(cmd.ErrOrStderr())
	for _, r := range runs {
		for i := range r.Lanes {
			l := &r.Lanes[i]
			if l.Stopped == "" {
				continue
			}
			p.Line(term.Clean(fmt.Sprintf("%s: lane %s was stopped at %s: it %s", r.Name, l.Name, r.When(l.End), l.Stopped)))
			switch {
			case l.ScriptFailure != nil:
				report.Traceback(p, l.ScriptFailure)
			case l.Stopped == record.ErrTooLarge.Error():
				p.Para(2, term.Plain, fmt.Sprintf("all the lanes share %d MiB: keep fewer with --only, shorten the run, or ask for the table or JSON alone, which need no full recording", record.Budget>>20))
			case l.Loop.ScriptFile != "":
				p.Para(2, term.Plain, term.Clean("look in "+l.Loop.ScriptFile+" for a reconcile that always writes, and so triggers the next one, or for a requeue that is too short; if this much work is intended, raise eventLimit"))
			default:
				p.Para(2, term.Plain, "look for a timer or a backoff that is too short; if this much work is intended, raise eventLimit")
			}
		}
	}
	_ = p.Flush() // if the write fails, the exit status still reports the stop
}
