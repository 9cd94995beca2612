package cli

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// runWithProgress runs a scenario, and shows a progress bar on a terminal if the run is slow.
func runWithProgress(cmd *cobra.Command, s *spec.Scenario, detail record.Detail, watch lab.Watch) *record.Recording {
	watch.Progress = new(atomic.Int64)
	defer term.ShowPercent(cmd.ErrOrStderr(), "Running "+term.Shorten(term.Clean(s.Name), 20), 100*len(s.Lanes), watch.Progress.Load)()
	return lab.RunWatched(s, detail, watch)
}

// interruptible returns a context that the first Ctrl-C cancels. A second Ctrl-C kills the command as usual.
func interruptible(cmd *cobra.Command) (ctx context.Context, release func()) {
	ctx, release = signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, release)
	return ctx, release
}
