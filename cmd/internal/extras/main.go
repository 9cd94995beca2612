// Command extras writes the man pages and the shell completions of a release, into the
// folder that it is given. It is a program of its own so that loopsim links no man page writer.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/loopsim/loopsim/cmd/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: extras FOLDER")
	}
	if err := errors.Join(writeCompletions(filepath.Join(os.Args[1], "completions")), writeManual(filepath.Join(os.Args[1], "man"))); err != nil {
		log.Fatal(err)
	}
}

func writeCompletions(folder string) error {
	root := cli.NewRoot()
	return errors.Join(
		os.MkdirAll(folder, 0o777),
		root.GenBashCompletionFileV2(filepath.Join(folder, "loopsim.bash"), true),
		root.GenZshCompletionFile(filepath.Join(folder, "_loopsim")),
		root.GenFishCompletionFile(filepath.Join(folder, "loopsim.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(folder, "loopsim.ps1")),
	)
}

func writeManual(folder string) error {
	root := cli.NewRoot()
	root.DisableAutoGenTag = true
	keepColumns(root)
	return errors.Join(
		os.MkdirAll(folder, 0o777),
		doc.GenManTree(root, &doc.GenManHeader{Source: "loopsim", Manual: "loopsim manual"}, folder),
	)
}

// keepColumns fences each paragraph of help that has an indented line. The help is read as
// Markdown, which would run a table's rows together.
func keepColumns(cmd *cobra.Command) {
	paragraphs := strings.Split(cmd.Long, "\n\n")
	for i, p := range paragraphs {
		if strings.Contains("\n"+p, "\n  ") {
			paragraphs[i] = "```\n" + p + "\n```"
		}
	}
	cmd.Long = strings.Join(paragraphs, "\n\n")
	for _, sub := range cmd.Commands() {
		keepColumns(sub)
	}
}
