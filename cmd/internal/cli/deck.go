package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/record"
)

func newDeck() *cobra.Command {
	f := figureFile{Options: plots.Defaults()}
	cmd := &cobra.Command{
		Use:   "deck --out FILE",
		Short: "Export a talk, a workshop or the whole course as PDF slides",
		Long: `Write a track as a PDF. Each lesson has a slide with its question, its figures,
and a slide with what to take from it. Each exercise has one with its task.

For slides of your own scenarios, give several to ` + "`loopsim plot`.",
		Example: `  loopsim deck --track talk --out talk.pdf
  loopsim deck --track workshop --theme dark --out workshop.pdf`,
		Args:              argCount(0, 0, "no arguments: choose a track with --track"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	name := addTrack(cmd)
	cmd.Flags().StringVarP(&f.path, "out", "o", "", "the `FILE` to write")
	f.addTheme(cmd)
	f.addSize(cmd)
	addForce(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !strings.EqualFold(filepath.Ext(f.path), ".pdf") {
			return usageError(cmd, "deck needs a PDF to write, such as --out %s.pdf", *name)
		}
		deck, err := plots.NewDeck(f.Options)
		if err != nil {
			return err
		}
		if err := safefile.Check(f.path, replaceable(cmd, figureKind)); err != nil {
			return err
		}
		t := tracks.Load(*name)
		runs, err := runStops(cmd, t, true)
		if err != nil {
			return err
		}
		if err := fillDeck(deck, t, runs); err != nil {
			return err
		}
		if err := safefile.Replace(f.path, replaceable(cmd, figureKind), deck.File()); err != nil {
			return err
		}
		return reportWritten(cmd, fmt.Sprintf("%s, of %d slides.", f.path, deck.Pages()))
	}
	return cmd
}

func fillDeck(deck *plots.Deck, t *tracks.Track, runs []*record.Recording) error {
	deck.AddCard(plots.Card{Kicker: "loopsim", Title: t.Title, Text: t.About})
	var points []string
	for i := range t.Stops {
		s := &t.Stops[i]
		switch s.StopKind {
		case tracks.Aside:
			deck.AddCard(plots.Card{Title: s.Title, Text: s.Text, Commands: s.Commands})
		case tracks.Exercise:
			deck.AddCard(plots.Card{Kicker: "Exercise, " + minutes(s), Title: s.Title, Text: s.Text, Commands: s.Commands})
		case tracks.Lesson:
			// Many titles give the answer away, so the title first appears on the figure.
			deck.AddCard(plots.Card{Kicker: s.Chapter, Text: s.Text})
			for _, kind := range append([]string{string(plots.Response)}, s.Figures...) {
				if err := deck.AddFigure(runs[i], plots.Kind(kind)); err != nil {
					return err
				}
			}
			deck.AddCard(plots.Card{Kicker: "The fix", Text: s.Point, Commands: s.Commands})
			points = append(points, "- "+s.Point)
		}
	}
	if t.Takes() > 0 { // the whole course has too many points for one slide
		deck.AddCard(plots.Card{Title: "To take home", Text: strings.Join(points, "\n")})
	}
	return nil
}
