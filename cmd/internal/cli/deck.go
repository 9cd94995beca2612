package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/sim/decl"
)

func newDeck() *cobra.Command {
	f := figureFile{Options: plots.Defaults()}
	cmd := &cobra.Command{
		Use:   "deck [DECK] --out FILE",
		Short: "Export your own talk, or a built-in one, as slides",
		Long: `Write a deck file, or a built-in track, as slides. The smallest deck file is:

  title: Loops at Example Corp
  slides: [missed-event, our-outage.yaml, split-brain]

The format follows FILE's extension:
  pdf   a page for each slide
  html  one file for a clicker, with notes, in which the cluster view plays
  md    Markdown for Marp or pandoc, with its figures in a folder beside it

` + "`loopsim new talk.yaml --from talk` copies the built-in talk for you to edit.",
		Example: `  loopsim deck talk.yaml --out talk.pdf
  loopsim deck talk.yaml --theme brand.yaml --out talk.html
  loopsim deck --track workshop --theme dark --out workshop.pdf`,
		Args: argCount(0, 1, deckArgument),
	}
	track := addTrack(cmd)
	cmd.Flags().StringVarP(&f.path, "out", "o", "", "the `FILE` to write")
	f.addTheme(cmd)
	f.addSize(cmd)
	addForce(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format := decl.Index(asStrings(plots.DeckFormats), strings.TrimPrefix(filepath.Ext(f.path), "."))
		if format < 0 {
			return usageError(cmd, "deck needs a .pdf, .html or .md file to write, such as --out talk.pdf; for PowerPoint, convert the .md file with pandoc")
		}
		f.Format = plots.DeckFormats[format]
		d, err := readDeck(cmd, args, *track)
		if err != nil {
			return err
		}
		if err := loadDeck(cmd, d, &f.Options); err != nil {
			return err
		}
		slides, err := plots.NewDeck(f.Format, f.Options)
		if err := cmp.Or(err, checkNotInput(f.path, slices.Concat(args, d.Files)), safefile.Check(f.path, f.deckKind(cmd))); err != nil {
			return err
		}
		runs := watchDeck(cmd, d)
		err = d.Fill(slides, runs.ran)
		runs.finish()
		if err != nil {
			return err
		}
		if err := f.writeDeck(cmd, slides, d.Files); err != nil {
			return err
		}
		return failIfStopped(cmd, runs.stopped)
	}
	return cmd
}

// deckKind returns what a deck may be written over. Markdown is meant to be edited, so it carries a checksum.
func (f *figureFile) deckKind(cmd *cobra.Command) safefile.Kind {
	if f.Format != plots.Markdown {
		return replaceable(cmd, figureKind)
	}
	return replaceable(cmd, textKind("a deck that loopsim wrote and no one has edited", func(text string) bool {
		_, stamp, _ := strings.Cut(text, frontMatterStart)
		_, rest, _ := strings.Cut(stamp, "\n")
		return text == stampedMarkdown(frontMatterStart+rest)
	}))
}

const frontMatterStart = "---\n"

// stampedMarkdown puts a checksum in a deck's front matter, as a YAML comment.
func stampedMarkdown(text string) string {
	return frontMatterStart + stamped("deck", strings.TrimPrefix(text, frontMatterStart))
}

func (f *figureFile) writeDeck(cmd *cobra.Command, slides *plots.Deck, inputs []string) error {
	folder := strings.TrimSuffix(f.path, filepath.Ext(f.path)) + "-figures"
	file, pictures := slides.Files(filepath.Base(folder))
	done := fmt.Sprintf("%s, of %d slides", f.path, slides.Slides())
	if f.Format == plots.Markdown {
		var text strings.Builder
		if err := cmp.Or(file(&text), writePictures(cmd, folder, pictures, inputs)); err != nil {
			return err
		}
		file = textWriter(stampedMarkdown(text.String()))
	}
	if len(pictures) > 0 {
		done += ", with its figures in " + folder
	}
	if err := safefile.Replace(f.path, f.deckKind(cmd), file); err != nil {
		return err
	}
	warnOfMissingGlyphs(cmd, slides.Lacking())
	return reportWritten(cmd, done+".")
}

func writePictures(cmd *cobra.Command, folder string, pictures []plots.Page, inputs []string) error {
	if len(pictures) == 0 {
		return nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", folder, errors.Unwrap(err))
	}
	kind := replaceable(cmd, figureKind)
	for _, p := range pictures { // no picture is written unless all can be
		path := filepath.Join(folder, p.Name)
		if err := cmp.Or(checkNotInput(path, inputs), safefile.Check(path, kind)); err != nil {
			return err
		}
	}
	for _, p := range pictures {
		if err := safefile.Replace(filepath.Join(folder, p.Name), kind, p.Write); err != nil {
			return err
		}
	}
	return nil
}
