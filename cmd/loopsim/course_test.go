package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func readPage(t *testing.T, name string) (path, text string) {
	t.Helper()
	path = filepath.Join(root, "docs", name)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, string(data)
}

func TestEachMisconceptionIsRefutedByItsRun(t *testing.T) {
	path, text := readPage(t, "teaching.md")
	_, table, _ := strings.Cut(text, "## Misconceptions")
	row := regexp.MustCompile("(?m)(\\[([a-z-]+)\\]\\(\\S+\\) \\| `(\\S+)` \\| `(\\S+)`) .* \\|$")
	if rows := len(row.FindAllString(text, -1)); rows != strings.Count(table, "\n| ")-1 {
		t.Errorf("only %d rows name a lesson, a lane and a metric", rows)
	}
	keep(t, path, row.ReplaceAllStringFunc(text, func(cells string) string {
		parts := row.FindStringSubmatch(cells)
		_, file, _ := scenarios.Lesson(parts[2])
		s, err := spec.Parse(parts[2], file, spec.Options{Only: parts[3:4]})
		if err != nil {
			t.Fatal(err)
		}
		r := lab.Run(s, record.Off)
		i := r.MetricIndex(parts[4])
		if i < 0 {
			t.Fatalf("%s has no metric %s", parts[2], parts[4])
		}
		return parts[1] + " " + r.Lanes[0].Values[i].Format(r.Metrics[i].Unit) + " |"
	}))
}

func TestTheGlossaryUsesWordsThatExist(t *testing.T) {
	_, text := readPage(t, "start.md")
	_, reference := readPage(t, "reference.md")
	_, control := readPage(t, "control.md")
	rows := regexp.MustCompile("(?m)^\\| \\*\\*.*\\|.*\\| (.*) \\| `(\\S+)` \\|$").FindAllStringSubmatch(text, -1)
	if len(rows) != strings.Count(text, "\n| **") {
		t.Errorf("only %d rows end in a lesson", len(rows))
	}
	for _, row := range rows {
		if !slices.Contains(scenarios.Names(), row[2]) {
			t.Errorf("there is no lesson %s", row[2])
		}
		for _, code := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row[1], -1) {
			word := code[1][strings.LastIndex(code[1], ".")+1:]
			if !regexp.MustCompile("[`.]" + word + "`|# " + word + "\n").MatchString(reference + control) {
				t.Errorf("loopsim has no %s", code[1])
			}
		}
	}
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	link, heading, punctuation := regexp.MustCompile(`(?:\]\(|src=")([^\s:)"#]*)(#[^\s)]+)?[)"]`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, _ := os.ReadFile(page)
		for _, parts := range link.FindAllStringSubmatch(string(text), -1) {
			target := page
			if parts[1] != "" {
				target = filepath.Join(filepath.Dir(page), parts[1])
			}
			_, err := os.Stat(target)
			linked, _ := os.ReadFile(target)
			anchored := slices.ContainsFunc(heading.FindAllStringSubmatch(string(linked), -1), func(h []string) bool {
				return "#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == parts[2]
			})
			if err != nil || parts[2] != "" && !anchored {
				t.Errorf("%s links to %s%s, which is not there", filepath.Base(page), parts[1], parts[2])
			}
		}
	}
}
