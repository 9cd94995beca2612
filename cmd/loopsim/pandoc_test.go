//go:build pandoc

package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestAMarkdownDeckBecomesEditablePowerPoint(t *testing.T) {
	t.Chdir(t.TempDir())
	const awkward = "title: 'A <b> & $x$ @me -- *y*'\nslides:\n- {markdown: \"# One\\n\\n# Two\\n\\n---\\n\\n::: notes\\n<br>\", notes: 'a --> b </div>'}\n- {lesson: backoff, title: '', notes: 'color: red'}\n"
	if err := os.WriteFile("my (own).yaml", []byte(awkward), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		deck, out       string
		pictures, notes int
		texts           []string
	}{
		{"talk", "talk.md", 12, 21, []string{"Your operator is a feedback loop", "Make each write one that the API server can refuse", "if taken[pod.Name]", "Take guesses at the peak"}},
		{"my (own).yaml", "my (own).md", 1, 2, []string{"A &lt;b&gt; &amp; $x$ @me -- *y*", "::: notes &lt;br&gt;", "a --&gt; b &lt;/div&gt;", "color: red"}},
	} {
		output, status := loopsim("deck", c.deck, "--size", "640x360", "--out", c.out)
		count := regexp.MustCompile(`of (\d+) slides`).FindStringSubmatch(output)
		if status != 0 || count == nil {
			t.Fatal(output)
		}
		if complaints, err := exec.CommandContext(t.Context(), "pandoc", "--fail-if-warnings", c.out, "-o", "deck.pptx").CombinedOutput(); err != nil {
			t.Fatalf("pandoc: %v: %s", err, complaints)
		}
		slides, notes := partsOf(t, "ppt/slides/slide*.xml"), partsOf(t, "ppt/notesSlides/notesSlide*.xml")
		all := strings.Join(append(slides, notes...), "")
		if pictures := strings.Count(all, "<p:pic>"); strconv.Itoa(len(slides)) != count[1] || pictures != c.pictures || len(notes) != c.notes {
			t.Errorf("%s has %d slides, %d pictures and %d notes, want %s, %d and %d", c.deck, len(slides), pictures, len(notes), count[1], c.pictures, c.notes)
		}
		words := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(all, "")
		for _, text := range c.texts {
			if strings.Count(words, text) != 1 {
				t.Errorf("%s has %q %d times, want once", c.deck, text, strings.Count(words, text))
			}
		}
	}
}

// partsOf returns the files in deck.pptx that match a pattern.
func partsOf(t *testing.T, pattern string) (parts []string) {
	t.Helper()
	archive, err := zip.OpenReader("deck.pptx")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	names, _ := fs.Glob(archive, pattern)
	for _, name := range names {
		part, err := fs.ReadFile(archive, name)
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, string(part))
	}
	return parts
}
