package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/scenarios/explore"
)

// unstampedFinding is a finding that has no checksum, such as one taken from -o json.
// Only a comparison with the new finding can show that it is unedited.
var unstampedFinding = textKind("", func(text string) bool { return strings.HasPrefix(text, explore.FileBeginning) })

// checkFindingFile refuses a file that a finding may not replace, before the search.
func checkFindingFile(cmd *cobra.Command, path string) error {
	err := safefile.Check(path, replaceable(cmd, findingKind))
	if errors.Is(err, safefile.ErrProtected) && unstampedFinding.Holds(path) {
		return nil
	}
	return err
}

// saveFinding writes a finding's scenario. If the file turns out to be protected, the
// finding goes beside it, so that neither the file nor the search is lost.
func saveFinding(cmd *cobra.Command, r *explore.Report, path string) (report.Saved, error) {
	text, kind := stamped("explore", r.Example.File), replaceable(cmd, findingKind)
	if same := textKind(kind.Name, func(there string) bool { return there == r.Example.File }); same.Holds(path) {
		kind = same
	}
	err := safefile.Replace(path, kind, textWriter(text))
	if errors.Is(err, safefile.ErrProtected) {
		asked, extension := path, filepath.Ext(path)
		path, err = createNumbered(strings.TrimSuffix(asked, extension), extension, text, findingKind)
		if err == nil {
			printNotice(cmd, "warning: "+asked+" may have been edited, so the finding is in "+path+". Add --force to replace "+asked+".")
		}
	}
	if err != nil {
		return report.Saved{}, err
	}
	step := "loopsim step " + quote(path)
	if !r.Example.Alone {
		step += " --only " + quote(r.Lane)
	}
	return report.Saved{File: path, Step: step}, nil
}
