package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/cmd/internal/cli"
	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/scenarios/spec"
)

const regenerate = "go test ./cmd/loopsim -update"

// keep checks that a file holds what it should, or with -update makes it.
func keep(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	switch {
	case string(got) == want:
	case *update:
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s is out of date; run `%s` (-have +want):\n%s", path, regenerate, gocmp.Diff(string(got), want))
	}
}

var (
	fence     = regexp.MustCompile("(?s)```(console|yaml|python|csv \\S+\\.csv)\n(.*?)```")
	namedFile = regexp.MustCompile(`^# (\S+\.(?:yaml|star))\n`)
)

// TestTranscripts types each command that the docs show after a $, and holds
// them to what it prints. A line of … stands for any lines. A YAML or Python block
// that begins with a file's name, as a comment, is saved under it, and so is a CSV
// block with a name after its opening fence.
func TestTranscripts(t *testing.T) {
	project, _ := filepath.Abs(root)
	pages, _ := filepath.Glob(filepath.Join(project, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(project, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			t.Chdir(t.TempDir())
			if err = cmp.Or(err, os.CopyFS("scenarios", os.DirFS(filepath.Join(project, "scenarios")))); err != nil {
				t.Fatal(err)
			}
			keep(t, page, fence.ReplaceAllStringFunc(string(text), func(block string) string {
				parts := fence.FindStringSubmatch(block)
				if parts[1] == "console" {
					return "```console\n" + retype(t, parts[2]) + "```"
				}
				name, named := strings.CutPrefix(parts[1], "csv ")
				if comment := namedFile.FindStringSubmatch(parts[2]); comment != nil {
					name, named = comment[1], true
				}
				if named {
					if err := os.WriteFile(name, []byte(parts[2]), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				return block
			}))
		})
	}
}

// retype returns a transcript with each command's real output, unless what it
// shows already matches. A command shown without output must only succeed.
func retype(t *testing.T, transcript string) string {
	var b strings.Builder
	for _, step := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
		line, _, _ := strings.Cut(strings.Replace(command, "go run ./cmd/loopsim", "loopsim", 1), "  #")
		args := strings.Fields(line)
		if args[0] != "loopsim" {
			t.Fatalf("cannot check %q: show it in a sh block", command)
		}
		output, status := loopsim(args[1:]...)
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(shown), "…\n", "(?s:.*)") + "$"
		if shown == "" && status != 0 {
			t.Errorf("%s: exit status %d:\n%s", command, status, output)
		} else if shown != "" && !regexp.MustCompile(pattern).MatchString(output) {
			shown = output
		}
		b.WriteString("$ " + command + "\n" + shown)
	}
	return b.String()
}

// A command that is shown with no output, in a sh block or within a sentence, may need a terminal or
// files of the reader's own. It must at least be one that loopsim has, with flags that it takes.
func TestEveryCommandThatIsMentionedExists(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	lessons, _ := filepath.Glob(filepath.Join(root, "scenarios", "*.yaml"))
	tracks, _ := filepath.Glob(filepath.Join(root, "scenarios", "tracks", "*.yaml"))
	mention, seen := regexp.MustCompile("(?m)(?:^ *|`)loopsim ([a-z][^`#|>\n]*)"), 0
	for _, page := range slices.Concat(pages, lessons, tracks, []string{filepath.Join(root, "README.md")}) {
		text, _ := os.ReadFile(page)
		for _, parts := range mention.FindAllStringSubmatch(string(text), -1) {
			words := strings.Fields(parts[1])
			commands := cli.NewRoot()
			commands.InitDefaultCompletionCmd()
			cmd, _, err := commands.Find(words)
			if err != nil && !strings.HasPrefix(parts[0], "`") {
				continue // a sentence that begins with the name
			}
			seen++
			if err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
				continue
			}
			cmd.InitDefaultHelpFlag()
			for _, word := range words {
				name, _, _ := strings.Cut(word, "=")
				if long, ok := strings.CutPrefix(name, "--"); ok && cmd.Flag(long) == nil {
					t.Errorf("%s: `loopsim %s` has no %s", filepath.Base(page), cmd.Name(), name)
				}
			}
		}
	}
	if seen < 50 {
		t.Errorf("only %d commands were found", seen)
	}
}

func TestReference(t *testing.T) {
	var b strings.Builder
	fmt.Fprintf(&b, "# Scenario reference\n\n<!-- Generated from the declarations in the code: %s -->\n\n", regenerate)
	b.WriteString("Every key of a scenario file, and all that is measured. `loopsim explain PATH` prints the same.\n" +
		"[Formats](formats.md) says how files and values may be spelled.\n\n## Top level\n\n")
	topics := slices.Concat(spec.Outline(), spec.Types(), spec.Results())
	writeTable(&b, spec.Outline(), false)
	for _, topic := range topics {
		if len(topic.Topics) == 0 {
			continue
		}
		fmt.Fprintf(&b, "## %s\n\n%s\n\n", topic.Name, topic.Doc)
		writeTable(&b, topic.Topics, topic.Name != "signals")
		for _, variant := range topic.Topics {
			if variant.Variant {
				fmt.Fprintf(&b, "### %s\n\n%s\n\n", variant.Name, variant.Doc)
				writeTable(&b, variant.Topics, true)
			}
		}
	}
	b.WriteString("## Deck files\n\nFor `loopsim deck` and `loopsim site`. [Give a talk](teaching.md) is the manual.\n\n")
	writeTable(&b, spec.Format{Fields: deck.Fields()}.Topics(), true)
	b.WriteString("## Theme files\n\nFor `--theme`.\n\n")
	writeTable(&b, spec.Format{Fields: deck.ThemeFields()}.Topics(), true)
	keep(t, filepath.Join(root, "docs", "reference.md"), strings.TrimSpace(b.String())+"\n")
}

func TestScriptReference(t *testing.T) {
	var b strings.Builder
	fmt.Fprintf(&b, "# Script reference\n\n<!-- Generated from the declarations in the code: %s -->\n\n", regenerate)
	b.WriteString("All that a script can say. `loopsim explain ctx` prints the same, and [Write a controller](controllers.md) is the manual.\n\n")
	for _, topic := range spec.ScriptTopics() {
		fmt.Fprintf(&b, "## %s\n\n%s\n\n", topic.Name, topic.Doc)
		writeTable(&b, topic.Topics, true)
	}
	keep(t, filepath.Join(root, "docs", "script-reference.md"), strings.TrimSpace(b.String())+"\n")
}

func writeTable(b *strings.Builder, topics []spec.Topic, deep bool) {
	var rows func(prefix string, topics []spec.Topic)
	rows = func(prefix string, topics []spec.Topic) {
		for _, t := range topics {
			if t.Variant {
				continue
			}
			fmt.Fprintf(b, "| `%s%s` | %s | %s |\n", prefix, t.Name, t.Facts(), t.Doc)
			if deep {
				rows(prefix+t.Name+".", t.Topics)
			}
		}
	}
	if len(topics) > 0 {
		b.WriteString("| Name | Value | Meaning |\n|---|---|---|\n")
		rows("", topics)
		b.WriteString("\n")
	}
}
