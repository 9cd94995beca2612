package cli

import (
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/record"
)

// addTrack adds --track.
func addTrack(cmd *cobra.Command) *tracks.Name {
	name := new(tracks.Name)
	addChoice(cmd, name, "track", "", "one of", tracks.Names...)
	return name
}

// runStops returns a run for each stop that is a lesson, and nil for the other stops. It runs the built-in lessons
// even if local files have the same names. If few is true, each run has only the lanes that its stop names.
func runStops(cmd *cobra.Command, t *tracks.Track, listedLanesOnly bool) ([]*record.Recording, error) {
	var done atomic.Int64
	defer term.ShowProgress(cmd.ErrOrStderr(), "Running the lessons", len(t.Lessons()), done.Load)()
	runs := make([]*record.Recording, len(t.Stops))
	for i, stop := range t.Stops {
		if stop.StopKind != tracks.Lesson {
			continue
		}
		var o spec.Options
		if listedLanesOnly {
			o.Only = stop.Only
		}
		_, file, _ := scenarios.Lesson(stop.Name)
		s, err := spec.Parse(stop.Name+".yaml", file, o)
		if err != nil {
			return nil, err
		}
		runs[i] = lab.Run(s, record.Brief)
		done.Add(1)
	}
	return runs, nil
}

func minutes(s *tracks.Stop) string { return fmt.Sprintf("%.0f min", s.Takes.Minutes()) }
