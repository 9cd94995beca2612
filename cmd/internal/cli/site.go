package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/record"
)

func newSite() *cobra.Command {
	f := figureFile{Options: plots.Defaults()}
	cmd := &cobra.Command{
		Use:   "site --out FOLDER",
		Short: "Export a talk, a workshop or the whole course as a web site",
		Long: `Write a track as a folder of HTML files: a player for each lesson, and an index.
They load nothing, so they work from a disk as well as from any web server.
A file in the folder is replaced only if loopsim wrote it and no one has edited it, or
with --force. Unedited pages of an earlier site that this one lacks are removed.

With --live, readers can change and rerun each lesson, as with serve. The
simulator is copied in as WebAssembly, and needs a web server, but any will do.`,
		Example: `  loopsim site --track workshop --out workshop
  loopsim site --out course --live`,
		Args:              argCount(0, 0, "no arguments: choose a track with --track"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	name := addTrack(cmd)
	cmd.Flags().StringVarP(&f.path, "out", "o", "", "the `FOLDER` to write in")
	f.addTheme(cmd)
	addForce(cmd)
	live := addLive(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if f.path == "" {
			return usageError(cmd, "site needs a folder to write in, such as --out %s", *name)
		}
		t := tracks.Load(*name)
		if err := checkSite(cmd, f.path, t); err != nil {
			return err
		}
		if err := live.find(cmd, f.path); err != nil {
			return err
		}
		runs, err := runStops(cmd, t, false)
		if err != nil {
			return err
		}
		o, err := live.options(f.Options, runs)
		if err != nil {
			return err
		}
		pages, err := plots.DrawSite(t.Title, t.About, siteEntries(t, runs), o)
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
		return reportWritten(cmd, fmt.Sprintf("%s, and %d players beside it.", index, len(pages)-1))
	}
	return cmd
}

func siteEntries(t *tracks.Track, runs []*record.Recording) []plots.Entry {
	entries := make([]plots.Entry, len(t.Stops))
	for i := range t.Stops {
		s := &t.Stops[i]
		e := plots.Entry{Run: runs[i], Card: plots.Card{Kicker: s.Clock() + ", " + minutes(s), Title: s.Title, Text: s.Text, Commands: s.Commands}}
		switch {
		case t.Takes() == 0:
			e.Heading, e.Kicker, e.Commands = s.Chapter, s.Name, nil
		case s.StopKind == tracks.Exercise:
			e.Title = "Exercise: " + s.Title
		}
		entries[i] = e
	}
	return entries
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
func checkSite(cmd *cobra.Command, folder string, t *tracks.Track) error {
	if info, err := os.Stat(folder); err != nil {
		return nil //nolint:nilerr // writeSite makes the folder, or says why it cannot
	} else if !info.IsDir() {
		return fmt.Errorf("%s is a file, and a site needs a folder: choose another name", folder)
	}
	var lessons []string
	for i := range t.Stops {
		if t.Stops[i].StopKind == tracks.Lesson {
			lessons = append(lessons, t.Stops[i].Name)
		}
	}
	for _, page := range plots.SitePages(lessons) {
		if err := safefile.Check(filepath.Join(folder, page), replaceablePage(cmd, page)); err != nil {
			return err
		}
	}
	return nil
}
