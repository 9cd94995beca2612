package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/record"
)

func newPlot() *cobra.Command {
	f := figureFile{Options: plots.Defaults()}
	cmd := &cobra.Command{
		Use:   "plot SCENARIO… --out FILE",
		Short: "Draw a run as a figure for a slide, an animation or a web page",
		Long: `Draw a scenario, or a saved recording. The format follows FILE's extension: png,
svg, pdf, gif, or html for a player to step through. A pdf takes several
scenarios, a page each.

Kinds:
  response  setpoint, truth and belief over time, in every lane
  sequence  one lane's messages, from the first disturbance on
  timeline  one lane's Pods by state, above its reconciles and backoff
  loop      one lane's block diagram
  compare   the metrics that differ, lane against lane
  cluster   the controller, API server and nodes at one moment, in two lanes

The lane that did worst is in colour, and the rest are grey. A kind that shows
one lane takes that one. Time is cropped to when things happen; --from 0s shows
the whole run. A scenario can choose other defaults with its key figure.
--build writes frames to click through: slide-01.png and on, or a pdf's pages.`,
		Example: `  loopsim plot double-create --out slide.png
  loopsim plot double-create --kind sequence --only cached --out why.svg
  loopsim plot split-brain --kind cluster --at 1m --out slide.png
  loopsim plot missed-event --build time --theme dark --out slide.png
  loopsim plot missed-event backoff slow-sensor --out deck.pdf
  loopsim plot missed-event --out player.html`,
		Args: argCount(1, -1, "a scenario: a file, a recording, or a lesson from `loopsim list`"),
	}
	options, flags := addViewFlags(cmd), cmd.Flags()
	flags.StringVarP(&f.path, "out", "o", "", "the `FILE` to write")
	addChoice(cmd, &f.Kind, "kind", "", "", plots.Kinds...)
	flags.Lookup("kind").Usage = "one of the kinds above; by default the scenario's own"
	f.Kind = ""
	addChoice(cmd, &f.Layout, "layout", "", "lanes in", plots.Layouts...)
	addChoice(cmd, &f.Build, "build", "", "frames by", plots.Builds...)
	flags.StringSliceVar(&f.Signals, "signal", nil, "the signals of a response: `NAME,…`")
	flags.StringSliceVar(&f.Highlight, "highlight", nil, "the `LANES` to colour, such as a,b; or all")
	f.addAppearanceFlags(cmd)
	flags.Var(&funcFlag{kind: "TEXT", set: func(text string) error { f.Subtitle = &text; return nil }}, "subtitle", "in place of the caption; '' for none")
	addForce(cmd)
	from := addTime(cmd, &f.From, "from", "show the run from this time")
	to := addTime(cmd, &f.To, "to", "show the run up to this time")
	at := addTime(cmd, &f.At, "at", "the moment of a cluster; by default the most important")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if f.path == "" {
			return usageError(cmd, "plot needs a file to write, such as --out slide.png")
		}
		if err := f.check(cmd, args); err != nil {
			return err
		}
		runs, err := loadRuns(cmd, args, *options, &f.Options)
		if err != nil {
			return err
		}
		if err := errors.Join(from.resolve(runs), to.resolve(runs), at.resolve(runs)); err != nil {
			return err
		}
		f.EachLane, f.Uncropped = len(options.Only) > 0, flags.Changed("from") && f.From == 0
		if err := f.followClusters(cmd, runs); err != nil {
			return err
		}
		if err := f.write(cmd, runs); err != nil {
			return err
		}
		return failIfStopped(cmd, runs)
	}
	return cmd
}

// followClusters replaces each run of a large fleet, which has no messages to draw as a sequence, with a run that
// follows one of its clusters.
func (f *figureFile) followClusters(cmd *cobra.Command, runs []*record.Recording) error {
	for i, r := range runs {
		s, err := deck.Refocused(r, f.Options)
		if err != nil {
			return err
		}
		if s != nil {
			runs[i] = runWithProgress(cmd, s, record.Brief, lab.Watch{})
		}
	}
	return nil
}
