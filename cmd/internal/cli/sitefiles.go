package cli

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
)

// siteStamp begins the last line of a site's page. A checksum follows it, which shows later whether someone has
// edited the page, or copied it to another name.
const siteStamp = "<!-- loopsim site wrote this page, and may replace or remove it unless it is edited: "

func stampOf(name string, page []byte) string {
	return fmt.Sprintf("%s%.8x -->\n", siteStamp, sha256.Sum256(slices.Concat([]byte(name), page)))
}

// stampedPage returns a page that ends with its stamp.
func stampedPage(p plots.Page) plots.File {
	return func(w io.Writer) error {
		var page bytes.Buffer
		if err := p.Write(&page); err != nil {
			return err
		}
		page.WriteString(stampOf(p.Name, page.Bytes()))
		_, err := page.WriteTo(w)
		return err
	}
}

// uneditedPage matches the page of a site that has the given name, if no one has edited it. With unstamped, it also
// matches a page that has no stamp to tell by, such as one from `loopsim plot`.
func uneditedPage(name string, unstamped bool) safefile.Kind {
	return safefile.Kind{Name: "a page that loopsim wrote and no one has edited", Matches: func(contents io.Reader) bool {
		var read bytes.Buffer
		if !plots.Recognize(io.TeeReader(contents, &read)) {
			return false
		}
		page, stamp, found := bytes.Cut(read.Bytes(), []byte(siteStamp))
		if !found {
			return unstamped
		}
		return siteStamp+string(stamp) == stampOf(name, page)
	}}
}

// replaceablePage returns what the site's file of a given name may be written over.
func replaceablePage(cmd *cobra.Command, name string) safefile.Kind {
	return replaceable(cmd, uneditedPage(name, true))
}

// removeStalePages removes the unedited pages of an earlier site that the new one lacks. It reports them, and any
// other pages of loopsim's that it leaves.
func removeStalePages(cmd *cobra.Command, folder string, pages []plots.Page) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var removed, left []string
	for _, file := range files {
		name, path := file.Name(), filepath.Join(folder, file.Name())
		switch {
		case filepath.Ext(name) != ".html" || slices.ContainsFunc(pages, func(p plots.Page) bool { return p.Name == name }):
		case file.Type().IsRegular() && uneditedPage(name, false).Holds(path):
			if err := os.Remove(path); err != nil {
				return fmt.Errorf("cannot remove a page of the earlier site: %w", err)
			}
			removed = append(removed, name)
		case figureKind.Holds(path):
			left = append(left, name)
		}
	}
	var report strings.Builder
	if len(removed) > 0 {
		fmt.Fprintf(&report, "Removed pages of the earlier site that are not in this one: %s.\n", term.Clean(strings.Join(removed, ", ")))
	}
	if len(left) > 0 {
		fmt.Fprintf(&report, "Kept these pages, which are not part of this site and may contain your work: %s.\n", term.Clean(strings.Join(left, ", ")))
	}
	_, err = io.WriteString(cmd.ErrOrStderr(), report.String())
	return err
}
