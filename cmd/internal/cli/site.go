package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/sim/record"
)

func newSite() *cobra.Command {
	f := figureFile{Options: plots.Defaults()}
	cmd := &cobra.Command{
		Use:   "site [DECK] --out FOLDER",
		Short: "Export your own talk, or a built-in one, as a web site",
		Long: `Write a deck file, or a built-in track, as a folder of HTML files: a player for
each scenario, and an index. The speaker's notes are left out.
The pages load nothing, so they work from a disk or from any web server.
A file in the folder is replaced only if loopsim wrote it and no one has edited it, or
with --force. Unedited pages of an earlier site that this one lacks are removed.

With --live, readers can change and rerun each lesson, as with serve. The
simulator is copied in as WebAssembly, and needs a web server, but any will do.`,
		Example: `  loopsim site talk.yaml --out talk
  loopsim site --track workshop --out workshop
  loopsim site --out course --live`,
		Args: argCount(0, 1, deckArgument),
	}
	track := addTrack(cmd)
	cmd.Flags().StringVarP(&f.path, "out", "o", "", "the `FOLDER` to write in")
	f.addTheme(cmd)
	addForce(cmd)
	live := addLive(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if f.path == "" {
			return usageError(cmd, "site needs a folder to write in, such as --out site")
		}
		d, err := readDeck(cmd, args, *track)
		if err != nil {
			return err
		}
		if err := cmp.Or(loadDeck(cmd, d, &f.Options), checkSite(cmd, f.path, d)); err != nil {
			return err
		}
		if err := live.find(cmd, f.path); err != nil {
			return err
		}
		progress := watchDeck(cmd, d)
		entries, runs := d.Entries(progress.ran)
		progress.finish()
		o, err := live.options(f.Options, runs)
		if err != nil {
			return err
		}
		pages, err := plots.DrawSite(d.Title, d.Subtitle, entries, o)
		if err != nil {
			return err
		}
		if err := writeSite(cmd, f.path, pages); err != nil {
			return err
		}
		if err := live.write(cmd, f.path); err != nil {
			return err
		}
		index := filepath.Join(f.path, pages[len(pages)-1].Name)
		return cmp.Or(reportWritten(cmd, fmt.Sprintf("%s, and %s beside it.", index, record.Plural(len(runs), "player"))), failIfStopped(cmd, progress.stopped))
	}
	return cmd
}

func writeSite(cmd *cobra.Command, folder string, pages []plots.Page) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", folder, errors.Unwrap(err))
	}
	for _, p := range pages {
		if err := safefile.Replace(filepath.Join(folder, p.Name), replaceablePage(cmd, p.Name), stampedPage(p)); err != nil {
			return err
		}
	}
	return removeStalePages(cmd, folder, pages)
}

// checkSite refuses a folder in which a page would replace someone's own, before the lessons are run.
func checkSite(cmd *cobra.Command, folder string, d *deck.Deck) error {
	if info, err := os.Stat(folder); err != nil {
		return nil //nolint:nilerr // writeSite makes the folder, or says why it cannot
	} else if !info.IsDir() {
		return fmt.Errorf("%s is a file, and a site needs a folder: choose another name", folder)
	}
	for _, page := range plots.SitePages(d.PageNames()) {
		if err := safefile.Check(filepath.Join(folder, page), replaceablePage(cmd, page)); err != nil {
			return err
		}
	}
	return nil
}
