package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const deckArgument = "one deck file, or none for the track that --track names"

// addTrack adds --track.
func addTrack(cmd *cobra.Command) *string {
	name := new(string)
	addChoice(cmd, name, "track", "", "a built-in deck:", tracks.Names...)
	return name
}

// readDeck returns the deck that a command's arguments name: a file, or a built-in track. A file comes before a
// track of the same name.
func readDeck(cmd *cobra.Command, args []string, track string) (*deck.Deck, error) {
	if len(args) == 0 {
		return deck.Track(track), nil
	}
	if cmd.Flags().Changed("track") {
		return nil, usageError(cmd, "give either a deck file or --track, not both")
	}
	src, err := readDeckSource(cmd, args[0])
	if err != nil {
		return nil, err
	}
	return deck.Read(src.name, src.data)
}

func readDeckSource(cmd *cobra.Command, arg string) (source, error) {
	info, err := os.Stat(arg)
	isFile := err == nil && !info.IsDir()
	name, data, isTrack := tracks.File(arg)
	switch {
	case isTrack && !isFile:
		return source{name + ".yaml", data}, nil
	case arg == "-":
		return readAll("stdin", cmd.InOrStdin())
	case errors.Is(err, fs.ErrNotExist):
		return source{}, fmt.Errorf("there is no deck file %q: `loopsim new FILE --from talk` writes one, and the built-in decks are %s", arg, decl.And(tracks.Names))
	default:
		return readFile(arg)
	}
}

// loadDeck reads all that a deck names, and gives the options the deck's theme unless --theme replaces it.
func loadDeck(cmd *cobra.Command, d *deck.Deck, o *plots.Options) error {
	warnings, err := d.Load()
	warn(cmd, warnings)
	if err != nil || cmd.Flags().Changed("theme") {
		return err
	}
	warnings, err = d.ApplyTheme(o)
	warn(cmd, warnings)
	return err
}

// deckRuns follows the runs of a deck: it shows their progress, and notes the lanes that were stopped at a limit.
type deckRuns struct {
	done    atomic.Int64
	stopped []*record.Recording
	finish  func()
}

func watchDeck(cmd *cobra.Command, d *deck.Deck) *deckRuns {
	w := new(deckRuns)
	w.finish = term.ShowProgress(cmd.ErrOrStderr(), "Running the scenarios", d.Runs(), w.done.Load)
	return w
}

func (w *deckRuns) ran(r *record.Recording) {
	w.done.Add(1)
	if hasStopped(r) {
		w.stopped = append(w.stopped, r)
	}
}
